"""Judges by kind of question."""

from typing import NamedTuple

import numpy as np

from annotation.blind.question import LETTERS
from benchmark import stats
from benchmark.judging.boards import Board
from benchmark.judging.reports.links import Links
from benchmark.judging.reports.tables import (
    SMALL_GROUP,
    SMALL_LEAF,
    Cell,
    Table,
    basis,
    heads,
    heat_cell,
    percent,
    record_of,
    span,
)

EXTREMES = 3


class Group(NamedTuple):
    name: str
    scores: list[stats.Score]
    """One for each of the board's entries."""


def axes(board: Board, links: Links) -> list[Table]:
    return [_heat_map(board, links, "axis", "By axis", SMALL_GROUP), _extremes(board, links)]


def leaves(board: Board, links: Links) -> list[Table]:
    table = _heat_map(board, links, "leaf", "By leaf", SMALL_LEAF)
    table.heads, *table.rows = map(
        list, zip(table.heads, *table.rows, strict=True)
    )  # There are more leaves than judges.
    table.heads[0] = Cell("Leaf")
    return [table]


def breakdown(board: Board, links: Links) -> list[Table]:
    return [
        _heat_map(board, links, "choices", "By number of choices", SMALL_GROUP),
        _heat_map(board, links, "year", "By the paper's year", SMALL_GROUP),
        _position_bias(board, links),
    ]


def _groups(board: Board, by: str) -> list[Group]:
    correct, groups = np.array([entry.picks.correct for entry in board.entries]), []
    for name, mask in board.catalogue.by[by].within(board.mask):
        n, chance = int(mask.sum()), stats.chance_of(board.catalogue.choices[mask])
        groups.append(Group(name, [stats.counted(right, n, chance) for right in correct[:, mask].sum(axis=1).tolist()]))
    return groups


def _heat_map(board: Board, links: Links, by: str, title: str, small: int) -> Table:
    groups = _groups(board, by)
    table = Table(
        f"by-{by}",
        title,
        "Accuracy with its 95% Wilson interval: blue above chance, orange below. "
        f"Cells of under {small} questions are too small to rank judges by.",
        [Cell("Judge"), *(Cell(name, basis(scores[0].n, scores[0].chance)) for name, scores in groups)],
        chart="heat",
        style="heat-map",
    )
    for index, (run, _, _) in enumerate(board.entries):
        cells = [heat_cell(scores[index], links.to(run, **{by: name}), small) for name, scores in groups]
        table.rows.append([Cell(run.name, link=links.to(run)), *cells])
        table.records += [
            record_of(scores[index], judge=run.name, group=name, small=scores[index].n < small)
            for name, scores in groups
        ]
    return table


def _extremes(board: Board, links: Links) -> Table:
    large = [group for group in _groups(board, "leaf") if group.scores[0].n >= SMALL_LEAF]
    count = min(EXTREMES, len(large) // 2)
    kinds = ["strongest"] * count + ["weakest"] * count
    table = Table(
        "extremes",
        "Strongest and weakest leaves",
        f"By normalised score, among leaves of at least {SMALL_LEAF} questions. It needs two such leaves.",
        heads("Judge", *(f"{kind.capitalize()} {rank % count + 1}" for rank, kind in enumerate(kinds))),
        style="words",
    )
    for index, (run, _, _) in enumerate(board.entries if count else []):
        ranked = sorted(((scores[index], name) for name, scores in large), key=lambda each: -each[0].normalised)
        row = [Cell(run.name, link=links.to(run))]
        for kind, (score, name) in zip(kinds, ranked[:count] + ranked[::-1][:count], strict=True):
            detail = f"{percent(score.accuracy)} ({span(score.wilson)}), {basis(score.n, score.chance)}"
            row.append(Cell(name, detail, links.to(run, leaf=name), "up" if kind == "strongest" else "down"))
            table.records.append(record_of(score, judge=run.name, kind=kind, leaf=name))
        table.rows.append(row)
    return table


def _position_bias(board: Board, links: Links) -> Table:
    catalogue, mask, n = board.catalogue, board.mask, board.overall.n
    letters, groups = LETTERS[: catalogue.choices[mask].max()], _groups(board, "gold")
    names = [*letters, "Last"]
    table = Table(
        "position",
        "Position bias",
        f"The share of all {n:,} questions answered with each letter and with the last option, and accuracy by where "
        "the right answer stands, with 95% Wilson intervals.",
        [*heads("Judge", *names), *(Cell(name, basis(scores[0].n, scores[0].chance)) for name, scores in groups)],
    )
    gold = [catalogue.winners == slot for slot in range(len(letters))] + [catalogue.winners == catalogue.choices - 1]
    shares = [float(each[mask].mean()) for each in gold]
    table.rows.append(
        [Cell(text, style="gold") for text in ["Right answers", *map(percent, shares), *[""] * len(groups)]]
    )
    for index, (run, _, picks) in enumerate(board.entries):
        row = [Cell(run.name, link=links.to(run))]
        chosen = [picks.slots == slot for slot in range(len(letters))] + [picks.chose_last]
        for name, gold_share, each in zip(names, shares, chosen, strict=True):
            count = int(each[mask].sum())
            low, high = stats.wilson(count, n)
            row.append(Cell(percent(count / n), f"{100 * low:.0f}–{100 * high:.0f}", links.to(run, chose=name)))
            figures = {"n": n, "share": count / n, "wilson_low": low, "wilson_high": high, "gold_share": gold_share}
            table.records.append({"judge": run.name, "option": name, **figures})
        table.rows.append(
            row + [heat_cell(each[index], links.to(run, gold=name), SMALL_GROUP) for name, each in groups]
        )
    return table
