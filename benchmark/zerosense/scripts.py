"""The two scripts that pages may be in."""

import re
from enum import StrEnum

HAN_RANGE = "\u3400-\u4dbf\u4e00-\u9fff"
WIDE_RANGE = f"{HAN_RANGE}\u3000-\u303f\uff00-\uffef"
"""Han characters, and the punctuation that is set with them."""
LATIN_RANGE = "A-Za-zÀ-ÖØ-öø-ɏ"
HAN = re.compile(f"[{HAN_RANGE}]")
WORD = re.compile(f"[{HAN_RANGE}]|[{LATIN_RANGE}]+(?:['’][a-z]+)?")
"""What one sampled token stands in for."""
_SPACE_BY_WIDE = re.compile(f"(?<=[{WIDE_RANGE}]) | (?=[{WIDE_RANGE}])")


class Script(StrEnum):
    LATIN = "English"
    HAN = "Chinese"


def script_of(word: str) -> Script:
    return Script.HAN if HAN.match(word) else Script.LATIN


def is_logographic(text: str) -> bool:
    return len(text.encode("ascii", "ignore")) < len(text) / 2


def single_spaced(text: str) -> str:
    """Chinese has no spaces, so one beside a Chinese character is only a trace of a line's end."""
    return _SPACE_BY_WIDE.sub("", " ".join(text.split()))
