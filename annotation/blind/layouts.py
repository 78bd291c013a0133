"""Our composite, and the two of the VisionQ paper to their published geometry."""

from collections.abc import Sequence
from enum import StrEnum

from PIL import Image, ImageOps

from annotation.blind import composite
from annotation.blind.composite import Context
from annotation.blind.lettering import Cell, draw_cell, label_of, stencil

TILE = 512
GAP = 8
BENCH_BANNER = 64
BENCH_REFERENCES = 3
BADGE_INSET, BADGE_OUTLINE, BADGE_PADDING = 4, 2, 6


class Layout(StrEnum):
    DEFAULT = "default"
    BENCH = "bench"
    JUDGE = "judge"


def compose_in(layout: Layout, candidates: Sequence[Image.Image], context: Context) -> Image.Image:
    if layout == Layout.JUDGE:
        return _judge(candidates)
    return (_bench if layout == Layout.BENCH else composite.compose)(candidates, context)


def _bench(candidates: Sequence[Image.Image], context: Context) -> Image.Image:
    references = [
        Cell(_shrunk(crop), "INPUT" if role == "input" else "REF", "#666666", 32)
        for role, crop in context[:BENCH_REFERENCES]
    ]
    cells = [Cell(_shrunk(crop), label_of(index), "black", 44) for index, crop in enumerate(candidates)]
    lines = [line for line in (references, *([cells[:2], cells[2:]] if len(cells) == 4 else [cells])) if line]
    width, height = (max(sides) for sides in zip(*(cell.crop.size for cell in references + cells), strict=True))
    step_x, step_y = width + GAP, height + BENCH_BANNER + GAP
    canvas = Image.new("RGB", (GAP + step_x * max(map(len, lines)), GAP + step_y * len(lines)), "white")
    for row, line in enumerate(lines):
        for column, cell in enumerate(line):
            draw_cell(canvas, cell, (GAP + step_x * column, GAP + step_y * row), (width, height), BENCH_BANNER)
    return canvas


def _shrunk(crop: Image.Image) -> Image.Image:
    if (longer := max(crop.size)) <= TILE:
        return crop
    return crop.resize(
        (max(1, crop.width * TILE // longer), max(1, crop.height * TILE // longer)), Image.Resampling.LANCZOS
    )


def _judge(candidates: Sequence[Image.Image]) -> Image.Image:
    """It has no place for references, and its badges hide part of each crop."""
    step = TILE + GAP
    canvas = Image.new("RGB", (GAP + 2 * step, GAP + step * (1 if len(candidates) == 2 else 2)), "#F0F0F0")
    for index, crop in enumerate(candidates):
        left, top = GAP + step * (index % 2), GAP + step * (index // 2)
        square = ImageOps.pad(crop, (max(crop.size),) * 2, color="white")
        canvas.paste(square.resize((TILE, TILE), Image.Resampling.LANCZOS), (left, top))
        text = stencil(label_of(index), 51)
        badge = ImageOps.expand(ImageOps.invert(text), BADGE_PADDING - BADGE_OUTLINE, "white")
        canvas.paste(ImageOps.expand(badge, BADGE_OUTLINE, "black"), (left + BADGE_INSET, top + BADGE_INSET))
    return canvas
