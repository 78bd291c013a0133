"""What a judge does when its input is changed, beside what it did before."""

from benchmark.judging.boards import Board
from benchmark.judging.reports.links import Links
from benchmark.judging.reports.tables import Cell, Table, basis, difference_cell, heads, percent, record_of, span
from benchmark.stats import wilson

IN_POINTS = "Differences are in points, with 95% intervals clustered by paper."


def controls(board: Board, links: Links) -> list[Table]:
    return [_orders(board, links), _inputs(board, links)]


def _orders(board: Board, links: Links) -> Table:
    table = Table(
        "orders",
        "Every cyclic order",
        "The vote is right only if every order gave a letter and the winner had the most votes alone. Consistency is "
        f"the share of fully answered questions with the same crop chosen in every order. {IN_POINTS}",
        heads("Judge", "As released", "Mean", "Difference", "Vote", "Difference", "Consistency", "First", "Last"),
    )
    for run, result, _ in filter(board.is_own, board.entries):
        if not (orders := result.orders):
            continue
        whole, link = orders.fully_answered, links.to(run, shift=1)
        consistency = orders.consistent / whole if whole else None
        spread = whole and f"{span(wilson(orders.consistent, whole))}, {basis(whole, orders.consistent_by_chance or 0)}"
        table.rows.append(
            [
                Cell(run.name, basis(orders.mean.n, orders.chance), links.to(run)),
                Cell(percent(orders.mean.second), link=links.to(run)),
                Cell(percent(orders.mean.first), link=link),
                difference_cell(orders.mean, link),
                Cell(percent(orders.vote.first), link=link),
                difference_cell(orders.vote, link),
                Cell(percent(consistency), spread or "", link, "wraps"),
                Cell(percent(orders.first_slot_share)),
                Cell(percent(orders.last_slot_share)),
            ]
        )
        shared = {name: getattr(orders, name) for name in orders.__struct_fields__ if name not in {"mean", "vote"}}
        table.records += [
            record_of(getattr(orders, name), judge=run.name, measure=name) | shared for name in ("mean", "vote")
        ]
    return table


def _inputs(board: Board, links: Links) -> Table:
    table = Table(
        "inputs",
        "Changed inputs",
        "A judge that really looks falls to chance on blank and mismatched images, and holds on mirrored ones. "
        f"{IN_POINTS}",
        heads("Judge", "Control", "Standard", "Under the control", "Difference", "Same answer"),
    )
    for run, result, _ in filter(board.is_own, board.entries):
        for condition, control in result.controls.items():
            paired, name = control.against_standard, run.parsed_recipe.name_of(condition)
            link = links.to(run, condition=condition)
            table.rows.append(
                [
                    Cell(run.name, link=links.to(run)),
                    Cell(name, basis(paired.n, control.chance), link),
                    Cell(percent(paired.second), link=links.to(run)),
                    Cell(percent(paired.first), link=link, style="strong"),
                    difference_cell(paired, link),
                    Cell(percent(control.same_answer), link=link),
                ]
            )
            record = record_of(paired, judge=run.name, control=name, chance=control.chance)
            table.records.append(record | {"same_answer": control.same_answer})
    return table
