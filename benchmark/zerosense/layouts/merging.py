"""Word boxes gathered into columns and lines by the paper's rules, and lines into paragraphs."""

import math
from bisect import bisect
from statistics import median
from typing import NamedTuple

import numpy as np

from benchmark.zerosense.scripts import single_spaced
from papers.extraction.geometry import Rect, hull

SMALLEST_COUNTED = 8
"""In pixels. The other lengths are in heights of a typical word."""
GUTTER_INK = 3
GUTTER_WIDTH = 0.8
SAME_LINE = 0.5
WORD_GAP = 1.5
LINE_GAP = 0.6
SHORT_LINE = 3
SIZE_CHANGE = 1.4


class Piece(NamedTuple):
    """A word, a line or a paragraph."""

    box: Rect
    text: str


def paragraphs_of(words: list[Piece]) -> list[Piece]:
    """In reading order: column by column, from the top."""
    if not words:
        return []
    heights = [word.box.height for word in words]
    height = median([each for each in heights if each > SMALLEST_COUNTED] or heights)
    return [each for column in _columns(words, height) for each in _paragraphs(_lines(column, height), height)]


def _columns(words: list[Piece], height: float) -> list[list[Piece]]:
    profile = np.zeros(math.ceil(max(word.box.x1 for word in words)) + 1)
    for word in words:
        profile[max(round(word.box.x0), 0) : round(word.box.x1)] += word.box.height
    # Only a gap between two inked stretches is a gutter, so a page of one or two lines stays one column.
    inked = np.flatnonzero(profile >= GUTTER_INK * height)
    cuts = [(inked[at] + inked[at + 1]) / 2 for at in np.flatnonzero(np.diff(inked) > GUTTER_WIDTH * height)]
    columns: list[list[Piece]] = [[] for _ in range(len(cuts) + 1)]
    for word in words:
        columns[bisect(cuts, word.box.mid_x)].append(word)
    return columns


def _lines(words: list[Piece], height: float) -> list[Piece]:
    lines: list[list[Piece]] = []
    # The result depends on the order, which the paper leaves open.
    for word in sorted(words):
        for line in lines:
            last = line[-1].box
            if abs(last.mid_y - word.box.mid_y) < SAME_LINE * height and word.box.x0 - last.x1 < WORD_GAP * height:
                line.append(word)
                break
        else:
            lines.append([word])
    rows: list[list[Piece]] = []
    for piece in sorted(map(_joined, lines), key=lambda each: each.box.mid_y):
        if rows and piece.box.mid_y - rows[-1][0].box.mid_y < SAME_LINE * height:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [piece for row in rows for piece in sorted(row)]


def _paragraphs(lines: list[Piece], height: float) -> list[Piece]:
    """The paper names this step but gives no thresholds, so these are ours."""
    paragraphs: list[list[Piece]] = []
    for line in lines:
        if paragraphs and _continues(paragraphs[-1], line.box, height):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return [_joined(paragraph) for paragraph in paragraphs]


def _continues(paragraph: list[Piece], line: Rect, height: float) -> bool:
    last = paragraph[-1].box
    right = max(line.x1, *(each.box.x1 for each in paragraph))
    return (
        line.y0 - last.y1 < LINE_GAP * max(height, last.height)
        and last.overlap_x(line) > 0
        and right - last.x1 < SHORT_LINE * max(height, last.height)
        and max(last.height, line.height) < SIZE_CHANGE * min(last.height, line.height)
    )


def _joined(pieces: list[Piece]) -> Piece:
    return Piece(hull(piece.box for piece in pieces), single_spaced(" ".join(piece.text for piece in pieces)))
