"""How alike the tiles of a figure look."""

from itertools import pairwise
from statistics import median

import cv2
import numpy as np

from papers.extraction.geometry import Rect
from papers.extraction.panels.canvas import Canvas

THUMBNAIL = (12, 12)
SEARCHED_SIDE = 72
MAGNIFICATIONS = np.geomspace(1.5, 6, 11)
SMALLEST_PATCH = 9
FRAME = 0.05
"""The share of a magnified tile's side that its coloured frame may take."""
FRAME_PIXELS, VIVID, FRAMED_SHARE = 3, 45, 0.75
SAME_PATCH = 0.9
SAME_COLOUR = 14


class Likeness:
    """Correlations, up to 1, between tiles given by index."""

    def __init__(self, canvas: Canvas, tiles: list[Rect]) -> None:
        self.crops = [canvas.pixels[canvas.window(tile)] for tile in tiles]
        small = [cv2.resize(crop, THUMBNAIL, interpolation=cv2.INTER_AREA) for crop in self.crops]
        thumbnails = np.array(small, np.float32).reshape(len(tiles), -1, 3)
        self.colours = thumbnails.mean(axis=1)
        # Without their mean colour, or all normal maps and all night scenes would be alike.
        thumbnails = (thumbnails - self.colours[:, None]).reshape(len(tiles), -1)
        self.thumbnails = thumbnails / (np.linalg.norm(thumbnails, axis=1, keepdims=True) + 1e-6)

    def along(self, rows: list[list[int]]) -> float:
        """Of neighbours within rows."""
        return self._typical([pair for row in rows for pair in pairwise(row)])

    def between(self, rows: list[list[int]]) -> float:
        """Of tiles at the same place in consecutive rows."""
        return self._typical([pair for rows in pairwise(rows) for pair in zip(*rows, strict=False)])

    def within(self, groups: list[int]) -> float:
        """Of each tile and the one most like it in its group."""
        same_group = np.equal.outer(groups, groups) & ~np.eye(len(groups), dtype=bool)
        return float(np.median((self.thumbnails @ self.thumbnails.T * same_group).max(axis=1)))

    def colour_distance(self, first: list[int], second: list[int]) -> float:
        """Between the mean colours of two sets of tiles."""
        return float(np.linalg.norm(self.colours[first].mean(axis=0) - self.colours[second].mean(axis=0)))

    def is_framed(self, index: int) -> bool:
        """Whether a vivid line runs along the tile's edges."""
        crop = self.crops[index]
        if min(crop.shape[:2]) < 4 * FRAME_PIXELS:
            return False
        sides = [np.rot90(crop, turns)[: 2 * FRAME_PIXELS].astype(np.int16) for turns in range(4)]
        chromas = [np.ptp(side, axis=2) for side in sides]
        vivid = [np.mean(chroma[:FRAME_PIXELS].max(axis=0) - chroma[-1] > VIVID) for chroma in chromas]
        return bool(np.median(vivid) > FRAMED_SHARE)

    def magnifies(self, detail: int, whole: int) -> bool:
        """Whether one tile is an enlarged part of another."""
        crop = self.crops[whole]
        shrink = SEARCHED_SIDE / max(crop.shape[:2])
        searched = cv2.resize(crop, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        frame = round(FRAME * min(self.crops[detail].shape[:2])) + 1
        inner = self.crops[detail][frame:-frame, frame:-frame]
        grey = cv2.cvtColor(searched, cv2.COLOR_RGB2GRAY)
        for magnification in MAGNIFICATIONS:
            height, width = (round(side * shrink / magnification) for side in inner.shape[:2])
            if min(height, width) < SMALLEST_PATCH or height > grey.shape[0] or width > grey.shape[1]:
                continue
            patch = cv2.resize(inner, (width, height), interpolation=cv2.INTER_AREA)
            matches = cv2.matchTemplate(grey, cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY), cv2.TM_CCOEFF_NORMED)
            _, best, _, (x, y) = cv2.minMaxLoc(matches)
            difference = cv2.absdiff(searched[y : y + height, x : x + width], patch).mean()
            if best > SAME_PATCH and difference < min(SAME_COLOUR, patch.std() / 2):
                return True
        return False

    def _typical(self, pairs: list[tuple[int, int]]) -> float:
        return median(float(self.thumbnails[a] @ self.thumbnails[b]) for a, b in pairs) if pairs else 0.0
