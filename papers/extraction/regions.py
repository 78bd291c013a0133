"""The region of the page that each figure caption belongs to."""

from collections.abc import Callable
from dataclasses import dataclass

from papers.extraction.geometry import Rect, hull
from papers.extraction.graphics import Graphics, is_rule
from papers.extraction.page import Page
from papers.extraction.paragraphs import Kind, Paragraph
from papers.extraction.typography import Typography

CAPTION_GAP = 70
"""The widest gap between a caption and its figure, in points."""
INNER_GAP = 60
SIDE_LABEL_GAP = 25
LABEL_GAP = 11
HEADS_HEIGHT = 36
"""How far the labels over a figure can rise above its graphics."""
SMALLEST_FIGURE = 18


@dataclass(frozen=True)
class Surroundings:
    """What a figure can be made of, and what bounds it."""

    graphics: list[Rect]
    labels: list[Rect]
    """Loose text, and level rules, which may as well belong to something else."""
    obstacles: list[Rect]

    def mapped(self, change: Callable[[Rect], Rect]) -> "Surroundings":
        return Surroundings(*([change(box) for box in boxes] for boxes in (self.graphics, self.labels, self.obstacles)))

    def without(self, taken: list[Rect]) -> "Surroundings":
        graphics, labels = self.graphics, self.labels
        for owner in (box.grown(1) for box in taken):
            graphics, labels = (
                [box for box in boxes if not owner.holds_middle_of(box) or box.height > 2 * owner.height]
                for boxes in (graphics, labels)
            )
        return Surroundings(graphics, labels, self.obstacles + taken)


def find_regions(
    page: Page, graphics: Graphics, paragraphs: list[Paragraph], tables: list[Rect], typography: Typography
) -> list[tuple[Paragraph, Rect]]:
    """Each caption on the page that has a figure, with that figure's box."""
    captions = [paragraph for paragraph in paragraphs if paragraph.kind is Kind.FIGURE_CAPTION]
    if not captions:
        return []
    obstacles = [paragraph.box for paragraph in paragraphs if paragraph.kind is not Kind.OTHER] + tables
    around = _loose_parts(page, graphics, paragraphs, typography).without(obstacles)
    gutter = max(typography.column_starts) - 5 if 0 < 2 * typography.column_width < page.box.width else None
    found: dict[int, Rect] = {}
    # Captions stand under their figures far more often than beside or over them, so those choose first.
    for search in (_above, _beside, _below, _text_above):
        waiting = (index for index in range(len(captions)) if index not in found)
        cores = {index: core for index in waiting if (core := search(captions[index].box, around))}
        for index, core in cores.items():
            others = [box for other, box in (cores | found).items() if other != index]
            found[index] = _widen(core, captions[index].box, around, others, gutter)
        if len(found) == len(captions):
            break
        around = around.without([found[index] for index in cores])
    return [(captions[index], box.clipped(page.box)) for index, box in sorted(found.items())]


def _loose_parts(page: Page, graphics: Graphics, paragraphs: list[Paragraph], typography: Typography) -> Surroundings:
    running = [line.box for line in page.lines if typography.is_running(line, page)]
    head = max((box.y1 for box in running if box.y1 < page.box.mid_y), default=0)
    labels = [line.box for paragraph in paragraphs if paragraph.kind is Kind.OTHER for line in paragraph.lines]
    # The stamp that arXiv prints down the margin, and the line numbers of a submission, are no row labels.
    margin = min(typography.column_starts, default=0) - typography.size
    labels = [box for box in labels if box.x1 > margin]
    labels += [mark for mark in graphics.marks if is_rule(mark) and mark.y0 > head + LABEL_GAP / 2]
    shapes = [box for box in graphics.pictures + graphics.marks if not is_rule(box) and box.y1 > head + LABEL_GAP / 2]
    return Surroundings(shapes + [box for box in graphics.pictures if is_rule(box)], labels, [])


