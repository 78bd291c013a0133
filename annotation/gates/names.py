"""Gates on which methods the candidates are."""

import re

from annotation.evidence import CONTEXT_ROLES, Evidence, Tile
from annotation.gates.gate import Gate, Setting, Severity, quoted
from annotation.gates.mentions import ASIDE
from papers.proposals import Role
from papers.text import letters

PLACEHOLDER = re.compile(
    r"\W*(?:[a-z]|(?:method|column|col|row|panel|model)[\s_-]*(?:\d+|[a-z])|method|unknown|unnamed|todo|tbd)?\W*", re.I
)
# Whole names only: "Mask R-CNN" and "Real-ESRGAN" are methods.
CONTEXT_NAME = re.compile(
    r"(?:groundtruth|gt|ref|reference|target|input|source|original|partial|support|[hl]r|(?:high|low)res(?:olution)?"
    r"|(?:noisy|blurr(?:y|ed)|rainy|hazy|rgb)(?:input)?|image)(?:images?|views?|frames?)?"
)
VARIANT = re.compile(r"(?:\bw/o?|\b(?:without|with|no)\b|\+\s*(?=\w)|\s[-−–]\s*(?=\w)|\bfull\b|\b\d+k? \w+s$).*", re.I)
OWN = {"", "our", "ours", "proposed", "ourmethod", "ourmodel"}


def candidates_are_outputs(evidence: Evidence, setting: Setting) -> str | None:
    if context := [tile.method for tile in evidence.candidates if tile.role in CONTEXT_ROLES]:
        return f"{quoted(context)} is a reference or input, so it cannot be a candidate. Drop it, or change its role."
    names = [tile.method for tile in evidence.candidates]
    if context := [name for name in names if CONTEXT_NAME.fullmatch(letters(ASIDE.sub("", name)))]:
        return f"{quoted(context)} is named like a reference or input. Give it that role, or its method's real name."
    return None


def methods_are_named(evidence: Evidence, setting: Setting) -> str | None:
    if unnamed := [tile.method for tile in evidence.candidates if PLACEHOLDER.fullmatch(tile.method)]:
        return f"{quoted(unnamed)} is not a method's name. Name it as the figure or its caption does."
    return None


def methods_are_distinct(evidence: Evidence, setting: Setting) -> str | None:
    # Citations count here: "Li et al. [4]" and "Li et al. [5]" are two methods.
    names = ["".join(tile.method.casefold().split()) for tile in evidence.candidates if tile.method]
    if len(set(names)) < len(names):
        return "Two candidates have the same name. Give each method its own."
    return None


def is_not_an_ablation(evidence: Evidence, setting: Setting) -> str | None:
    candidates = evidence.candidates
    own = OWN | {_stem(tile) for tile in candidates if tile.role == Role.PROPOSED}
    if len(candidates) > 1 and len({"" if _stem(tile) in own else _stem(tile) for tile in candidates}) == 1:
        return "All the candidates are variants of one method, so this is an ablation. Add a rival from other work."
    return None


def _stem(tile: Tile) -> str:
    name = re.sub(r"\([^()]*\)", "", tile.method)
    return "".join(VARIANT.sub("", name).casefold().split()).strip("-_,:")


GATES = (
    Gate(candidates_are_outputs),
    Gate(methods_are_named),
    Gate(methods_are_distinct),
    Gate(is_not_an_ablation, Severity.WARNS),
)
