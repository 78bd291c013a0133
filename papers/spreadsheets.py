import csv
import io
from collections.abc import Iterable

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_line(cells: Iterable[str]) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    line = io.StringIO()
    csv.writer(line).writerow(f"'{cell}" if cell.lstrip(" ").startswith(FORMULA_STARTS) else cell for cell in cells)
    return line.getvalue()
