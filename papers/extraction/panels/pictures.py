"""Embedded pictures tidied into the things that a reader sees: one for each stack, run of strips or inset's host."""

import numpy as np

from papers.extraction.geometry import Rect, hull
from papers.extraction.panels.canvas import Canvas
from papers.extraction.panels.cutting import SMALLEST_TILE

TOUCH = 0.8
STRIP_ASPECT = 3.5
CONTINUOUS, FEATURELESS = 1.7, 3.0
FEWEST_EDGE_PIXELS = 11
MOST_PICTURES = 1500
SAME_PLACE = 0.85
INSET_SHARE = 0.6
"""A picture with this much of itself over a larger one is an inset, or a layer of it."""
LEAST_OVERLAP = 0.06
BACKDROP_COVER = 0.55


def visible_pictures(canvas: Canvas) -> list[Rect]:
    boxes = [box.clipped(canvas.box) for box in canvas.pictures]
    if len(boxes) > MOST_PICTURES:
        return [hull(boxes)]
    boxes = _join_slices(_join_slices(boxes, canvas, stacked=True), canvas, stacked=False)
    distinct: list[Rect] = []
    for box in sorted(boxes, key=lambda box: -box.area):
        if box.short_side >= SMALLEST_TILE and not any(kept.share_in(box) > SAME_PLACE for kept in distinct):
            distinct.append(box)
    distinct = [box for box in distinct if not _is_backdrop(box, distinct)]
    hosts = [
        box
        for index, box in enumerate(distinct)
        if not any(box.share_in(larger) > INSET_SHARE for larger in distinct[:index])
    ]
    return [_apart_from(box, hosts) for box in hosts]


def _join_slices(boxes: list[Rect], canvas: Canvas, *, stacked: bool) -> list[Rect]:
    """Some converters slice a picture up. Thin tiles that are joined by mistake part again at their seams."""
    joined: list[Rect] = []
    growing: list[tuple[int, bool]] = []
    for box in sorted((box.transposed_if(not stacked) for box in boxes), key=lambda box: box.y0):
        thin = box.width > STRIP_ASPECT * box.height or box.height < SMALLEST_TILE
        growing = [(index, was_thin) for index, was_thin in growing if joined[index].y1 > box.y0 - TOUCH]
        for index, was_thin in growing:
            above = joined[index]
            touches = max(abs(above.x0 - box.x0), abs(above.x1 - box.x1), abs(above.y1 - box.y0)) < TOUCH
            if touches and ((thin and was_thin) or _runs_on(canvas, box, stacked=stacked)):
                joined[index] = hull((above, box))
                break
        else:
            growing.append((len(joined), thin))
            joined.append(box)
    return [box.transposed_if(not stacked) for box in joined]


def _runs_on(canvas: Canvas, lower: Rect, *, stacked: bool) -> bool:
    """Whether the pixels change no more across a picture's top edge than they do just before and after it."""
    edge = Rect(lower.x0 + 2, lower.y0 - 3, lower.x1 - 2, lower.y0 + 3).transposed_if(not stacked)
    pixels = canvas.facing(edge, side_by_side=stacked).astype(np.int16)
    if min(pixels.shape[:2]) < FEWEST_EDGE_PIXELS:
        return False
    middle = len(pixels) // 2
    before, across, after = (
        np.abs(pixels[row - 2] - pixels[row + 1]).mean() for row in (middle - 3, middle, middle + 3)
    )
    # Blank margins and black masks run on too, without being one picture.
    by_chance = np.abs(pixels[middle - 2] - np.roll(pixels[middle + 1], pixels.shape[1] // 3, axis=0)).mean()
    return bool(across < CONTINUOUS * max(before, after) and by_chance > max(FEATURELESS, CONTINUOUS * across))


def _is_backdrop(box: Rect, boxes: list[Rect]) -> bool:
    """A shadow or a coloured ground under several pictures."""
    upon = [other for other in boxes if other != box and other.share_in(box) > SAME_PLACE]
    return len(upon) > 2 and sum(other.area for other in upon) > BACKDROP_COVER * box.area


def _apart_from(box: Rect, boxes: list[Rect]) -> Rect:
    """Pictures with blank margins are often pushed into each other. Each keeps its half of the overlap."""
    own = box
    for other in boxes:
        if other != box and box.share_in(other) > LEAST_OVERLAP and other.area > box.area / 2:
            shared = box.clipped(other)
            stacked = shared.width / box.width > shared.height / box.height
            kept, overlap = box.transposed_if(stacked), shared.transposed_if(stacked)
            kept = kept._replace(x1=overlap.mid_x) if overlap.mid_x > kept.mid_x else kept._replace(x0=overlap.mid_x)
            own = own.clipped(kept.transposed_if(stacked))
    return own
