"""A figure as the panel finder sees it, whether it comes from a PDF or from an image file."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from papers.extraction.geometry import Rect
from papers.extraction.render import Pixels, pixel_window

Mask = NDArray[np.uint8]
"""1 where something is printed, 0 on the paper."""

# Papers are extracted side by side, and threads on images this small cost more than they save.
cv2.setNumThreads(1)

SCALE = 2.0
"""Pixels to the point at which figures are examined."""
LONGEST_SIDE = 1600
INK_LEVEL = 243
"""A pixel with any channel darker than this is ink; anything lighter is paper or JPEG noise."""
PALE_LEVEL = 220
"""The halo that JPEG leaves round dark things is lighter than this."""
TINT_LEVEL, TINT_NOISE, TINTED_RIM = 200, 5, 0.9


def blots(mask: cv2.typing.MatLike) -> list[tuple[int, int, int, int]]:
    """The left, top, width and height of each connected patch, in pixels."""
    contours, nesting = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer = (contour for index, contour in enumerate(contours) if nesting[0, index, 3] < 0)
    return [(x, y, width, height) for x, y, width, height in map(cv2.boundingRect, outer)]


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    box: Rect
    upright: bool = True
    """False for text that runs up or down the page."""


@dataclass(frozen=True)
class Canvas:
    """All boxes are in points."""

    box: Rect
    render: Callable[[float], Pixels]
    """Draws the whole box at so many pixels to the point."""
    pictures: list[Rect]
    lines: list[list[Word]]
    """The text that the file holds as text."""

    @cached_property
    def scale(self) -> float:
        return min(SCALE, LONGEST_SIDE / self.box.long_side)

    @cached_property
    def pixels(self) -> Pixels:
        return self.render(self.scale)

    @cached_property
    def darkest(self) -> NDArray[np.uint8]:
        """The darkest channel of each pixel."""
        red, green, blue = cv2.split(self.pixels)
        return np.asarray(cv2.min(cv2.min(red, green), blue), np.uint8)

    @cached_property
    def ink(self) -> Mask:
        ink = self.darker_than(INK_LEVEL)
        x, y, width, height = cv2.boundingRect(ink)
        printed = self.pixels[y + 2 : y + height - 2, x + 2 : x + width - 2]
        if not printed.size:
            return ink
        # A figure on a tinted ground has that tint all round its edge.
        rim = np.concatenate((printed[0], printed[-1], printed[:, 0], printed[:, -1])).astype(np.int16)
        tint = np.median(rim, axis=0)
        if TINT_LEVEL < tint.min() < INK_LEVEL + TINT_NOISE and np.mean(abs(rim - tint) <= TINT_NOISE) > TINTED_RIM:
            ink[cv2.inRange(self.pixels, tint - TINT_NOISE, tint + TINT_NOISE) > 0] = 0
        return ink

    @cached_property
    def printed_box(self) -> Rect:
        return self.trimmed(self.box, self.darker_than(INK_LEVEL)) or self.box

    def darker_than(self, level: int) -> Mask:
        return (self.darkest < level).view(np.uint8)

    def window(self, box: Rect) -> tuple[slice, slice]:
        """The rows and columns of the pixels in a box."""
        return pixel_window(box, self.box, self.scale)

    def facing(self, box: Rect, *, side_by_side: bool) -> Pixels:
        """The pixels in a box, turned so that the cuts in question run from top to bottom."""
        pixels = self.pixels[self.window(box)]
        return pixels if side_by_side else pixels.swapaxes(0, 1)

    def from_pixels(self, x: int, y: int, width: int, height: int) -> Rect:
        left, top = self.box.x0 + x / self.scale, self.box.y0 + y / self.scale
        return Rect(left, top, left + width / self.scale, top + height / self.scale)

    def band(self, box: Rect, start: int, end: int, *, side_by_side: bool) -> Rect:
        """The part of a box between two of its columns of pixels, or two of its rows."""
        rows, columns = self.window(box)
        if side_by_side:
            band = self.from_pixels(columns.start + start, rows.start, end - start, rows.stop - rows.start)
        else:
            band = self.from_pixels(columns.start, rows.start + start, columns.stop - columns.start, end - start)
        return band.clipped(box)

    def trimmed(self, box: Rect, ink: Mask) -> Rect | None:
        """The box without its blank margins, or None if it is all blank."""
        rows, columns = self.window(box)
        part = ink[rows, columns]
        x, y, width, height = cv2.boundingRect(part) if part.size else (0, 0, 0, 0)
        return self.from_pixels(columns.start + x, rows.start + y, width, height).clipped(box) if width else None
