"""Two people's sheets on one figure, side by side. They share no keys, so parts are matched by place and by text."""

from collections import Counter

import msgspec
from rapidfuzz import fuzz

from annotation.content import Content, Panel
from annotation.evidence import Evidence, Tile, evidence_of, iou
from papers.text import letters

SAME_PANEL_IOU = 0.5
SAME_CLAIM_LIKENESS = 85


class Pair(msgspec.Struct):
    """One claim about one example, as each person recorded it. Each tuple has the first's value, then the second's."""

    keys: tuple[str | None, str | None]
    labels: tuple[str | None, str | None]
    """A leaf or a reason code."""
    same_winner: bool | None = None
    """None unless both chose one."""
    same_rivals: bool = True
    unsure: bool = False

    @property
    def is_matched(self) -> bool:
        return all(self.keys)

    @property
    def differences(self) -> list[str]:
        checks = {
            "Leaf": self.labels[0] != self.labels[1],
            "Winner": self.same_winner is False,
            "Rivals": not self.same_rivals,
        }
        return [name for name, differs in checks.items() if differs] if self.is_matched else []

    @property
    def is_agreed(self) -> bool:
        return self.is_matched and not self.differences and not self.unsure


class Comparison(msgspec.Struct):
    panels: int
    """The panels that either drew, counting a matched pair once."""
    overlap: float
    """The sum of matched pairs' intersection over union."""
    pairs: list[Pair]


def compare(first: Content, second: Content) -> Comparison:
    matches = _match_panels(first.panels, second.panels)
    votes = Counter((a.example, b.example) for a, b in matches)
    same_example = dict(examples for examples, _ in reversed(votes.most_common()))
    mine, theirs = list(evidence_of(first).values()), list(evidence_of(second).values())
    options = [
        _pair(a, b)
        for a in mine
        for b in theirs
        if same_example.get(a.point.example) == b.point.example and _same_claim(a, b)
    ]
    # A sentence may carry several points, so those that are most alike are paired first.
    pairs: list[Pair] = []
    for option in sorted(options, key=lambda pair: len(pair.differences)):
        if not any(option.keys[0] == pair.keys[0] or option.keys[1] == pair.keys[1] for pair in pairs):
            pairs.append(option)
    by_first, seconds = {pair.keys[0]: pair for pair in pairs}, {pair.keys[1] for pair in pairs}
    return Comparison(
        panels=len(first.panels) + len(second.panels) - len(matches),
        overlap=sum(iou(a.box, b.box) for a, b in matches),
        pairs=[by_first.get(a.point.key) or _pair(a, None) for a in mine]
        + [_pair(None, b) for b in theirs if b.point.key not in seconds],
    )


def _match_panels(first: list[Panel], second: list[Panel]) -> list[tuple[Panel, Panel]]:
    close = [(score, a, b) for a in first for b in second if (score := iou(a.box, b.box)) >= SAME_PANEL_IOU]
    matches: dict[str, tuple[Panel, Panel]] = {}
    taken = set()
    for _, a, b in sorted(close, key=lambda entry: -entry[0]):
        if a.key not in matches and b.key not in taken:
            matches[a.key] = a, b
            taken.add(b.key)
    return list(matches.values())


def _same_claim(a: Evidence, b: Evidence) -> bool:
    """One may have selected the whole sentence, and the other a part of it."""
    return bool(
        a.claim and b.claim and fuzz.partial_ratio(letters(a.claim.text), letters(b.claim.text)) >= SAME_CLAIM_LIKENESS
    )


def _pair(a: Evidence | None, b: Evidence | None) -> Pair:
    first, second = (side.point if side else None for side in (a, b))
    pair = Pair(
        keys=(first.key if first else None, second.key if second else None),
        labels=(first.leaf or first.reason if first else None, second.leaf or second.reason if second else None),
        unsure=any(point.unsure for point in (first, second) if point),
    )
    if a and b and a.winner and b.winner:
        pair.same_winner = _same_tiles([a.winner], [b.winner])
        pair.same_rivals = _same_tiles(a.candidates, b.candidates)
    return pair


def _same_tiles(first: list[Tile], second: list[Tile]) -> bool:
    return len(first) == len(second) and all(any(iou(a.box, b.box) >= SAME_PANEL_IOU for b in second) for a in first)
