"""Where a figure has text that is only pixels or outlines. Found by shape, so that OCR reads these strips alone."""

from statistics import median_low
from typing import NamedTuple

import cv2
import numpy as np

from papers.extraction.geometry import Rect, hull
from papers.extraction.panels.canvas import Canvas, Mask, blots

LOWEST_LETTER, TALLEST_LETTER = 2.5, 24.0
"""In points."""
LETTER_SPACE = 3.5
WORD_SPACE = 0.8
"""In heights of the lettering."""
THINNEST_PICTURE, LONGEST_BLUR = 4.5, 18
"""A solid patch thicker than the first and longer than the second is no blurred word."""
THICKEST_RULE = 4
"""In pixels."""
STROKE_LEVEL, BODY_LEVEL = 205, 230
"""Darker than the halo that JPEG leaves round letters, which would tie them to the tile beside them."""
DARK_LEVEL = 170
LEAST_DARK, MOST_DARK = 0.08, 0.7
STROKES_PER_HEIGHT = 0.75
LETTER_HEIGHT = 0.36
"""As a share of its strip's height: letters reach at least this, and specks do not."""
TALLEST_OUTLIER = 1.9
SURE_LENGTH = 1.9
"""In heights. A shorter strip may be a stray part of a drawing, unless it is in line with others."""


class Strip(NamedTuple):
    box: Rect
    upright: bool

    @property
    def level_box(self) -> Rect:
        return self.box.transposed_if(not self.upright)

    @property
    def length(self) -> float:
        """In heights of the lettering."""
        return self.level_box.width / self.level_box.height


def find_lettering(canvas: Canvas, ink: Mask) -> list[Strip]:
    """Runs of letter-sized blots that stand on bare paper."""
    letters = _letter_blots(canvas, ink)
    if not cv2.countNonZero(letters):
        return []
    level = _runs(canvas, letters, upright=True)
    # Each letter of a rotated label looks like a short level run, and the lines of a level label like rotated ones.
    rotated = [
        strip
        for strip in _runs(canvas, letters, upright=False)
        if all(other.box.width < 0.8 * strip.box.height for other in level if other.box.gap(strip.box) < 0)
    ]
    strips = rotated + [strip for strip in level if not any(other.box.holds_middle_of(strip.box) for other in rotated)]
    strips = [
        strip for strip in strips if sum(other.length for other in strips if _in_line(strip, other)) >= SURE_LENGTH
    ]
    usual = median_low(strip.level_box.height for strip in strips) if strips else 0
    return [strip for strip in strips if strip.level_box.height < TALLEST_OUTLIER * usual]


def _letter_blots(canvas: Canvas, ink: Mask) -> Mask:
    tallest = TALLEST_LETTER * canvas.scale
    side = round(THINNEST_PICTURE * canvas.scale) | 1
    strokes = ink & canvas.darker_than(STROKE_LEVEL)
    bodies = cv2.morphologyEx(ink & canvas.darker_than(BODY_LEVEL), cv2.MORPH_OPEN, np.ones((side, side), np.uint8))
    for x, y, width, height in blots(bodies):
        window = np.s_[max(y - 1, 0) : y + height + 1, max(x - 1, 0) : x + width + 1]
        if max(width, height) > LONGEST_BLUR * canvas.scale or strokes[window].mean() > MOST_DARK:
            strokes[window] = 0
    # What is left of any size is line art. Blurred letters run together, so only the shorter side tells.
    contours = cv2.findContours(strokes, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    for contour in contours:
        width, height = cv2.boundingRect(contour)[2:]
        if min(width, height) > tallest or (min(width, height) < THICKEST_RULE and max(width, height) > tallest):
            cv2.floodFill(strokes, None, contour[0, 0].tolist(), 0, flags=8)
    return strokes


def _runs(canvas: Canvas, letters: Mask, *, upright: bool) -> list[Strip]:
    reach = round(LETTER_SPACE * canvas.scale) | 1
    joined = cv2.dilate(letters, np.ones((1, reach) if upright else (reach, 1), np.uint8))
    words = [
        Strip(box, upright)
        for x, y, width, height in blots(joined)
        if LOWEST_LETTER <= (height if upright else width) / canvas.scale <= TALLEST_LETTER
        and (box := canvas.trimmed(canvas.from_pixels(x, y, width, height), letters))
    ]
    return [
        strip for strip in _phrases(words) if _looks_written(canvas, strip) and _stands_alone(canvas, strip, letters)
    ]


def _phrases(words: list[Strip]) -> list[Strip]:
    finished: list[Strip] = []
    growing: list[Strip] = []
    for word in sorted(words, key=lambda word: word.level_box.x0):
        start = word.level_box.x0
        while growing and growing[0].level_box.x1 < start - TALLEST_LETTER:
            finished.append(growing.pop(0))
        for phrase in growing:
            space = WORD_SPACE * max(word.level_box.height, phrase.level_box.height)
            if start - phrase.level_box.x1 < space and _in_line(word, phrase):
                growing.remove(phrase)
                growing.append(Strip(hull((phrase.box, word.box)), word.upright))
                break
        else:
            growing.append(word)
    return finished + growing


def _in_line(strip: Strip, other: Strip) -> bool:
    first, second = strip.level_box, other.level_box
    return strip.upright == other.upright and first.overlap_y(second) > 0.5 * max(first.height, second.height)


def _looks_written(canvas: Canvas, strip: Strip) -> bool:
    """Mostly paper, crossed by as many strokes as letters of its height would have."""
    if strip.length < (1.0 if strip.upright else 1.4):
        return False
    dark = canvas.darkest[canvas.window(strip.box)] < DARK_LEVEL
    dark = dark if strip.upright else dark.T
    strokes = np.count_nonzero(dark[:, 1:] & ~dark[:, :-1], axis=1).max(initial=0)
    return bool(LEAST_DARK < dark.mean() < MOST_DARK and strokes >= max(2, STROKES_PER_HEIGHT * strip.length))


def _stands_alone(canvas: Canvas, strip: Strip, letters: Mask) -> bool:
    """Made of tall blots, and attached to nothing at its ends, unlike a limb or a patch of a point cloud."""
    box = strip.level_box
    ends = (box._replace(x0=box.x0 - 1.5, x1=box.x0 - 0.5), box._replace(x0=box.x1 + 0.5, x1=box.x1 + 1.5))
    if all((canvas.darkest[canvas.window(end.transposed_if(not strip.upright))] < DARK_LEVEL).any() for end in ends):
        return False
    found = blots(letters[canvas.window(strip.box)])
    sizes = [(width, height) if strip.upright else (height, width) for _, _, width, height in found]
    tall = sum(width for width, height in sizes if height >= LETTER_HEIGHT * box.height * canvas.scale)
    return tall > sum(width for width, _ in sizes) / 2
