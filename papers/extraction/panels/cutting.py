"""Cuts a bitmap into tiles, along blank gutters."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from itertools import product

import cv2
import numpy as np

from papers.extraction.geometry import Rect, hull
from papers.extraction.panels.canvas import PALE_LEVEL, Canvas, Mask
from papers.extraction.panels.seams import Profile

SMALLEST_TILE, SMALLEST_FRAMED = 7.0, 14.0
"""In points."""
THICKEST_LINE = 2.5
NOISY_INK, CROSSING_INK = 0.6, 0.015
TILES_COVER = 0.7
FRAME_COVER, ROUNDED_CORNERS = 0.3, 0.2
BAR_ASPECT = 6.0
ALL_INK = 0.999
SOLID_FILL, SOLID_EDGE = 0.8, 0.85
FRAGMENT_SHARE = 0.35
"""Beside a piece, one that is thinner than this share of it is a part of the same object."""


class Gutter(Enum):
    """In the order in which they are looked for."""

    CLEAN = auto()
    NOISY = auto()
    """Speckled by JPEG."""
    CROSSED = auto()
    """By an arrow or a leader line. Such a gutter parts only solid tiles, or every thin limb would be cut."""


@dataclass(frozen=True)
class Cutter:
    canvas: Canvas
    ink: Mask
    """Without lettering."""
    _solid: dict[Rect, bool] = field(default_factory=dict, init=False)
    """Each stage asks again about the same boxes."""

    @cached_property
    def firm_ink(self) -> Mask:
        return self.ink & self.canvas.darker_than(PALE_LEVEL)

    def cut(self, box: Rect, *, objects: bool) -> list[Rect]:
        """The tiles in a box. With `objects`, shapes that stand apart on white count too, and not only rectangles."""
        trimmed = self.canvas.trimmed(box, self.ink)
        if not trimmed or trimmed.short_side < SMALLEST_TILE:
            return []
        pieces = self._at_gutters(trimmed, objects=objects)
        tiles = [tile for piece in pieces for tile in self.cut(piece, objects=objects)]
        return tiles or (self._within_frame(trimmed) if objects else []) or [trimmed]

    def is_solid(self, box: Rect) -> bool:
        """A photograph or a framed tile, as opposed to an object on white."""
        if box not in self._solid:
            self._solid[box] = _is_solid(self.ink[self.canvas.window(box)])
        return self._solid[box]

    def _within_frame(self, box: Rect) -> list[Rect]:
        """The photographs inside a line that is drawn round several, and so closes every gutter."""
        inner = box.grown(-THICKEST_LINE)
        if inner.short_side < 2 * SMALLEST_FRAMED or not self.is_solid(box):
            return []
        ink = self.firm_ink[self.canvas.window(inner)]
        if max(edge.mean() for edge in (ink[0], ink[-1], ink[:, 0], ink[:, -1])) > ROUNDED_CORNERS:
            return []
        parts = self.cut(inner, objects=True)
        tiles = [part for part in parts if part.short_side > SMALLEST_FRAMED and self.is_solid(part)]
        return tiles if len(tiles) > 1 and sum(tile.area for tile in tiles) > FRAME_COVER * inner.area else []

    def _at_gutters(self, box: Rect, *, objects: bool) -> list[Rect]:
        ink = self.ink[self.canvas.window(box)]
        if cv2.countNonZero(ink) > ALL_INK * ink.size:
            return []
        for gutter, side_by_side in product(Gutter, (False, True)):
            bands = self._bands(box, gutter, side_by_side=side_by_side)
            pieces = self._pieces(bands, objects=objects and gutter is not Gutter.CROSSED, side_by_side=side_by_side)
            if len(pieces) > 1 or (pieces and pieces[0].area < 0.99 * box.area):
                return pieces
        return []

    def _bands(self, box: Rect, gutter: Gutter, *, side_by_side: bool) -> list[Rect]:
        """The parts between blank columns or blank rows, if there are several."""
        window = self.canvas.window(box)

        def share(mask: Mask) -> Profile:
            means = cv2.reduce(mask[window], 0 if side_by_side else 1, cv2.REDUCE_AVG, dtype=cv2.CV_32F)
            return np.asarray(means, np.float32).ravel()

        inked = share(self.ink) > (0 if gutter is Gutter.CLEAN else NOISY_INK)
        if gutter is not Gutter.CLEAN:
            inked |= share(self.firm_ink) > (CROSSING_INK if gutter is Gutter.CROSSED else 0)
        if inked.all():
            return []
        edges = np.flatnonzero(np.diff(inked, prepend=False, append=False)).reshape(-1, 2)
        bands = (self.canvas.band(box, start, end, side_by_side=side_by_side) for start, end in edges.tolist())
        return [trimmed for band in bands if (trimmed := self.canvas.trimmed(band, self.ink))] if len(edges) > 1 else []

    def _pieces(self, bands: list[Rect], *, objects: bool, side_by_side: bool) -> list[Rect]:
        """The bands that are tiles or hold tiles, with stray parts of an object joined to it."""
        if not bands:
            return []
        extent = hull(bands)
        bands = [band for band in bands if not _is_dividing_line(band, extent)] or [extent]
        thickness = {band: band.width if side_by_side else band.height for band in bands}
        largest = max(bands, key=thickness.__getitem__)
        if self._holds_tiles(largest, side_by_side=side_by_side):
            kept = [band for band in bands if thickness[band] >= SMALLEST_TILE]
            filled = sum(band.area for band in kept) > TILES_COVER * extent.area
            if objects or (filled and all(self._holds_tiles(band, side_by_side=side_by_side) for band in kept)):
                return kept
        if not objects:
            return []
        least = FRAGMENT_SHARE * thickness[largest]
        cores = [
            band
            for band in bands
            if thickness[band] >= least or (thickness[band] > 2 * SMALLEST_TILE and self.is_solid(band))
        ]
        for fragment in sorted(set(bands) - set(cores), key=lambda band: min(map(band.gap, cores))):
            nearest = min(range(len(cores)), key=lambda index: cores[index].gap(fragment))
            if cores[nearest].gap(fragment) < least and not self.is_bar(fragment):
                cores[nearest] = hull((cores[nearest], fragment))
        return cores

    def is_bar(self, band: Rect) -> bool:
        return band.long_side > BAR_ASPECT * band.short_side and self.is_solid(band)

    def _holds_tiles(self, band: Rect, *, side_by_side: bool) -> bool:
        """Whether a band is solid, or is a row of solid tiles."""
        if self.is_solid(band):
            return True
        parts = [
            part
            for part in self._bands(band, Gutter.NOISY, side_by_side=not side_by_side)
            if part.short_side > SMALLEST_TILE
        ]
        return bool(parts) and sum(map(self.is_solid, parts)) > len(parts) / 2


def _is_solid(ink: Mask) -> bool:
    if min(ink.shape) < 4:
        return False
    edges = (ink[:3].max(axis=0), ink[-3:].max(axis=0), ink[:, :3].max(axis=1), ink[:, -3:].max(axis=1))
    straight = sum(np.count_nonzero(edge) > SOLID_EDGE * edge.size for edge in edges)
    return bool(straight >= 3 or (straight >= 1 and np.count_nonzero(ink) > SOLID_FILL * ink.size))


def _is_dividing_line(band: Rect, extent: Rect) -> bool:
    return band.short_side < THICKEST_LINE and (band.width > 0.8 * extent.width or band.height > 0.8 * extent.height)
