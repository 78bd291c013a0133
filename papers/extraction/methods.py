"""Whether a name is a method's, whose method it is, and its role in a comparison."""

import re
from collections import Counter
from dataclasses import dataclass, field

from papers.extraction.label_text import bare
from papers.extraction.spelling import Spelling
from papers.proposals import Role

OURS = re.compile(r"\b(?:ours?|proposed|this work|full (?:model|method))\b|^full$", re.IGNORECASE)
ABLATED = re.compile(r"\bw[/\\]\s?o|\bw\.o\b|\bwo\b|\bwithout\b|\bno[ -]\w|\bonly\b|^[-−–]\s?[a-z]", re.IGNORECASE)
VARIANT = re.compile(
    r"\bw/|^with\b|\+|\b(?:base|baselines?|vanilla|naive|sota|bicubic|bilinear|previous|existing|prior)\b",
    re.IGNORECASE,
)
SETTING = re.compile(r"\w\s?=\s?\d")
CITATION = re.compile(r"\[\s*\w*\d[\d,\s–-]*\]|\bet\.? ?al\b|\b(?:19|20)\d\d[a-z]?[)\]]")
GROUND_TRUTH = re.compile(r"\bground[- ]?truths?\b|\bg\.?ts?\b|\btruth\b", re.IGNORECASE)
REFERENCE = re.compile(
    rf"{GROUND_TRUTH.pattern}|\btrue\b|\breferences?\b|(?<!-)\bref\b|\btargets?\b|\bhr\b|\bhq\b"
    r"|^(?:clean|sharp|clear|real|labels?|annotations?|high[- ]res\w*|normal[- ]light|fully[- ]sampled|\w+-free)"
    r"(?: images?)?$",
    re.IGNORECASE,
)
INPUT = re.compile(
    r"\binputs?\b|\bsources?\b|\boriginal\b|\bl[rq]\b|\blrms\b|\bquery\b|\bcondition\w*|\bprompts?\b|\bexemplar"
    r"|\b(?:noisy|blurr?y|blurred|rainy|hazy|foggy|snowy)\b"
    r"|\b(?:degraded|corrupted|masked|compressed|observed|observation|driving)\b"
    r"|^(?:(?:rgb|colou?r|test|raw|left|content|style|low[- ]\w+) ?)?(?:images?|frames?|photos?|views?|videos?)?$"
    r"|^(?:pan|jpeg|sketch|scribbles?|trimap|partial|scan|overla(?:y|id|yed)\w*)$"
    r"|^(?:(?:first|initial|start|current) frame|frame [a-z]|infrared|visible|ir|events?|sparse \w+)(?: images?)?$",
    re.IGNORECASE,
)
BY_PRODUCT = re.compile(r"(?:error|residual|difference|attention|uncertainty|heat)s?(?: ?maps?)?", re.IGNORECASE)
# Data sets are named and cited just as methods are.
DATA_SET = re.compile(
    r"\bdata ?sets?\b|^(?:ade20k|afhq|blender|bsd\d|celeba|cityscapes|co3d|coco\b|davis|div2k|dtu|eth3d|ffhq|gopro|h36m"
    r"|human3\.6m|imagenet|kitti|llff|lsun|manga109|middlebury|mnist|nuscenes|nyu|objaverse|pascal|realestate10k"
    r"|replica|scannet|set\d|shapenet|sintel|tanks|urban100|voc\b|waymo|zju)",
    re.IGNORECASE,
)
SCENE_OR_PROMPT = re.compile(
    r"^(?:(?:novel )?view|frame|step|scene|case|example|sample|time|iter\w*|epoch|stage|room|subject|seq\w*)\W*\d+$"
    r"|^t\s?(?:[=+−-]\s?\d+|\d*)$|[“”\"]|^prompt:|^an? [a-z]+,? \w",
    re.IGNORECASE,
)
LONGEST_NAME = 7
"""In words."""

