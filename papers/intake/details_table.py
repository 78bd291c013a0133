"""Reading a table of paper details, as people save one from a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import charset_normalizer

from papers.proposals import UnreadableFileError
from papers.task_types import TASK_TYPES
from papers.text import letters

EARLIEST_YEAR, LATEST_YEAR = 1900, 2100
SEPARATORS = ",;\t|"
MAX_ROWS_ABOVE_HEADER = 30
MAX_LENGTHS = {"title": 1000, "venue": 100, "task_type": 100, "licence": 200}
FILE_HEADINGS = ("file", "filename", "pdf")
HEADINGS = {
    "title": ["title", "papertitle"],
    "venue": ["venue", "conference", "journal", "publicationtitle"],
    "year": ["year", "publicationyear"],
    "task_type": ["tasktype", "task"],
    "licence": ["licence", "license"],
}
_FIELD_BY_HEADING = {heading: field for field, headings in HEADINGS.items() for heading in headings}
_TASK_TYPE_BY_SPELLING = {letters(spelling): key for key, name in TASK_TYPES.items() for spelling in (key, name)}
_NO_VALUE = {"", "-", "–", "—", "n/a", "#n/a", "na", "nan", "null", "none"}
_YEAR = re.compile(r"(\d)[,.' ]?(\d{3})(?:[.,]0+)?|.*\b(\d{4})\b.*")


class Row(NamedTuple):
    line: int
    file: str
    details: dict[str, str | int]
    """Only the cells that are filled in."""


def task_type_of(words: str) -> str:
    return _TASK_TYPE_BY_SPELLING.get(letters(words), words)


def read_details(content: bytes, file_headings: Iterable[str] = FILE_HEADINGS) -> list[Row]:
    fields = _FIELD_BY_HEADING | dict.fromkeys(map(letters, file_headings), "file")

    def is_header(cells: list[str]) -> bool:
        named = {fields.get(letters(cell)) for cell in cells} - {None}
        return len(named) > 1 and bool(named & {"title", "file"})

    decoded = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise UnreadableFileError("It is not a text table. Save it from the spreadsheet as “CSV UTF-8”.")
    for separator in SEPARATORS:
        lines = _cells_by_line(text, separator)
        try:
            header = next((cells for _, cells in islice(lines, MAX_ROWS_ABOVE_HEADER) if is_header(cells)), None)
        except UnreadableFileError:
            continue  # With the wrong separator, quotes seem misplaced.
        if header:
            columns = _columns(header, fields)
            rows = (_row(line, cells, columns, len(header)) for line, cells in lines if not is_header(cells))
            return [row for row in rows if row.file or row.details]
    raise UnreadableFileError(
        "No header row was found. It needs “title” or “file”, and one or more of “venue”, “year” and “task type”."
    )


def _cells_by_line(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, [" ".join(cell.split()) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise UnreadableFileError(f"Line {line} cannot be read ({error}). Check its quotation marks.") from None


def _columns(header: list[str], fields: dict[str, str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, heading in enumerate(header):
        if (field := fields.get(letters(heading))) and columns.setdefault(field, index) != index:
            raise UnreadableFileError(
                f"The columns “{header[columns[field]]}” and “{heading}” mean the same. Remove one."
            )
    return columns


def _row(line: int, cells: list[str], columns: dict[str, int], width: int) -> Row:
    if any(cells[width:]):
        raise UnreadableFileError(f"Line {line} has more cells than the header. Put quotation marks round its title.")
    values = {field: cells[index] for field, index in columns.items() if index < len(cells)}
    values = {field: value for field, value in values.items() if value.casefold() not in _NO_VALUE}
    file = values.pop("file", "")
    details: dict[str, str | int] = {}
    for field, value in values.items():
        if field == "year":
            details[field] = _year(value, line)
        elif len(value) > MAX_LENGTHS[field]:
            raise UnreadableFileError(
                f"Line {line}: the {field.replace('_', ' ')} is over {MAX_LENGTHS[field]} characters long."
            )
        else:
            details[field] = task_type_of(value) if field == "task_type" else value
    return Row(line, file, details)


def _year(value: str, line: int) -> int:
    match = _YEAR.fullmatch(value)
    year = int("".join(filter(None, match.groups()))) if match else 0
    if not EARLIEST_YEAR <= year <= LATEST_YEAR:
        raise UnreadableFileError(f"Line {line}: “{value[:40]}” is not a year. Write it with four digits.")
    return year
