"""A table of results, and its forms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from benchmark.stats import Difference, Interval, Score
from papers.spreadsheets import csv_line

SMALL_GROUP, SMALL_LEAF = 30, 10
LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "−": "$-$",
    "–": "--",
}

Record = dict[str, Any]


class Cell(NamedTuple):
    text: str
    detail: str = ""
    link: str = ""
    style: str = ""


@dataclass
class Table:
    name: str
    title: str
    about: str
    heads: list[Cell]
    rows: list[list[Cell]] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    """The same figures, unrounded and one to a field, for CSV and charts."""
    chart: str = ""
    """A kind of chart that static/js/results.js draws."""
    style: str = ""

    def html(self) -> SafeString:
        """Not by a template, which takes 150 ms over the thousand cells of a heat map."""
        return format_html(
            "<thead><tr>{}</tr></thead><tbody>{}</tbody>",
            format_html_join("", '<th scope="col" class="{}">{}</th>', map(_parts, self.heads)),
            format_html_join("", "<tr>{}</tr>", ([_row(row)] for row in self.rows)),
        )

    def csv(self) -> Iterator[str]:
        columns = list(dict.fromkeys(name for record in self.records for name in record))
        yield csv_line(columns)
        for record in self.records:
            yield csv_line(record.get(name) for name in columns)

    def latex(self, context: str) -> Iterator[str]:
        """It needs the booktabs package."""
        yield f"\\begin{{table}}\n\\centering\n\\caption{{{_escaped(f'{self.title}. {context}. {self.about}')}}}\n"
        yield f"\\begin{{tabular}}{{l{'r' * (len(self.heads) - 1)}}}\n\\toprule\n{_latex_row(self.heads)}\\midrule\n"
        yield from map(_latex_row, self.rows)
        yield "\\bottomrule\n\\end{tabular}\n\\end{table}\n"


def heads(*names: str) -> list[Cell]:
    return [Cell(name) for name in names]


def percent(share: float | None) -> str:
    return "none" if share is None else f"{100 * share:.1f}%"


def span(interval: Interval | None) -> str:
    return " to ".join(map(percent, interval)) if interval else "none"


def points(share: float) -> str:
    return f"{round(100 * share, 1) + 0:+.1f}".replace("-", "−")


def basis(n: int, chance: float) -> str:
    return f"n = {n:,}, chance {percent(chance)}"


def heat_cell(score: Score, link: str, small: int) -> Cell:
    step = max(-4, min(4, round(5 * score.normalised)))
    low, high = score.wilson
    style = "few" if score.n < small else f"heat{step}"
    return Cell(percent(score.accuracy), f"{100 * low:.0f}–{100 * high:.0f}", link, style)


def difference_cell(difference: Difference, link: str = "") -> Cell:
    interval = difference.clustered
    style = "" if not interval or interval[0] <= 0 <= interval[1] else "up" if interval[0] > 0 else "down"
    return Cell(points(difference.difference), " to ".join(map(points, interval or [])) or "no interval", link, style)


def record_of(figures: Score | Difference, **labels: object) -> Record:
    record = dict(labels)
    for name, value in msgspec.structs.asdict(figures).items():
        if name in {"wilson", "clustered"}:
            record[f"{name}_low"], record[f"{name}_high"] = value or (None, None)
        else:
            record[name] = value
    return record


def _parts(cell: Cell) -> tuple[str, SafeString]:
    content = format_html("{}<small>{}</small>" if cell.detail else "{}", cell.text, cell.detail)
    return cell.style, format_html('<a href="{}">{}</a>', cell.link, content) if cell.link else content


def _row(cells: list[Cell]) -> SafeString:
    head = format_html('<th scope="row" class="{}">{}</th>', *_parts(cells[0]))
    return head + format_html_join("", '<td class="{}">{}</td>', map(_parts, cells[1:]))


def _latex_row(cells: list[Cell]) -> str:
    texts = (
        _escaped(cell.text) + (f" {{\\scriptsize ({_escaped(cell.detail)})}}" if cell.detail else "") for cell in cells
    )
    return " & ".join(texts) + " \\\\\n"


def _escaped(text: str) -> str:
    return "".join(LATEX.get(character, character) for character in re.sub(r"[\s\x00-\x1f]+", " ", text))
