"""Upright rectangles, with the origin at the top left."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from papers.proposals import Box


class Rect(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def area(self) -> float:
        x0, y0, x1, y1 = self
        return (x1 - x0) * (y1 - y0) if x1 > x0 and y1 > y0 else 0.0

    @property
    def short_side(self) -> float:
        return min(self.width, self.height)

    @property
    def long_side(self) -> float:
        return max(self.width, self.height)

    @property
    def mid_x(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def mid_y(self) -> float:
        return (self.y0 + self.y1) / 2

    def overlap_x(self, other: Self) -> float:
        """The width that both span; negative, and then the gap, where they are apart."""
        return min(self.x1, other.x1) - max(self.x0, other.x0)

    def overlap_y(self, other: Self) -> float:
        return min(self.y1, other.y1) - max(self.y0, other.y0)

    def gap(self, other: Self) -> float:
        """The wider of the horizontal and the vertical gap; negative where the two overlap."""
        return -min(self.overlap_x(other), self.overlap_y(other))

    def share_in(self, other: Self) -> float:
        """How much of this rectangle lies in the other, from 0 to 1."""
        width = self.overlap_x(other)
        if width <= 0 or (height := self.overlap_y(other)) <= 0:
            return 0.0
        return width * height / self.area

    def holds_middle_of(self, other: Self) -> bool:
        return self.x0 <= other.mid_x <= self.x1 and self.y0 <= other.mid_y <= self.y1

    def clipped(self, other: Self) -> "Rect":
        return Rect(max(self.x0, other.x0), max(self.y0, other.y0), min(self.x1, other.x1), min(self.y1, other.y1))

    def grown(self, margin: float) -> "Rect":
        return Rect(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin)

    def moved(self, right: float, down: float) -> "Rect":
        return Rect(self.x0 + right, self.y0 + down, self.x1 + right, self.y1 + down)

    def scaled(self, factor: float) -> "Rect":
        return Rect(self.x0 * factor, self.y0 * factor, self.x1 * factor, self.y1 * factor)

    def transposed(self) -> "Rect":
        """Mirrored in the diagonal, so that one rule written for rows also serves columns."""
        return Rect(self.y0, self.x0, self.y1, self.x1)

    def transposed_if(self, wanted: bool) -> "Rect":
        return self.transposed() if wanted else self

    def flipped(self) -> "Rect":
        """Mirrored top to bottom, so that one rule written for above also serves below."""
        return Rect(self.x0, -self.y1, self.x1, -self.y0)

    def rounded(self) -> Box:
        return (round(float(self.x0), 2), round(float(self.y0), 2), round(float(self.x1), 2), round(float(self.y1), 2))


def hull(boxes: Iterable[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))