def _above(caption: Rect, around: Surroundings) -> Rect | None:
    """The graphics that stand over the caption, up to the first text or wide gap, and the space down to it."""
    ceiling = max(
        (box.y1 for box in around.obstacles if box.mid_y < caption.y0 and box.overlap_x(caption) > 3),
        default=float("-inf"),
    )

    def over(boxes: list[Rect]) -> list[Rect]:
        return [box for box in boxes if ceiling < box.mid_y < caption.y0 and box.overlap_x(caption) > -LABEL_GAP / 4]

    graphics = over(around.graphics)
    top, reach = caption.y0, CAPTION_GAP
    for box in sorted(graphics + over(around.labels), key=lambda box: -box.y1):
        if box.y1 < top - reach:
            break
        top, reach = min(top, box.y0), INNER_GAP
    graphics = [box for box in graphics if box.y0 >= top]
    if not graphics or (core := hull(graphics)).short_side < SMALLEST_FIGURE:
        return None
    return Rect(core.x0, max(core.y0, ceiling), core.x1, caption.y0)


def _below(caption: Rect, around: Surroundings) -> Rect | None:
    core = _above(caption.flipped(), around.mapped(Rect.flipped))
    return core and core.flipped()


def _beside(caption: Rect, around: Surroundings) -> Rect | None:
    turned = around.mapped(Rect.transposed)
    sides = [core for search in (_above, _below) if (core := search(caption.transposed(), turned))]
    return max(sides, key=lambda core: core.area).transposed() if sides else None


def _text_above(caption: Rect, around: Surroundings) -> Rect | None:
    """A figure of text alone, such as a listing or a table."""
    return _above(caption, Surroundings(around.labels, [], around.obstacles))


def _widen(core: Rect, caption: Rect, around: Surroundings, other_figures: list[Rect], gutter: float | None) -> Rect:
    """Takes in what stands next to the core, as a short caption spans only part of its figure."""
    barriers = [box.grown(-2) for box in around.obstacles + other_figures if box.grown(-2).gap(core) > 0]
    # A figure may wrap round a caption that is set in its corner.
    in_corner = caption.height > caption.width / 3
    barriers = [box for box in barriers if not (in_corner and box == caption.grown(-2))]
    region, top, members = core, core.y0, []

    def joins(box: Rect, *, is_label: bool) -> bool:
        if not _is_near(box, region, is_label=is_label) or (
            box.y0 > caption.y0 > core.y0 and box.overlap_x(caption) > 0
        ):
            return False
        if is_label and (box.y0 < top - HEADS_HEIGHT or _across(gutter, box, region)):
            return False
        return not any(barrier.gap(hull((region, box))) < 0 for barrier in barriers)

    waiting = [(box, False) for box in around.graphics] + [(box, True) for box in around.labels]
    while True:
        apart = []
        for box, is_label in waiting:
            if core.holds_middle_of(box) or joins(box, is_label=is_label):
                members.append(box)
                region = hull((region, box))
                top = top if is_label else min(top, box.y0)
            else:
                apart.append((box, is_label))
        if len(apart) == len(waiting):
            return hull([_clear_of(box, caption) for box in members or [core]])
        waiting = apart


def _is_near(box: Rect, region: Rect, *, is_label: bool) -> bool:
    if region.y0 < box.mid_y < region.y1:
        return box.gap(region) < (SIDE_LABEL_GAP if is_label else INNER_GAP)
    return box.gap(region) < LABEL_GAP


def _across(gutter: float | None, box: Rect, region: Rect) -> bool:
    """Whether the two are in different columns of the page."""
    if gutter is None:
        return False
    return box.mid_x < gutter < region.x0 + LABEL_GAP or region.x1 - LABEL_GAP < gutter < box.mid_x


def _clear_of(box: Rect, caption: Rect) -> Rect:
    """A picture's blank margin often reaches under the caption."""
    if box.gap(caption) < 0 and box.mid_y < caption.y0:
        return box._replace(y1=caption.y0)
    return box
