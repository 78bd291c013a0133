"""The words inside a figure that the PDF holds as text."""

from typing import Any

import pymupdf

from papers.extraction.geometry import Rect, hull
from papers.extraction.page import ASCENT, DESCENT, Page, printable, text_lines
from papers.extraction.panels.canvas import Word


def read_words(source: pymupdf.Page, page: Page, box: Rect) -> list[list[Word]]:
    """Line by line, in reading order within each line."""
    if not any(box.holds_middle_of(line.box) for line in page.lines):
        return []
    raw_lines = text_lines(source, page.turn, characters_in=box.grown(2))
    return [words for raw in raw_lines if (words := _words(raw))]


def _words(raw: dict[str, Any]) -> list[Word]:
    upright = abs(raw["dir"][0]) > abs(raw["dir"][1])
    runs: list[list[tuple[dict[str, Any], dict[str, Any]]]] = [[]]
    for span in raw["spans"]:
        for character in span["chars"]:
            if character["c"].isspace():
                runs.append([])
            else:
                runs[-1].append((span, character))
    words = []
    for run in runs:
        if text := printable("".join(character["c"] for _, character in run)):
            span, first = run[0]
            box = hull(Rect(*character["bbox"]) for _, character in run)
            above, below = ASCENT * span["size"], DESCENT * span["size"]
            x, y = first["origin"]
            if raw["dir"][0] > 0.99:
                box = box._replace(y0=y - above, y1=y + below)
            elif raw["dir"][1] < -0.99:
                box = box._replace(x0=x - above, x1=x + below)
            words.append(Word(text, box, upright))
    return words
