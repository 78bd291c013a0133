"""What a label says: the name in it, whether that is a method's, and its role in the comparison."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache

from papers.proposals import Role

_METRIC = r"(?:PSNR(?:-B)?|SSIM|LPIPS|m?IoU|RMSE|MAE|MSE|EPE|FID|NIQE|CD|Acc|Time)"
_SCORE = rf"(?:{_METRIC}\s*[:=↑↓]*\s*)?(?:[-−]?\d+\.\d+|\d+(?=\s*(?:dB|%))|∞|inf\b)\s*(?:dB|%|m?s\b|fps)?"
_MEASURE = rf"(?:{_SCORE}|\b{_METRIC}\b\s*[↑↓]?\s*(?:\(\s*dB\s*\))?)"
_MEASURES = rf"{_MEASURE}(?:[\s/|,;]*{_MEASURE})*"
TRAILING_SCORES = re.compile(
    rf"[\s:,]*[(\[]\s*{_MEASURES}\s*[)\]]\s*$|(?:^|[\s:,]+)(?<![=<>] ){_MEASURES}[\s/|]*$", re.I
)
VERSION = re.compile(r"[A-Za-z] ?\d\.\d$")
LEADING_KEY = re.compile(r"^\s*(?:\(\s*([a-z]\d?|[ivx]{2,4}|\d{1,2})\s*\)|([a-z])[).](?=\s|$))[\s.:]*", re.IGNORECASE)

OURS = re.compile(r"\b(?:ours?|proposed|this work|full (?:model|method))\b|^full$", re.IGNORECASE)
ABLATED = re.compile(r"\bw[/\\]\s?o|\bw\.o\b|\bwo\b|\bwithout\b|\bno[ -]\w|\bonly\b|^[-−–]\s?\w", re.IGNORECASE)
VARIANT = re.compile(r"\bw/|^with\b|\+|\bbase(?:line)?\b|\bvanilla\b|\bnaive\b|\bsota\b", re.IGNORECASE)
CITATION = re.compile(r"\[\s*\w*\d[\d,\s–-]*\]|\bet\.? ?al\b|\b(?:19|20)\d\d[a-z]?[)\]]")
GROUND_TRUTH = re.compile(r"\bground[- ]?truths?\b|\bg\.?t\b|\btruth\b", re.IGNORECASE)
REFERENCE = re.compile(
    rf"{GROUND_TRUTH.pattern}|\btrue\b|\breferences?\b|(?<!-)\bref\b|\btargets?\b|\bhr\b|\bhq\b"
    r"|^(?:clean|sharp|clear|real|labels?|annotations?|high[- ]res\w*)(?: images?)?$",
    re.IGNORECASE,
)
INPUT = re.compile(
    r"\binputs?\b|\bsources?\b|\boriginal\b|\bl[rq]\b|\blrms\b|\bquery\b|\bcondition\w*|\bprompts?\b|\bexemplar"
    r"|\b(?:noisy|blurr?y|blurred|rainy|hazy|degraded|corrupted|masked|compressed|observed|observation|driving)\b"
    r"|^(?:(?:rgb|colou?r|test|raw|left|content|style|low[- ]\w+) ?)?(?:images?|frames?|photos?|views?|videos?)?$"
    r"|^(?:pan|jpeg|sketch|scribbles?|trimap|partial|scan|overla(?:y|id|yed)\w*)$",
    re.IGNORECASE,
)
DATASETS = (
    "ade20k|afhq|blender|bsd\\d+|celeba|cityscapes|co3d|coco|davis|div2k|dtu|eth3d|ffhq|gopro|h36m|human3\\.6m|imagenet|kitti"
    "|llff|lsun|manga109|middlebury|mnist|nuscenes|nyu|objaverse|pascal|realestate10k|replica|scannet|set\\d+|shapenet"
    "|sintel|tanks|urban100|voc|waymo|zju"
)
NOT_A_METHOD = re.compile(
    rf"^(?:{DATASETS})|\bdata ?sets?\b|"
    r"^(?:(?:novel )?view|frame|step|scene|case|example|sample|time|iter\w*|epoch|stage|room|subject|seq\w*)\W*\d+$"
    r"|^[tT]\s?(?:[=+−-]\s?\d+|\d*)$|[“”\"]|^prompt:",
    re.IGNORECASE,
)
COINED = r"(?=[\w+-]*[A-Za-z]{2}|\w\d\w)(?:[\w+-]*[A-Za-z\d][-+]?[A-Z][\w+-]*|[A-Z][a-z]+\d[\w+-]*)"
"""A word with a capital or a digit inside it, as the names of methods have."""
CITED_NAME = re.compile(r"([A-Z\d][\w+*-]++)\s?(?:\[\d|[(\[][A-Z][\w-]+ (?:et al|and|&))")
INTRODUCED = re.compile(
    rf"\b(?:[Ww]e (?:propose|present|introduce|develop)(?:[^.(]{{0,110}}?\(|,? (?:the |an? )?)"
    rf"|(?:called|named|dubbed|termed|coined|namely|denoted)(?: as)?,? (?:the )?[“\"]?(?:[^.(]{{0,70}}?\()?)({COINED})"
)
POSSESSED = re.compile(rf"(?: [Oo]ur|he proposed)(?: proposed| method,?| model,?)? ({COINED})")
COMMON_ACRONYMS = {
    "cnn",
    "gan",
    "gt",
    "lidar",
    "llm",
    "lstm",
    "mlp",
    "nn",
    "rgb",
    "rgbd",
    "rnn",
    "sdf",
    "unet",
    "vae",
    "vit",
}
CONFUSED = str.maketrans("I1L|0Oo", "llllooo")
LONGEST_NAME = 7
"""In words."""


def split_label(text: str) -> tuple[str, str]:
    """The key of "(b) DnCNN [34] 29.4/0.87", which is "b", and its name, "DnCNN [34]"."""
    key = LEADING_KEY.match(text)
    name = text[key.end() :] if key else text
    name = (name if VERSION.search(name) else TRAILING_SCORES.sub("", name)).strip(" :;,")
    if name.endswith(".") and not name.endswith("al."):
        name = name[:-1]
    return (key[1] or key[2]).lower() if key else "", name if re.search(r"\w", name) else ""


@lru_cache(maxsize=4096)
def bare(name: str) -> str:
    """A name without its citation, case and punctuation, for comparing."""
    return re.sub(r"[^\w+*/]", "", re.sub(r"\[[\d,\s]+\]", "", name).casefold()) or name


def _shape(word: str) -> str:
    return word.rstrip("/|\\'`").translate(CONFUSED)


@dataclass(frozen=True)
class Methods:
    """The names that a paper gives its own method, and those that it cites."""

    own: frozenset[str] = frozenset()
    cited: frozenset[str] = frozenset()
    text: str = ""

    def is_own(self, text: str) -> bool:
        if OURS.search(text):
            return True
        if text.endswith("]"):
            return False
        if bare(text) in self.own:
            return True
        words = re.findall(r"[\w+-]+", text)
        return any(bare(word) in self.own or bare(word.split("-")[0]) in self.own for word in words)

    def is_cited(self, name: str) -> bool:
        return bool(CITATION.search(name)) or any(bare(part) in self.cited for part in (name, name.rpartition(" ")[2]))

    def role(self, name: str) -> Role:
        if not name:
            return Role.OTHER
        if ABLATED.search(name):
            return Role.BASELINE
        if self.is_own(name):
            return Role.PROPOSED
        if CITATION.search(name) and not (REFERENCE.match(name) and "(" in name):
            return Role.BASELINE
        if REFERENCE.search(name) and not re.match(r"input|source", name, re.IGNORECASE):
            return Role.REFERENCE
        return Role.INPUT if INPUT.search(name) else Role.BASELINE

    def likelihood(self, name: str) -> float:
        """How much a label sounds like a column of a comparison, from 0 to 1."""
        if not name or NOT_A_METHOD.search(name) or len(name.split()) > LONGEST_NAME:
            return 0.05
        if self.is_own(name) or CITATION.search(name):
            return 1.0
        if ABLATED.search(name) or VARIANT.search(name) or self.role(name) is not Role.BASELINE:
            return 0.8
        if self.is_cited(name):
            return 0.75
        return 0.6 if re.search(COINED, name) else 0.3 if re.search(r"[^\W\d]", name) else 0.15

    def respell(self, word: str) -> str:
        """A word from OCR as the paper spells it, where the two differ only in letters that look alike."""
        return self._spellings.get(_shape(word), word) if word not in self._words else word

    @cached_property
    def _words(self) -> Counter[str]:
        return Counter(re.findall(r"[\w-]+", self.text) + ["Ours", "(Ours)", "Input"])

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {_shape(word): word for word, _ in reversed(self._words.most_common()) if len(word) > 2}


def find_methods(title: str, opening: str, text: str) -> Methods:
    """From the title, the abstract and introduction, and the whole text."""
    citations = Counter(bare(name) for name in CITED_NAME.findall(text))
    claimed = Counter(bare(name) for name in POSSESSED.findall(text))
    own = {name for name, count in claimed.items() if count >= 2 and count > 2 * citations[name]}
    own |= {bare(name) for name in INTRODUCED.findall(opening) if citations[bare(name)] < 2}
    head, colon, _ = title.partition(":")
    if colon and len(head.split()) <= 3:
        own.add(bare(head))
    own -= COMMON_ACRONYMS
    return Methods(frozenset(own), frozenset(citations) - own, text)
