"""Judges over all of a board's questions."""

from benchmark.judging.boards import Board
from benchmark.judging.reports.links import Links
from benchmark.judging.reports.tables import Cell, Table, heads, percent, record_of, span


def leaderboard(board: Board, links: Links) -> list[Table]:
    table = Table(
        "overall",
        "Leaderboard",
        "Unanswered questions count as wrong. The normalised score is 0 at chance and 1 when all are right. "
        "Questions from one paper are alike, so the clustered interval resamples whole papers.",
        heads("Judge", "Accuracy", "Right", "Chance", "Normalised", "95% Wilson", "95% clustered", "Unanswered"),
        chart="forest",
    )
    for (run, _, picks), score in zip(board.entries, board.scores, strict=True):
        unanswered = int((board.mask & ~picks.answered).sum())
        table.rows.append(
            [
                Cell(run.name, link=links.to(run)),
                Cell(percent(score.accuracy), link=links.to(run), style="strong"),
                Cell(f"{score.correct:,} of {score.n:,}", link=links.to(run, show="right")),
                Cell(percent(score.chance), style="muted"),
                Cell(f"{score.normalised:.3f}".replace("-", "−")),
                Cell(span(score.wilson)),
                Cell(span(score.clustered)),
                Cell(f"{unanswered:,}", link=links.to(run, show="unanswered") if unanswered else ""),
            ]
        )
        table.records.append(record_of(score, judge=run.name, baseline=run.is_baseline) | {"unanswered": unanswered})
    return [table]


def size_and_cost(board: Board, links: Links) -> list[Table]:
    accuracy = heads("Accuracy", "95% Wilson")
    size = Table(
        "size",
        "Against model size",
        "Judges whose number of parameters has been given.",
        [*heads("Judge", "Billions of parameters"), *accuracy],
        chart="size",
    )
    cost = Table(
        "cost",
        "Against cost",
        "Means over each run's replies, without its controls. A cached reply counts at the price of a new one.",
        [*heads("Judge", "$ for 1,000 questions", "Tokens in", "Tokens out", "Seconds a reply"), *accuracy],
        chart="cost",
    )
    for (run, result, _), score in zip(board.entries, board.scores, strict=True):
        name, usage = Cell(run.name, link=links.to(run)), result.usage
        cells = [Cell(percent(score.accuracy), link=links.to(run), style="strong"), Cell(span(score.wilson))]
        if run.billions:
            size.rows.append([name, Cell(f"{run.billions:g}"), *cells])
            size.records.append(record_of(score, judge=run.name, billions=run.billions))
        if not run.is_baseline:
            figures = {
                "dollars_per_1000": (usage.cost and 1000 * usage.cost, ",.2f"),
                "input_tokens": (usage.input_tokens, ",.0f"),
                "output_tokens": (usage.output_tokens, ",.0f"),
                "seconds": (usage.latency_ms and usage.latency_ms / 1000, ",.2f"),
            }
            shown = [Cell("unknown" if value is None else format(value, form)) for value, form in figures.values()]
            cost.rows.append([name, *shown, *cells])
            cost.records.append(record_of(score, judge=run.name, **{key: each[0] for key, each in figures.items()}))
    return [size, cost]
