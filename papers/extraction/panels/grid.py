"""Rows of boxes. Transpose the boxes to have columns."""

from collections.abc import Sequence

from papers.extraction.geometry import Rect, hull

ROW_OVERLAP = 0.4


def rows_of(boxes: Sequence[Rect]) -> list[list[int]]:
    """Indices of the boxes, top to bottom and left to right. A tall box makes one row of all that stand beside it."""
    rows: list[list[int]] = []
    extents: list[Rect] = []
    for index in sorted(range(len(boxes)), key=lambda index: -boxes[index].height):
        box = boxes[index]
        row = max(range(len(rows)), key=lambda row: extents[row].overlap_y(box), default=None)
        if row is not None and extents[row].overlap_y(box) > ROW_OVERLAP * box.height:
            rows[row].append(index)
        else:
            rows.append([index])
            extents.append(box)
    rows.sort(key=lambda row: hull(boxes[index] for index in row).mid_y)
    return [sorted(row, key=lambda index: (round(boxes[index].mid_x / 3), boxes[index].y0)) for row in rows]
