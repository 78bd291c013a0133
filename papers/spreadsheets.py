import csv
import io
from collections.abc import Iterable

FORMULA_STARTS = frozenset("=+-@\t\r")


def csv_line(cells: Iterable[object]) -> str:
    return csv_text([cells])


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """A spreadsheet would run text that starts like a formula. Numbers stay numbers."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ")[:1] in FORMULA_STARTS else cell for cell in row]
        for row in rows
    )
    return text.getvalue()
