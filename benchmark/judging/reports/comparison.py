"""Two judges on the same questions."""

from collections.abc import Sequence
from typing import NamedTuple

from benchmark import stats
from benchmark.judging.boards import Board
from benchmark.judging.catalogue import Catalogue, Mask
from benchmark.judging.models import Run
from benchmark.judging.replies import Picks, picks_of
from benchmark.judging.reports.links import Links
from benchmark.judging.reports.tables import (
    SMALL_LEAF,
    Cell,
    Table,
    basis,
    difference_cell,
    heads,
    percent,
    record_of,
    span,
)

ABOUT = (
    "Differences are in points, with 95% intervals clustered by paper, and are coloured where the interval leaves out "
    "zero. McNemar's test ignores that questions share papers."
)


class Side(NamedTuple):
    run: Run
    picks: Picks


class Pair(NamedTuple):
    catalogue: Catalogue
    mask: Mask
    first: Side
    second: Side

    def table(self, name: str, title: str, links: Links, groupings: Sequence[str], *, overall: bool) -> Table:
        one, other = self.first.run.name, self.second.run.name
        columns = heads("Questions", one, other, "Difference", "Only the first", "Only the second", "McNemar p")
        table = Table(name, title, ABOUT, columns, chart="differences")
        papers, picks, last = self.catalogue.papers.codes, (self.first.picks, self.second.picks), None
        if overall:
            firsts, seconds = ([each.correct[self.mask], each.chose_last[self.mask]] for each in picks)
            whole, last = stats.against(firsts, seconds, papers[self.mask])
            self._add(table, "All", self.mask, whole, links)
        for by in groupings:
            for group, mask in self.catalogue.by[by].within(self.mask):
                paired = stats.paired(picks[0].correct[mask], picks[1].correct[mask], papers[mask])
                self._add(table, group, mask, paired, links, **{by: group})
        if last:
            self._add_last_option(table, last, links)
        return table

    def _add(
        self, table: Table, group: str, mask: Mask, paired: stats.Difference, links: Links, **filters: str
    ) -> None:
        one, other = self.first.run, self.second.run
        chance, p = stats.chance_of(self.catalogue.choices[mask]), paired.mcnemar_p or 0
        cells = [
            Cell(group, basis(paired.n, chance)),
            _share(paired.first, paired.n, links.to(one, **filters)),
            _share(paired.second, paired.n, links.to(other, **filters)),
            difference_cell(paired),
            Cell(f"{paired.only_first:,}", link=links.to(one, beats=other.pk, **filters)),
            Cell(f"{paired.only_second:,}", link=links.to(other, beats=one.pk, **filters)),
            Cell("< 0.001" if p < 0.001 else f"{p:.3f}"),
        ]
        table.rows.append([cell._replace(style="few") for cell in cells] if paired.n < SMALL_LEAF else cells)
        table.records.append(
            record_of(paired, group=group, first_judge=one.name, second_judge=other.name, chance=chance)
        )

    def _add_last_option(self, table: Table, paired: stats.Difference, links: Links) -> None:
        one, other, mask = self.first.run, self.second.run, self.mask
        gold = float((self.catalogue.winners == self.catalogue.choices - 1)[mask].mean())
        group = "Chose the last option"
        table.rows.append(
            [
                Cell(group, f"n = {paired.n:,}; it is right in {percent(gold)}"),
                _share(paired.first, paired.n, links.to(one, chose="Last")),
                _share(paired.second, paired.n, links.to(other, chose="Last")),
                difference_cell(paired)._replace(style=""),
                *heads("", "", ""),
            ]
        )
        record = record_of(paired, group=group, first_judge=one.name, second_judge=other.name)
        table.records.append(record | {"gold_share": gold})


def people(board: Board, slug: str) -> list[Table]:
    """Each person beside the board's judges, on those of its questions that the person answered."""
    catalogue, tables = board.catalogue, []
    for person in board.founder.run.release.runs.filter(kind=Run.Kind.PERSON, is_withdrawn=False).order_by("name"):
        theirs = picks_of(person, catalogue)
        if not (mask := board.mask & theirs.asked).any():
            continue
        n, chance = int(mask.sum()), stats.chance_of(catalogue.choices[mask])
        links = Links(slug, person, board.founder.run)
        table = Table(
            f"person-{person.pk}",
            f"{person} and the judges",
            f"On the questions that {person} has answered: {basis(n, chance)}. Differences are in points, with 95% "
            "intervals clustered by paper.",
            heads("Judge", "Accuracy", "Right", "95% Wilson", f"Minus {person}"),
        )
        judges = [Side(person, theirs), *(Side(entry.run, entry.picks) for entry in board.entries)]
        right = [side.picks.correct[mask] for side in judges]
        for (run, _), correct, paired in zip(
            judges, right, stats.against(right, theirs.correct[mask], catalogue.papers.codes[mask]), strict=True
        ):
            score = stats.counted(int(correct.sum()), n, chance)
            table.rows.append(
                [
                    Cell(run.name, link=links.to(run)),
                    Cell(percent(score.accuracy), link=links.to(run), style="strong"),
                    Cell(f"{score.correct:,} of {n:,}", link=links.to(run, show="right")),
                    Cell(span(score.wilson)),
                    Cell("") if run == person else difference_cell(paired),
                ]
            )
            table.records.append(record_of(paired, judge=run.name, person=person.name, chance=chance))
        tables.append(table)
    return tables


def _share(share: float, n: int, link: str) -> Cell:
    return Cell(percent(share), span(stats.wilson(round(share * n), n)), link)
