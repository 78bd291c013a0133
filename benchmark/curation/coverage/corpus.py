"""The counts that coverage is worked out from, and their sums by field and by leaf. A field is a task type."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from papers.task_types import TASK_TYPES
from taxonomy.codebook import Codebook

LEADING = 10
ENOUGH_POINTS = 30
ENOUGH_PAPERS = 5
NO_TASK_TYPE = "No task type"


class PaperFacts(NamedTuple):
    key: str
    title: str
    venue: str
    year: int | None
    task_type: str


Counts = dict[tuple[str, str], dict[int, int]]
"""Data points by the names of an axis and a leaf, empty for a reason code; then by their paper's place in `papers`."""


@dataclass
class Field:
    task_type: str
    papers: int = 0
    covered: int = 0
    """Its papers that have a data point with a leaf."""
    without_leaf: int = 0
    by_axis: Counter[str] = field(default_factory=Counter)
    by_leaf: Counter[str] = field(default_factory=Counter)
    papers_by_leaf: Counter[str] = field(default_factory=Counter)
    ranked: list[str] = field(default_factory=list)
    """Its active leaves, by data points, then by papers, then in the codebook's order."""

    @property
    def name(self) -> str:
        return TASK_TYPES.get(self.task_type, self.task_type) or NO_TASK_TYPE

    @cached_property
    def points(self) -> int:
        return self.by_leaf.total()

    @property
    def depth(self) -> float:
        return self.points / self.covered

    @property
    def entropy(self) -> float:
        """Of its data points over leaves, in bits."""
        return sum(count / self.points * math.log2(self.points / count) for count in self.by_leaf.values())

    @cached_property
    def leading(self) -> list[str]:
        return self.ranked[:LEADING]

    @property
    def is_tied(self) -> bool:
        """Whether a leaf that missed the leading ones has as many data points as the last of them."""
        return len(self.ranked) > LEADING and len({self.by_leaf[leaf] for leaf in self.ranked[LEADING - 1 :][:2]}) == 1

    @property
    def is_small(self) -> bool:
        return self.covered < ENOUGH_PAPERS


class Support(NamedTuple):
    key: str
    name: str
    axis: str
    points: int
    papers: int

    @property
    def shortfall(self) -> int:
        """The fewest further data points that could make it enough to conclude from."""
        return max(ENOUGH_POINTS - self.points, ENOUGH_PAPERS - self.papers, 0)


@dataclass
class Corpus:
    codebook: Codebook
    papers: list[PaperFacts]
    counts: Counts
    unplaced: int = 0
    """Data points that are not counted, because their leaf was split or retired."""

    @cached_property
    def leaves_by_paper(self) -> dict[int, set[str]]:
        """Of the covered papers."""
        tested = defaultdict[int, set[str]](set)
        for (_, leaf), by_paper in self.counts.items():
            for paper in by_paper if leaf else ():
                tested[paper].add(leaf)
        return dict(tested)

    @cached_property
    def field_by_task(self) -> dict[str, Field]:
        counts = Counter(paper.task_type for paper in self.papers)
        fields = {task_type: Field(task_type, count) for task_type, count in counts.items()}
        task_of = [paper.task_type for paper in self.papers]
        for (axis, leaf), by_paper in self.counts.items():
            sums = dict.fromkeys(fields, 0)
            for paper, count in by_paper.items():
                sums[task_of[paper]] += count
            for task_type, count in sums.items():
                if not leaf:
                    fields[task_type].without_leaf += count
                elif count:
                    fields[task_type].by_axis[axis] += count
                    fields[task_type].by_leaf[leaf] += count
        for paper, leaves in self.leaves_by_paper.items():
            fields[task_of[paper]].covered += 1
            fields[task_of[paper]].papers_by_leaf.update(leaves)
        for each in fields.values():
            active = [leaf.name for leaf in self.codebook.leaves if leaf.name in each.by_leaf]
            each.ranked = sorted(active, key=lambda leaf: (-each.by_leaf[leaf], -each.papers_by_leaf[leaf]))
        return dict(sorted(fields.items(), key=lambda item: (-item[1].points, -item[1].papers, item[0])))

    @property
    def fields(self) -> list[Field]:
        """Those with a covered paper, the one with most data points first."""
        return [each for each in self.field_by_task.values() if each.covered]

    @cached_property
    def supports(self) -> list[Support]:
        """For every leaf, in the codebook's order."""
        points = sum((each.by_leaf for each in self.fields), Counter[str]())
        papers = sum((each.papers_by_leaf for each in self.fields), Counter[str]())
        return [
            Support(leaf.key, leaf.name, axis.name, points[leaf.name], papers[leaf.name])
            for axis, leaves in self.codebook.leaves_by_axis
            for leaf in leaves
        ]

    @property
    def points(self) -> int:
        return sum(each.points for each in self.fields)

    @property
    def without_leaf(self) -> int:
        return sum(each.without_leaf for each in self.field_by_task.values())
