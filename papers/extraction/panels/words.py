"""The words inside a figure that the PDF holds as text."""

from itertools import groupby
from typing import Any

import pymupdf

from papers.extraction.geometry import Rect, hull
from papers.extraction.page import ASCENT, DESCENT, STRAIGHT, Page, printable, text_lines
from papers.extraction.panels.canvas import Word

MARGIN = 30
"""Read beyond the box, because MuPDF joins the stray letters of a line that it cuts to the word before."""
LOOKALIKES = str.maketrans("⍺⍵⍴∗", "αωρ*")
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def read_words(source: pymupdf.Page, page: Page, box: Rect) -> list[list[Word]]:
    """Line by line, in reading order within each line."""
    if not any(box.holds_middle_of(line.box) for line in page.lines):
        return []
    raw_lines = text_lines(source, page.turn, characters_in=box.grown(MARGIN))
    lines = ([word for word in _words(raw) if box.holds_middle_of(word.box)] for raw in raw_lines)
    return [words for words in lines if words]


def _words(raw: dict[str, Any]) -> list[Word]:
    characters = [(span, character) for span in raw["spans"] if span["alpha"] for character in span["chars"]]
    words = []
    for is_space, members in groupby(characters, key=lambda pair: pair[1]["c"].isspace()):
        run = list(members)
        if not is_space and (text := printable("".join(_letter(*pair) for pair in run))):
            words.append(Word(text, _box(run, raw["dir"]), upright=abs(raw["dir"][0]) > abs(raw["dir"][1])))
    return words


def _letter(span: dict[str, Any], character: dict[str, Any]) -> str:
    letter: str = character["c"].translate(LOOKALIKES)
    return letter.translate(SUPERSCRIPTS) if span["flags"] & pymupdf.TEXT_FONT_SUPERSCRIPT else letter


def _box(run: list[tuple[dict[str, Any], dict[str, Any]]], direction: tuple[float, float]) -> Rect:
    span, first = run[0]
    box = hull(Rect(*character["bbox"]) for _, character in run)
    above, below = ASCENT * span["size"], DESCENT * span["size"]
    x, y = first["origin"]
    if direction[0] > STRAIGHT:
        return box._replace(y0=y - above, y1=y + below)
    return box._replace(x0=x - above, x1=x + below) if direction[1] < -STRAIGHT else box
