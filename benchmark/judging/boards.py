"""Which runs may be ranked together: finished ones, under one protocol, on the same questions."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from benchmark.judging.catalogue import Catalogue, Mask, catalogue_of
from benchmark.judging.models import Run
from benchmark.judging.protocols import Protocol
from benchmark.judging.replies import Picks
from benchmark.judging.results import Result, scores_of, stored_result
from benchmark.releases.models import Release
from benchmark.stats import Score


class Entry(NamedTuple):
    run: Run
    result: Result
    picks: Picks

    @classmethod
    def of(cls, run: Run, catalogue: Catalogue) -> "Entry":
        result = stored_result(run)
        return cls(run, result, Picks(catalogue, result.picks))


@dataclass
class Board:
    """The questions and protocol of its `founder`. Runs that answered more are scored on these alone."""

    catalogue: Catalogue
    founder: Entry
    entries: list[Entry]
    """Best first."""

    @property
    def mask(self) -> Mask:
        return self.founder.picks.asked

    @property
    def overall(self) -> Score:
        return self.founder.result.overall

    @property
    def protocol(self) -> Protocol | None:
        return self.founder.run.parsed_recipe.protocol

    @property
    def models(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.run.is_baseline]

    def __str__(self) -> str:
        return str(self.founder.run.parsed_recipe.slice or f"The questions of {self.founder.run}")

    def is_own(self, entry: Entry) -> bool:
        """Whether the run answered these questions and no others."""
        return entry.result.overall.n == self.overall.n

    @cached_property
    def scores(self) -> list[Score]:
        others = [entry.picks for entry in self.entries if not self.is_own(entry)]
        fresh = iter(scores_of(self.catalogue, others, self.mask) if others else [])
        return [entry.result.overall if self.is_own(entry) else next(fresh) for entry in self.entries]


def boards_of(release: Release) -> list[Board]:
    """The one with the most models of its own comes first."""
    runs = list(release.runs.filter(result__isnull=False, is_withdrawn=False).order_by("pk"))
    if not runs:
        return []
    catalogue = catalogue_of(release)
    entries = sorted((Entry.of(run, catalogue) for run in runs), key=lambda entry: entry.run.is_baseline)
    _tell_apart(runs)
    boards: list[Board] = []
    for founder in entries:
        if not any(board.is_own(founder) and _belongs(founder, board.founder) for board in boards):
            members = [entry for entry in entries if _belongs(entry, founder)]
            members.sort(key=lambda entry: -int((entry.picks.correct & founder.picks.asked).sum()))
            boards.append(Board(catalogue, founder, members))
    return sorted(boards, key=lambda board: (-sum(map(board.is_own, board.models)), -board.overall.n))


def _belongs(entry: Entry, founder: Entry) -> bool:
    is_alike = entry.run.is_baseline or entry.run.parsed_recipe.protocol == founder.run.parsed_recipe.protocol
    return is_alike and not (founder.picks.asked & ~entry.picks.asked).any()


def _tell_apart(runs: list[Run]) -> None:
    """A later run of the same name and protocol gets its number."""
    seen = set()
    for run in runs:
        if (identity := (run.name, run.parsed_recipe.protocol)) in seen:
            run.name = f"{run.name} (run {run.pk})"
        seen.add(identity)
