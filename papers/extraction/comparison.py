"""How likely it is that a figure shows the outputs of several methods on the same example."""

import math
import re

from papers.extraction.methods import Methods, bare
from papers.extraction.panels.proposal import Panels
from papers.proposals import PanelProposal, Role

THRESHOLD = 0.5
QUALITATIVE = r"qualitative|visual(?:ly)? (?:results|compar|quality|examples)"
QUALITATIVE_ODDS = 2.0

# Weights are log odds, set by reasoning about each cue and checked on real papers.
HEADLINE_CUES = [
    (2.0, r"compar|\bvs\b|versus|ablat"),
    (1.2, QUALITATIVE),
    (0.8, r"results?\b|\beffects?\b|effectiveness|impact|influence|importance"),
    (1.2, r"(?:different|various|other|several|competing|existing|state-of-the-art) (?:\w+ )?(?:method|model|approach|algorithm|loss|variant)|baseline"),
    (-3.0, r"architecture|framework|pipeline|overview|diagram|workflow|flowchart|structure of|schematic|paradigm"),
    (-1.2, r"illustrat|procedure|process of|\bmodule\b|\bblock\b|failure|bad case|limitation|(?:samples?|examples?|images) (?:from|of|in) (?:\S+ ){0,4}data"),
    (-2.5, r"user study|curves?\b|\bplots?\b|histogram|distribution|convergence|t-sne|statistics|trade-?off|accuracy|quantitative"),
    (-0.8, r"attention (?:map|weight)|feature maps?|kernels\b|activation"),
]  # fmt: skip
ODDS_BY_COUNT = (-4.0, -3.7, -1.9, -1.2)
"""For no tile, one, two, and more."""
FULL_COVER, FULL_INK = 0.55, 0.18
CLAIM_WEIGHT, TELLING_CLAIM = 0.5, 3.0
CAPTION_CUES = [
    (0.8, r"compar|\bthan\b|\bwhile\b|whereas|in contrast|unlike|outperform|better|baseline|w/o|without"),
    (0.4, r"zoom|artifact|blurr|sharper|ground[- ]truth|left to right"),
]


def caption_odds(caption: str) -> float:
    """The log odds from the caption alone, whose first sentence says what kind of figure it is."""
    text = caption.lower()
    headline = re.split(r"(?<=[a-z)\]]{3})\.\s", text[12:], maxsplit=1)[0]
    headline = text[: 12 + len(headline)]
    return sum(weight for weight, cue in HEADLINE_CUES if re.search(cue, headline)) + sum(
        weight for weight, cue in CAPTION_CUES if re.search(cue, text)
    )


def is_qualitative(caption: str) -> bool:
    """Sure enough to look for panels even in pure vector art, which is otherwise a chart or a diagram."""
    return bool(re.search(QUALITATIVE, caption.lower())) and caption_odds(caption) >= QUALITATIVE_ODDS


def comparison_score(caption: str, panels: Panels, best_claim: float, methods: Methods) -> float:
    """From 0 to 1."""
    odds = caption_odds(caption) + _tile_odds(panels) + _name_odds(panels.proposals, methods)
    odds += CLAIM_WEIGHT * min(max(best_claim - TELLING_CLAIM, -1), 1.5)
    return round(1 / (1 + math.exp(-odds)), 3)


def _tile_odds(panels: Panels) -> float:
    """Diagrams are mostly not tiles, and charts are mostly paper."""
    count = len(panels.proposals)
    odds = ODDS_BY_COUNT[min(count, len(ODDS_BY_COUNT) - 1)]
    return odds - 2.2 * max(1 - panels.cover / FULL_COVER, 0) - 1.8 * max(1 - panels.ink / FULL_INK, 0)


def _name_odds(panels: list[PanelProposal], methods: Methods) -> float:
    roles = {panel.label: panel.role for panel in panels if panel.label}
    outputs = {bare(name): name for name, role in roles.items() if role in (Role.PROPOSED, Role.BASELINE)}
    rivals = sum(methods.likelihood(name) > 0.5 and not methods.is_own(name) for name in outputs.values())
    own = sum(map(methods.is_own, outputs.values()))
    if own and len(outputs) > 1:
        return 3.0 if rivals or own > 1 else 1.8
    if rivals:
        return 1.8 if rivals > 1 else 0.7
    return -1.0 if roles and len(outputs) < 2 else 0.0
