"""Embedded pictures tidied into the things that a reader sees: one for each stack, run of strips or inset's host."""

from papers.extraction.geometry import Rect, hull
from papers.extraction.panels.canvas import Canvas
from papers.extraction.panels.cutting import SMALLEST_TILE

TOUCH = 0.8
STRIP_ASPECT = 3.5
MOST_PICTURES = 1500
INSET_SHARE = 0.6
"""A picture with this much of itself over a larger one is an inset, or a layer of it."""
LEAST_OVERLAP = 0.06
BACKDROP_COVER = 0.55


def visible_pictures(canvas: Canvas) -> list[Rect]:
    boxes = [box.clipped(canvas.box) for box in canvas.pictures]
    if len(boxes) > MOST_PICTURES:
        return [hull(boxes)]
    boxes = _join_strips(boxes)
    boxes = [box.transposed() for box in _join_strips([box.transposed() for box in boxes])]
    boxes = sorted((box for box in boxes if box.short_side >= SMALLEST_TILE), key=lambda box: -box.area)
    distinct: list[Rect] = []
    for box in boxes:
        if not any(kept.share_in(box) > 0.85 for kept in distinct):
            distinct.append(box)
    distinct = [box for box in distinct if not _is_backdrop(box, distinct)]
    hosts = [box for index, box in enumerate(distinct) if not any(_lies_on(box, other) for other in distinct[:index])]
    return [_apart_from(box, hosts) for box in hosts]


def _join_strips(boxes: list[Rect]) -> list[Rect]:
    """Some converters slice a picture into thin strips. Tiles joined by mistake part again at their seams."""
    joined: list[Rect] = []
    open_runs: dict[tuple[int, int], tuple[int, bool]] = {}
    for box in sorted(boxes, key=lambda box: box.y0):
        span = round(box.x0), round(box.x1)
        thin = box.width > STRIP_ASPECT * box.height or box.height < SMALLEST_TILE
        index, last_thin = open_runs.get(span, (-1, False))
        if thin and last_thin and abs(box.y0 - joined[index].y1) < TOUCH:
            joined[index] = hull((joined[index], box))
        else:
            open_runs[span] = len(joined), thin
            joined.append(box)
    return joined


def _is_backdrop(box: Rect, boxes: list[Rect]) -> bool:
    """A shadow or a coloured ground under several pictures."""
    upon = [other for other in boxes if other != box and other.share_in(box) > 0.9]
    return len(upon) > 2 and sum(other.area for other in upon) > BACKDROP_COVER * box.area


def _lies_on(box: Rect, larger: Rect) -> bool:
    return box.share_in(larger) > INSET_SHARE


def _apart_from(box: Rect, boxes: list[Rect]) -> Rect:
    """Pictures with blank margins are often pushed into each other. Each keeps its half of the overlap."""
    own = box
    for other in boxes:
        if other == box or box.share_in(other) < LEAST_OVERLAP or other.area < box.area / 2:
            continue
        shared = box.clipped(other)
        if shared.width / box.width < shared.height / box.height:
            own = (
                own._replace(x1=min(own.x1, shared.mid_x))
                if other.mid_x > box.mid_x
                else own._replace(x0=max(own.x0, shared.mid_x))
            )
        else:
            own = (
                own._replace(y1=min(own.y1, shared.mid_y))
                if other.mid_y > box.mid_y
                else own._replace(y0=max(own.y0, shared.mid_y))
            )
    return own
