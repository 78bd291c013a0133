"""Where a figure has text that is only pixels or outlines. Found by shape, so that OCR reads these strips alone."""

from typing import NamedTuple

import cv2
import numpy as np

from papers.extraction.geometry import Rect
from papers.extraction.panels.canvas import Canvas, Mask

LOWEST_LETTER, TALLEST_LETTER = 2.5, 17.0
"""In points."""
WORD_SPACE = 4.5
SOLID_FILL = 0.85
DARK_LEVEL = 170


class Strip(NamedTuple):
    box: Rect
    upright: bool


def find_lettering(canvas: Canvas, ink: Mask) -> list[Strip]:
    """Runs of letter-sized blots that stand on bare paper."""
    letters = _small_blots(canvas, ink)
    if not letters.any():
        return []
    level = _runs(canvas, letters, upright=True)
    rotated = _runs(canvas, letters, upright=False)
    # Each letter of a rotated label looks like a short level run, and the lines of a level label like rotated ones.
    rotated = [strip for strip in rotated if strip.box.height > 1.2 * _longest_within(level, strip.box)]
    rotated = [strip for strip in rotated if _longest_within(level, strip.box) < 2.5 * TALLEST_LETTER]
    return rotated + [strip for strip in level if not any(r.box.holds_middle_of(strip.box) for r in rotated)]


def _longest_within(strips: list[Strip], box: Rect) -> float:
    return max((strip.box.width for strip in strips if strip.box.gap(box) < 0), default=0)


def _small_blots(canvas: Canvas, ink: Mask) -> Mask:
    _, _, stats, _ = cv2.connectedComponentsWithStats(ink, connectivity=8, ltype=cv2.CV_32S)
    small = ink.copy()
    tallest = TALLEST_LETTER * canvas.scale
    blots = stats[1:]
    shorter, longer = blots[:, 2:4].min(axis=1), blots[:, 2:4].max(axis=1)
    solid = blots[:, 4] > SOLID_FILL * shorter * longer
    # Blurred letters run together, so only the shorter side tells a word from a picture.
    for x, y, width, height, _ in blots[(shorter > tallest) | (solid & (longer > 2 * tallest))]:
        small[y : y + height, x : x + width] = 0
    return small


def _runs(canvas: Canvas, letters: Mask, *, upright: bool) -> list[Strip]:
    reach = round(WORD_SPACE * canvas.scale) | 1
    joined = cv2.dilate(letters, np.ones((1, reach) if upright else (reach, 1), np.uint8))
    strips = []
    for contour in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(contour)
        if not LOWEST_LETTER <= (height if upright else width) / canvas.scale <= TALLEST_LETTER:
            continue
        box = canvas.trimmed(canvas.from_pixels(x, y, width, height), letters)
        if box and _looks_written(canvas, box, upright=upright):
            strips.append(Strip(box, upright))
    return strips


def _looks_written(canvas: Canvas, box: Rect, *, upright: bool) -> bool:
    length, height = (box.width, box.height) if upright else (box.height, box.width)
    if length < (1.0 if upright else 1.6) * height:
        return False
    dark = canvas.pixels[canvas.window(box)].min(axis=2) < DARK_LEVEL
    dark = dark if upright else dark.T
    strokes = np.count_nonzero(dark[:, 1:] & ~dark[:, :-1], axis=1).max(initial=0)
    return bool(0.06 < dark.mean() < 0.7 and strokes >= max(2, 0.7 * length / height))
