"""Which tiles show the same example, and which of them are magnified details."""

from collections import defaultdict
from itertools import pairwise
from statistics import fmean, median

import cv2
import numpy as np

from papers.extraction.geometry import Rect, hull
from papers.extraction.methods import bare
from papers.extraction.panels.canvas import Canvas
from papers.extraction.panels.grid import rows_of

THUMBNAIL = (12, 12)
ALIKE = 0.6
"""The correlation of two thumbnails above which they show one scene."""
ZOOM_AREA = 0.62
OVERVIEW_AREA = 2.0


class Likeness:
    """How alike two tiles look, up to 1."""

    def __init__(self, canvas: Canvas, tiles: list[Rect]) -> None:
        thumbnails = np.array(
            [cv2.resize(canvas.pixels[canvas.window(tile)], THUMBNAIL, interpolation=cv2.INTER_AREA) for tile in tiles],
            np.float32,
        ).reshape(len(tiles), -1)
        thumbnails -= thumbnails.mean(axis=1, keepdims=True)
        thumbnails /= np.linalg.norm(thumbnails, axis=1, keepdims=True) + 1e-6
        self.table = thumbnails @ thumbnails.T

    def along(self, rows: list[list[int]]) -> float:
        """Of neighbours within rows."""
        pairs = [float(self.table[a, b]) for row in rows for a, b in pairwise(row)]
        return median(pairs) if pairs else 0.0

    def between(self, first: list[int], second: list[int]) -> float:
        """Of tiles at the same place in two rows."""
        return median(float(self.table[a, b]) for a, b in zip(first, second, strict=False))


def examples_run_across(tiles: list[Rect], likeness: Likeness) -> bool:
    """For a figure without names: examples are rows, unless the columns look much more alike."""
    columns = rows_of([tile.transposed() for tile in tiles])
    return likeness.along(rows_of(tiles)) > likeness.along(columns) - 0.15


def group_tiles(tiles: list[Rect], names: list[str], likeness: Likeness, *, across: bool) -> list[int]:
    """The number of each tile's example, from 1."""
    boxes = tiles if across else [tile.transposed() for tile in tiles]
    keys = [bare(name) for name in names]
    rows = _with_details(rows_of(boxes), boxes)
    examples: list[list[int]] = []
    previous: list[list[int]] = []
    for row in rows:
        parts = _cycles(row, keys)
        if len(parts) == len(previous) and _carries_on(previous, parts, keys, likeness):
            for example, part in zip(previous, parts, strict=True):
                example += part
        else:
            examples += parts
            previous = parts
    number = {index: place for place, example in enumerate(examples, start=1) for index in example}
    return [number[index] for index in range(len(tiles))]


def find_zooms(tiles: list[Rect], names: list[str], groups: list[int]) -> list[bool]:
    """A detail is much smaller than its method's main tile, or one of many crops beside a single overview."""
    examples: defaultdict[int, list[int]] = defaultdict(list)
    for index, group in enumerate(groups):
        examples[group].append(index)
    zooms = []
    for index, tile in enumerate(tiles):
        members = examples[groups[index]]
        own = max(tiles[other].area for other in members if names[other] == names[index])
        largest, *others = sorted((tiles[other].area for other in members), reverse=True)
        beside_overview = len(others) > 2 and tile.area < largest and largest > OVERVIEW_AREA * others[0]
        zooms.append(tile.area < ZOOM_AREA * own or beside_overview)
    return zooms


def _with_details(rows: list[list[int]], boxes: list[Rect]) -> list[list[int]]:
    """Joins each row of small tiles to the row of main tiles that it follows."""
    joined: list[list[int]] = []
    main_area = 0.0
    for row in rows:
        area = median(boxes[index].area for index in row)
        if joined and area < ZOOM_AREA * main_area and _hangs_from(row, joined[-1], boxes):
            joined[-1] = sorted(joined[-1] + row, key=lambda index: boxes[index].mid_x)
        else:
            joined.append(row)
            main_area = area
    return joined


def _hangs_from(row: list[int], above: list[int], boxes: list[Rect]) -> bool:
    small, large = (hull(boxes[index] for index in members) for members in (row, above))
    narrower = fmean(boxes[index].width for index in row) < 0.75 * median(boxes[index].width for index in above)
    return small.gap(large) < small.height / 2 and (narrower or small.height < large.height / 2)


def _cycles(row: list[int], keys: list[str]) -> list[list[int]]:
    """Parts a row where its names start again, as when two examples stand side by side."""
    parts: list[list[int]] = [[]]
    for index in row:
        seen = [keys[other] for other in parts[-1]]
        if keys[index] and keys[index] in seen and keys[index] != seen[-1]:
            parts.append([])
        parts[-1].append(index)
    return parts if all(len(part) > 1 for part in parts) else [row]


def _carries_on(previous: list[list[int]], parts: list[list[int]], keys: list[str], likeness: Likeness) -> bool:
    before = {keys[index] for example in previous for index in example} - {""}
    now = {keys[index] for part in parts for index in part} - {""}
    if before and now and not before & now:
        return True
    if len(parts) > 1:
        # Blocks of the same methods, whose rows are frames or steps of one scene.
        return fmean(likeness.between(a[-len(b) :], b) for a, b in zip(previous, parts, strict=True)) > ALIKE
    return not before and not now and likeness.between(previous[0], parts[0]) > 0.9
