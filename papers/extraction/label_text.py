"""The name in a printed label, without its key and scores."""

import re
from functools import lru_cache

_METRIC = r"(?:PSNR(?:-B)?|SSIM|LPIPS|m?IoU|RMSE|MAE|MSE|EPE|FID|NIQE|CD|Acc|Time)"
_SCORE = rf"(?:{_METRIC}\s*[:=↑↓]*\s*)?(?:[-−]?\d+\.\d+|\d+(?=\s*(?:dB|%|fps))|(?<=/)1\b|\+?∞|inf\b)"
_UNIT = r"\s*(?:dB|%|m?s\b|fps)?[↑↓]?"
# Atomic, or a row of axis ticks would take exponential time to reject.
_MEASURE = rf"(?>{_SCORE}{_UNIT}|\b{_METRIC}\b\s*[↑↓]?\s*(?:\(\s*dB\s*\))?)"
_MEASURES = rf"{_MEASURE}(?:[\s/|,;]*{_MEASURE})*"
TRAILING_SCORES = re.compile(
    rf"[\s:,]*[(\[]\s*{_MEASURES}\s*[)\]]\s*$|(?:^|[\s:,]+)(?<![=<>] ){_MEASURES}[\s/|]*$", re.IGNORECASE
)
VERSION = re.compile(r"[A-Za-z] ?\d\.\d$")
LEADING_KEY = re.compile(r"\s*(?:\(\s*([a-z]\d?|[ivx]{2,4}|\d{1,2})\s*\)|([a-z])[).](?=\s|$))[\s.:]*", re.IGNORECASE)


def split_label(text: str) -> tuple[str, str]:
    """The key of "(b) DnCNN [34] 29.4/0.87", which is "b", and its name, "DnCNN [34]"."""
    key = LEADING_KEY.match(text)
    name = text[key.end() :] if key else text
    name = (name if VERSION.search(name) else TRAILING_SCORES.sub("", name)).strip(" :;,")
    name = re.sub(r"(?<!\bal)\.$", "", name)
    return (key[1] or key[2]).lower() if key else "", name if re.search(r"\w", name) else ""


@lru_cache(maxsize=4096)
def bare(name: str) -> str:
    """A name without its citation, case and punctuation, for comparing."""
    return re.sub(r"[^\w+*/]", "", re.sub(r"\[[\d,\s]+\]", "", name).casefold()) or name
