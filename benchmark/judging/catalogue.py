"""A release's questions as columns, in the order of their keys. Results are masks and sums over these."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any

import msgspec
import numpy as np
from django.db.models import BigIntegerField, F, TextField
from django.db.models.functions import Cast, Coalesce
from numpy.typing import NDArray

from annotation.blind.question import seeded_rank
from benchmark.judging.recipes import Slice
from benchmark.judging.scenes import Material
from benchmark.releases.models import Question, Release

Mask = NDArray[np.bool_]
Column = NDArray[Any]
NO_YEAR = "Year unknown"
GOLD_LAST, GOLD_NOT_LAST = "Right answer is last", "Right answer is not last"


@dataclass(frozen=True)
class Grouping:
    names: list[str]
    codes: Column
    """For each question, an index into `names`."""

    @classmethod
    def of(cls, values: Sequence[str], order: Sequence[str] = ()) -> "Grouping":
        present = set(values)
        names = [name for name in dict.fromkeys([*order, *sorted(present)]) if name in present]
        code_of = {name: code for code, name in enumerate(names)}
        return cls(names, np.array([code_of[value] for value in values], int))

    def mask(self, *names: str) -> Mask:
        wanted = set(names)
        return np.array([name in wanted for name in self.names])[self.codes]

    def within(self, mask: Mask) -> list[tuple[str, Mask]]:
        return [(self.names[code], mask & (self.codes == code)) for code in np.unique(self.codes[mask])]


@dataclass(frozen=True)
class Catalogue:
    ids: Column
    keys: tuple[str, ...]
    choices: Column
    winners: Column
    points: Column
    """Equal for the questions of one data point."""
    in_benchmark: Mask
    in_training: Mask
    has_context: Mask
    papers: Grouping
    by: dict[str, Grouping]

    @cached_property
    def position_of(self) -> dict[int, int]:
        return {pk: position for position, pk in enumerate(self.ids.tolist())}

    @cached_property
    def quiz_order(self) -> Column:
        """One question of each data point, because two share just the winner's crop and would give it away.

        The benchmark set comes first, because every judge may be run on it.
        """
        order = np.array(self.shuffled(self.in_benchmark, "quiz") + self.shuffled(~self.in_benchmark, "quiz"))
        return order[np.sort(np.unique(self.points[order], return_index=True)[1])]

    def nothing(self) -> Mask:
        return np.zeros(len(self.keys), bool)

    def select(self, wanted: Slice) -> Mask:
        mask = self.in_benchmark.copy() if wanted.set == "benchmark" else ~self.nothing()
        side = "" if wanted.set in {"all", "benchmark"} else wanted.set
        for grouping, name in {"side": side, "axis": wanted.axis, "leaf": wanted.leaf}.items():
            if name:
                mask &= self.by[grouping].mask(name)
        if wanted.sample:
            mask[self.shuffled(mask, "sample", wanted.seed)[wanted.sample :]] = False
        return mask

    def shuffled(self, mask: Mask, *seed: object) -> list[int]:
        return sorted(np.flatnonzero(mask).tolist(), key=lambda position: seeded_rank(*seed, self.keys[position]))

    def materials(self, positions: Sequence[int]) -> dict[int, Material]:
        rows = Question.objects.filter(pk__in=self.ids[list(positions)].tolist()).order_by()
        return {
            self.position_of[pk]: Material(*row) for pk, *row in rows.values_list("pk", *Material.__struct_fields__)
        }


def catalogue_of(release: Release) -> Catalogue:
    return _load(release.pk, release.built_at)


@lru_cache(maxsize=8)
def _load(release_id: int, built_at: datetime) -> Catalogue:
    """A release never changes. `built_at` tells it from an earlier one with its id, as after a restore."""
    release = Release.objects.get(pk=release_id)
    # As text, because decoding each row's JSON by itself would take most of the time.
    lists = [Cast(name, TextField()) for name in ("methods", "context_crops")]
    names = ("key", "pk", "paper_key", "side", "axis", "leaf", "winner", "in_benchmark", "in_training")
    rows = sorted(
        release.questions.order_by().values_list(
            *names, Coalesce("data_point", -F("pk"), output_field=BigIntegerField()), *lists
        )
    )
    keys, ids, papers, sides, axes, leaves, winners, benchmark, training, points, methods, context = zip(
        *rows, strict=True
    )
    choices = np.array([len(names) for names in msgspec.json.decode(f"[{','.join(methods)}]")])
    years = {key: str(paper.year or NO_YEAR) for key, paper in release.paper_details.items()}
    known = release.codebook
    return Catalogue(
        ids=np.array(ids),
        keys=keys,
        choices=choices,
        winners=np.array(winners),
        points=np.array(points),
        in_benchmark=np.array(benchmark),
        in_training=np.array(training),
        has_context=np.array(context) != "[]",
        papers=Grouping.of(papers),
        by={
            "side": Grouping.of(sides),
            "axis": Grouping.of(axes, [axis.name for axis in known.axes]),
            "leaf": Grouping.of(leaves, [leaf.name for leaf in known.leaves]),
            "choices": Grouping.of([f"{count} choices" for count in choices.tolist()]),
            "year": Grouping.of([years.get(paper, NO_YEAR) for paper in papers]),
            "gold": Grouping([GOLD_NOT_LAST, GOLD_LAST], (np.array(winners) == choices - 1).astype(int)),
        },
    )
