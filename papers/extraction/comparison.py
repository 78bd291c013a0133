"""How likely it is that a figure shows the outputs of several methods on the same example.

Each cue adds log odds. The weights were set by reasoning about each cue, and then adjusted on real papers.
"""

import math
import re

from papers.extraction.label_text import bare
from papers.extraction.methods import METHOD_LIKE, Methods
from papers.extraction.panels.proposal import Panels
from papers.proposals import PanelProposal, Role

THRESHOLD = 0.5

QUALITATIVE = r"qualitative|visual(?:ly)? (?:results|compar|quality|examples)"
HEADLINE = re.compile(r".{12,}?[a-z)\]]{3}\.\s|.*")
"""A caption's first sentence, which says what kind of figure it is."""
HEADLINE_CUES = {
    r"compar|\bvs\b|versus|ablat": 2.0,
    QUALITATIVE: 1.2,
    r"results?\b|\beffects?\b|effectiveness|impact|influence|importance": 0.8,
    r"(?:different|various|other|several|competing|existing|state-of-the-art) (?:\w+ )?"
    r"(?:method|model|approach|algorithm|loss|variant)|baseline": 1.2,
    r"architecture|framework|pipeline|overview|diagram|workflow|flowchart|structure of|schematic|paradigm": -3.0,
    r"illustrat|procedure|process of|\bmodule\b|\bblock\b|failure|bad case|limitation"
    r"|(?:samples?|examples?|images) (?:from|of|in) (?:\S+ ){0,4}data": -1.2,
    r"user study|curves?\b|\bplots?\b|histogram|distribution|convergence|t-sne|statistics|trade-?off|accuracy"
    r"|(?<!and )quantitative(?! and)": -2.5,
    r"attention (?:map|weight)|feature maps?|kernels\b|activation": -0.8,
}
CAPTION_CUES = {
    r"compar|\bthan\b|\bwhile\b|whereas|in contrast|unlike|outperform|better|baseline|w/o|without": 0.8,
    r"zoom|artifact|blurr|sharper|ground[- ]truth|left to right": 0.4,
}
DIAGRAM_ODDS, QUALITATIVE_ODDS = -1.5, 2.0

ODDS_BY_TILE_COUNT = (-4.0, -3.7, -1.9, -1.2)
FULL_COVER, NO_COVER_ODDS = 0.55, -2.2
FULL_INK, NO_INK_ODDS = 0.18, -1.8
USUAL_LIKENESS, LIKENESS_WEIGHT, LEAST_LIKENESS_ODDS = 0.8, 2.5, -1.2
OWN_AND_RIVAL_ODDS, SEVERAL_METHODS_ODDS, ONE_RIVAL_ODDS, ONE_OUTPUT_ODDS = 3.0, 1.8, 0.7, -1.0
TELLING_CLAIM, CLAIM_WEIGHT = 3.0, 0.5
LEAST_CLAIM_ODDS, MOST_CLAIM_ODDS = -0.5, 0.75


def describes_diagram(caption: str) -> bool:
    return _caption_odds(caption) <= DIAGRAM_ODDS


def describes_qualitative_comparison(caption: str) -> bool:
    return bool(re.search(QUALITATIVE, caption.lower())) and _caption_odds(caption) >= QUALITATIVE_ODDS


def comparison_score(caption: str, panels: Panels, best_claim: float, methods: Methods) -> float:
    """From 0 to 1."""
    odds = _caption_odds(caption) + _tile_odds(panels) + _name_odds(panels.proposals, methods)
    odds += min(max(CLAIM_WEIGHT * (best_claim - TELLING_CLAIM), LEAST_CLAIM_ODDS), MOST_CLAIM_ODDS)
    return round(1 / (1 + math.exp(-odds)), 3)


def _caption_odds(caption: str) -> float:
    text = caption.lower()
    searched = ((HEADLINE_CUES, HEADLINE.findall(text)[0]), (CAPTION_CUES, text))
    return sum(odds for cues, part in searched for cue, odds in cues.items() if re.search(cue, part))


def _tile_odds(panels: Panels) -> float:
    """Diagrams are mostly not tiles, charts are mostly paper, and the results of methods on one example look alike."""
    return (
        ODDS_BY_TILE_COUNT[min(len(panels.proposals), len(ODDS_BY_TILE_COUNT) - 1)]
        + NO_COVER_ODDS * max(1 - panels.cover / FULL_COVER, 0)
        + NO_INK_ODDS * max(1 - panels.ink / FULL_INK, 0)
        + max(LIKENESS_WEIGHT * (panels.likeness - USUAL_LIKENESS), LEAST_LIKENESS_ODDS)
    )


def _name_odds(panels: list[PanelProposal], methods: Methods) -> float:
    outputs = {bare(p.label): p.label for p in panels if p.role in (Role.PROPOSED, Role.BASELINE)}.values()
    own = sum(map(methods.is_own, outputs))
    rivals = sum(methods.likelihood(name) > METHOD_LIKE and not methods.is_own(name) for name in outputs)
    if own and own + rivals > 1:
        return OWN_AND_RIVAL_ODDS
    if rivals > 1 or (own and len(outputs) > 1):
        return SEVERAL_METHODS_ODDS
    if rivals:
        return ONE_RIVAL_ODDS
    return ONE_OUTPUT_ODDS if len(outputs) < 2 and any(panel.label for panel in panels) else 0.0
