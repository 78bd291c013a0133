"""The calls that a run consists of."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise
from typing import NamedTuple

import numpy as np

from annotation.blind.question import MAX_CHOICES
from benchmark.judging.catalogue import Catalogue, Mask
from benchmark.judging.recipes import ORDERS, Condition
from benchmark.judging.scenes import Stage, cyclic
from benchmark.providers.calls import Ask

QUESTIONS_AT_ONCE = 200


class Showing(NamedTuple):
    condition: Condition = Condition.STANDARD
    shift: int = 0


class Call(NamedTuple):
    position: int
    """Of the question, in its release's catalogue."""
    showing: Showing


STANDARD = Showing()
Plan = dict[Showing, Mask]


def plan_for(catalogue: Catalogue, asked: Mask, controls: Sequence[str]) -> Plan:
    """The standard showing comes first, so that a run that is stopped early has spent on that."""
    plan = {STANDARD: asked}
    for control in controls:
        plan |= plan_of_control(catalogue, asked, control)
    return plan


def plan_of_control(catalogue: Catalogue, asked: Mask, control: str) -> Plan:
    if control == ORDERS:
        return {Showing(shift=shift): asked & (catalogue.choices > shift) for shift in range(1, MAX_CHOICES)}
    if control == Condition.REFERENCE:
        asked = asked & catalogue.has_context
    elif control == Condition.MISMATCHED:
        sizes = [size for size in range(2, MAX_CHOICES + 1) if _papers_with(catalogue, size) > 1]
        asked = asked & np.isin(catalogue.choices, sizes)
    return {Showing(Condition(control)): asked}


def size_of(plan: Plan) -> int:
    return sum(int(mask.sum()) for mask in plan.values())


def asks_of(catalogue: Catalogue, stage: Stage, plan: Plan) -> Iterator[tuple[Call, Ask]]:
    for showing, mask in plan.items():
        donors = _donors(catalogue) if showing.condition == Condition.MISMATCHED else {}
        positions = iter(np.flatnonzero(mask).tolist())
        while batch := list(islice(positions, QUESTIONS_AT_ONCE)):
            materials = catalogue.materials([*batch, *(donors[position] for position in batch if donors)])
            for position in batch:
                question, donor = materials[position], materials[donors[position]] if donors else None
                order = cyclic(len(question.crops), showing.shift)
                yield Call(position, showing), stage.ask(question, order, showing.condition, donor)


def _papers_with(catalogue: Catalogue, choices: int) -> int:
    return len(np.unique(catalogue.papers.codes[catalogue.choices == choices]))


def _donors(catalogue: Catalogue) -> dict[int, int]:
    """For each question, the next in a shuffled ring that has as many choices and is from another paper."""
    donors: dict[int, int] = {}
    paper_of = catalogue.papers.codes.tolist().__getitem__
    for choices in range(2, MAX_CHOICES + 1):
        ring = catalogue.shuffled(catalogue.choices == choices, "mismatched")
        stretches = [list(same) for _, same in groupby(ring * 2, paper_of)]
        for stretch, following in pairwise(stretches):
            for position in stretch:
                donors.setdefault(position, following[0])
    return donors