COINED = r"(?=[\w+-]*[A-Za-z]{2}|\w\d\w)(?:[\w+-]*[A-Za-z\d][-+]?[A-Z][\w+-]*|[A-Z][a-z]+\d[\w+-]*)"
"""A word with a capital or a digit inside it, as the names of methods have."""
CITED_NAME = re.compile(r"([A-Z\d][\w+*-]++)\s?(?:\[\d|[(\[][A-Z][\w-]+ (?:et al|and|&))")
INTRODUCED = re.compile(
    r"\b(?:[Ww]e (?:propose|present|introduce|develop)(?:[^.(]{0,110}?\(|,? (?:the |an? )?)"
    rf"|(?:called|named|dubbed|termed|coined|namely|denoted)(?: as)?,? (?:the )?[“\"]?(?:[^.(]{{0,70}}?\()?)({COINED})"
)
POSSESSED = re.compile(rf"(?: [Oo]ur|he proposed)(?: proposed| method,?| model,?)? ({COINED})")
COMMON_ACRONYM = re.compile("cnn|gan|gt|lidar|llm|lstm|mlp|nerf|nn|rgbd?|rnn|sdf|unet|vae|vit")
LONGEST_TITLE_NAME = 3
"""In words, of the name before a title's colon."""

# How much a label sounds like one column of a comparison, from 0 to 1.
CERTAIN, STOCK_NAME, CITED_ELSEWHERE, COINED_NAME, PLAIN_WORDS, NUMBER, NO_METHOD = 1, 0.8, 0.75, 0.6, 0.3, 0.15, 0.05
METHOD_LIKE = 0.5


@dataclass(frozen=True)
class Methods:
    """The names that a paper gives its own method, and those that it cites."""

    own: frozenset[str] = frozenset()
    cited: frozenset[str] = frozenset()
    spelling: Spelling = field(default_factory=Spelling)

    def is_own(self, text: str) -> bool:
        if OURS.search(text):
            return True
        words = re.findall(r"[\w+-]+", text) if self.own else []
        candidates = [text, *words, *(word.partition("-")[0] for word in words)]
        return not text.endswith("]") and not self.own.isdisjoint(map(bare, candidates))

    def is_cited(self, name: str) -> bool:
        return bool(CITATION.search(name)) or not self.cited.isdisjoint(map(bare, (name, name.rpartition(" ")[2])))

    def role(self, name: str) -> Role:
        if not name or BY_PRODUCT.fullmatch(name):
            return Role.OTHER
        if ABLATED.search(name):
            return Role.BASELINE
        if self.is_own(name):
            return Role.PROPOSED
        if CITATION.search(name) and not GROUND_TRUTH.match(name):
            return Role.BASELINE
        if REFERENCE.search(name) and not re.match(r"input|source", name, re.IGNORECASE):
            return Role.REFERENCE
        return Role.INPUT if INPUT.search(name) else Role.BASELINE

    def likelihood(self, name: str) -> float:
        if not name or SCENE_OR_PROMPT.search(name) or DATA_SET.search(name) or len(name.split()) > LONGEST_NAME:
            return NO_METHOD
        if self.is_own(name) or CITATION.search(name):
            return CERTAIN
        if ABLATED.search(name) or VARIANT.search(name) or self.role(name) in (Role.INPUT, Role.REFERENCE):
            return STOCK_NAME
        if self.is_cited(name):
            return CITED_ELSEWHERE
        if re.search(COINED, name) or SETTING.search(name):
            return COINED_NAME
        return PLAIN_WORDS if re.search(r"[^\W\d]", name) else NUMBER


def find_methods(title: str, opening: str, text: str) -> Methods:
    """From the title, the abstract and introduction, and the whole text."""
    citations = Counter(map(bare, CITED_NAME.findall(text)))
    claimed = Counter(map(bare, POSSESSED.findall(text)))
    own = {name for name, count in claimed.items() if count > max(1, 2 * citations[name])}
    own |= {name for name in map(bare, INTRODUCED.findall(opening)) if citations[name] < 2}
    own = {name for name in own if not COMMON_ACRONYM.fullmatch(name)}
    head, colon, _ = title.partition(":")
    if colon and len(head.split()) <= LONGEST_TITLE_NAME:
        own.add(bare(head))
    return Methods(frozenset(own), frozenset(citations) - own, Spelling(text))
