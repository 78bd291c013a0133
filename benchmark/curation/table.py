from collections.abc import Sequence

import msgspec

from papers.spreadsheets import csv_text

Row = Sequence[str | int | float]


class Table(msgspec.Struct):
    """What a chart is drawn from, and what its download holds."""

    header: list[str]
    rows: Sequence[Row]
    is_for_scripts: bool = False
    """Others start with a byte-order mark, which tells Excel that they are UTF-8."""

    def as_csv(self) -> str:
        return ("" if self.is_for_scripts else "\ufeff") + csv_text([self.header, *self.rows])
