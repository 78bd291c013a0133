"""Where tables are, so that none is taken into the figure next to it."""

from papers.extraction.geometry import Rect, hull
from papers.extraction.graphics import Graphics, is_rule
from papers.extraction.paragraphs import Kind, Paragraph

CAPTION_GAP = 28
ROW_GAP = 11
SMALLEST_PICTURE = 20


def find_tables(graphics: Graphics, paragraphs: list[Paragraph]) -> list[Rect]:
    """Each table is the run of text and rules that touches a table caption, from above or from below."""
    captions = [paragraph.box for paragraph in paragraphs if paragraph.kind is Kind.TABLE_CAPTION]
    if not captions:
        return []
    rules = [mark for mark in graphics.marks if is_rule(mark)]
    cells = [line.box for paragraph in paragraphs if paragraph.kind is Kind.OTHER for line in paragraph.lines]
    stops = [paragraph.box for paragraph in paragraphs if paragraph.kind is not Kind.OTHER]
    stops += [picture for picture in graphics.pictures if picture.short_side > SMALLEST_PICTURE]
    tables = []
    for caption in captions:
        below = _table_below(caption, rules, cells, stops)
        above = _table_below(caption.flipped(), *([box.flipped() for box in boxes] for boxes in (rules, cells, stops)))
        if found := [table for table in (below, above and above.flipped()) if table]:
            tables.append(min(found, key=caption.gap))
    return tables


def _table_below(caption: Rect, rules: list[Rect], cells: list[Rect], stops: list[Rect]) -> Rect | None:
    def below(boxes: list[Rect]) -> list[Rect]:
        return [box for box in boxes if box.mid_y > caption.y1 and box.overlap_x(caption) > 0]

    limit = min((stop.y0 for stop in below(stops)), default=float("inf"))
    reach = caption.y1 + CAPTION_GAP
    taken: list[Rect] = []
    for box in sorted(below(rules + cells), key=lambda box: box.y0):
        if box.y0 > reach or box.mid_y > limit:
            break
        reach = max(reach if taken else box.y1, box.y1 + ROW_GAP)
        taken.append(box)
    ruled = [box for box in taken if is_rule(box)]
    if not ruled:
        return None
    # Text after the last of several rules is more likely the column heads of a figure than a row of the table.
    frame = hull(ruled)
    return hull([*(box for box in taken if box.y1 < frame.y1), frame] if frame.height > 2 * ROW_GAP else taken)
