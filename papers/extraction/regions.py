"""The region of the page that each figure caption belongs to."""

from collections.abc import Callable
from dataclasses import dataclass

from papers.extraction.geometry import Rect, hull
from papers.extraction.page import Page
from papers.extraction.paragraphs import Kind, Paragraph, Typography
from papers.extraction.tables import is_rule

CAPTION_REACH = 70
"""The widest gap between a caption and its figure, in points."""
INNER_GAP = 45
LABEL_GAP = 11
SMALLEST_FIGURE = 18
BACKDROP_SHARE = 0.85
"""A picture or mark that covers this much of a page is its background."""


@dataclass(frozen=True)
class Surroundings:
    """What a figure can be made of, and what bounds it."""

    graphics: list[Rect]
    labels: list[Rect]
    obstacles: list[Rect]

    def mapped(self, change: Callable[[Rect], Rect]) -> "Surroundings":
        return Surroundings(*([change(box) for box in boxes] for boxes in (self.graphics, self.labels, self.obstacles)))


def find_regions(
    page: Page, paragraphs: list[Paragraph], tables: list[Rect], typography: Typography
) -> list[tuple[Paragraph, Rect]]:
    """Each caption on the page that has a figure, with that figure's box."""
    captions = [paragraph for paragraph in paragraphs if paragraph.kind is Kind.FIGURE_CAPTION]
    if not captions:
        return []
    around = _surroundings(page, paragraphs, tables, typography)
    found: dict[int, Rect] = {}
    # Captions stand under their figures far more often than beside or over them, so those choose first.
    for search in (_above, _beside, _below):
        cores = {}
        for index, caption in enumerate(captions):
            if index not in found and (core := search(caption.box, around)):
                cores[index] = core
        for index, core in cores.items():
            others = [box for other, box in (cores | found).items() if other != index]
            found[index] = _widen(core, captions[index].box, around, others)
        around = _without(around, list(found.values()))
    return [(captions[index], box.clipped(page.box)) for index, box in sorted(found.items())]


def _surroundings(page: Page, paragraphs: list[Paragraph], tables: list[Rect], typography: Typography) -> Surroundings:
    running = [line.box for line in page.lines if typography.is_running(line)]
    head = max((box.y1 for box in running if box.y1 < page.box.mid_y), default=0)
    obstacles = [paragraph.box for paragraph in paragraphs if paragraph.kind is not Kind.OTHER] + tables
    graphics = [picture.box for picture in page.pictures]
    graphics += [mark for mark in page.marks if not (is_rule(mark) and mark.y0 < head + LABEL_GAP / 2)]
    graphics = [box for box in graphics if box.area < BACKDROP_SHARE * page.box.area]
    labels = [line.box for paragraph in paragraphs if paragraph.kind is Kind.OTHER for line in paragraph.lines]
    # The stamp that arXiv prints down the margin is no row label.
    labels = [box for box in labels if box.height < 0.3 * page.box.height or box.x1 > 0.08 * page.box.width]
    return _without(Surroundings(graphics, labels, []), obstacles)


def _without(around: Surroundings, taken: list[Rect]) -> Surroundings:
    grown = [box.grown(1) for box in taken]

    def free(boxes: list[Rect]) -> list[Rect]:
        return [box for box in boxes if not any(t.holds_middle_of(box) and box.height < 2 * t.height for t in grown)]

    return Surroundings(free(around.graphics), free(around.labels), around.obstacles + taken)


def _above(caption: Rect, around: Surroundings) -> Rect | None:
    """The graphics and labels that stand over the caption, up to the first text or wide gap."""
    ceiling = max(
        (box.y1 for box in around.obstacles if box.mid_y < caption.y0 and box.overlap_x(caption) > 3),
        default=float("-inf"),
    )

    def over(boxes: list[Rect]) -> list[Rect]:
        return [box for box in boxes if ceiling < box.mid_y < caption.y0 and box.overlap_x(caption) > 0]

    graphics, labels = over(around.graphics), over(around.labels)
    top, reach = caption.y0, CAPTION_REACH
    for box in sorted(graphics + labels, key=lambda box: -box.y1):
        if box.y1 < top - reach:
            break
        top, reach = min(top, box.y0), INNER_GAP
    graphics = [box for box in graphics if box.y0 >= top]
    if not graphics or hull(graphics).short_side < SMALLEST_FIGURE:
        return None
    core = hull(graphics)
    return Rect(core.x0, max(core.y0, ceiling), core.x1, caption.y0 - 0.5)


def _below(caption: Rect, around: Surroundings) -> Rect | None:
    core = _above(caption.flipped(), around.mapped(Rect.flipped))
    return core and core.flipped()


def _beside(caption: Rect, around: Surroundings) -> Rect | None:
    turned = around.mapped(Rect.transposed)
    sides = [core for search in (_above, _below) if (core := search(caption.transposed(), turned))]
    return max(sides, key=lambda core: core.area).transposed() if sides else None


def _widen(core: Rect, caption: Rect, around: Surroundings, other_figures: list[Rect]) -> Rect:
    """Takes in what stands level with the core, as a short caption spans only part of its figure."""
    barriers = [box.grown(-2) for box in around.obstacles + other_figures if box.grown(-2).gap(core) > 0]
    region = core
    members = []
    waiting = [(box, INNER_GAP) for box in around.graphics] + [(box, LABEL_GAP) for box in around.labels]
    while True:
        size, apart = len(members), []
        for box, reach in waiting:
            if core.holds_middle_of(box) or _joins(box, reach, region, barriers):
                members.append(box)
                region = hull((region, box))
            else:
                apart.append((box, reach))
        waiting = apart
        if len(members) == size:
            break
    found = hull(members or [core])
    if core.y1 <= caption.y0:
        return found._replace(y0=max(found.y0, min(region.y0, core.y0)), y1=min(found.y1, caption.y0))
    return found


def _joins(box: Rect, reach: float, region: Rect, barriers: list[Rect]) -> bool:
    level = region.y0 < box.mid_y < region.y1
    if box.gap(region) > (INNER_GAP if level else min(reach, LABEL_GAP)):
        return False
    widened = hull((region, box))
    return widened == region or not any(barrier.gap(widened) < 0 for barrier in barriers)
