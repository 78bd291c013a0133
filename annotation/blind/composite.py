"""The lettered image that a judge sees. Labels stand in banners above the crops, and never cover one."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from annotation.blind.question import LETTERS

FONT = Path(__file__).with_name("fonts") / "DejaVuSans-Bold.ttf"
MAX_SIDE = 1568  # Some providers shrink anything larger.
MIN_CROP_SIDE = 256
MIN_CELL_WIDTH = 160
BANNER = 44
GAP = 12
BACKGROUND = "#e9ebee"  # Not white, so that the edges of a white crop show.
CANDIDATE_BANNER = "#111111"
CONTEXT_BANNER = "#666666"


def compose(candidates: Sequence[Image.Image], context: Sequence[tuple[str, Image.Image]]) -> Image.Image:
    """`context` pairs each input or reference with its role. All candidates are scaled alike."""
    columns = 2 if len(candidates) == 4 else len(candidates)
    context_columns = min(len(context), 4)
    rows = -(-len(candidates) // columns) + (-(-len(context) // context_columns) if context else 0)
    room = (
        (MAX_SIDE - GAP) // max(columns, context_columns) - GAP,
        max((MAX_SIDE - GAP) // rows - GAP - BANNER, MIN_CROP_SIDE // 4),
    )
    largest = (max(crop.width for crop in candidates), max(crop.height for crop in candidates))
    scale = min(max(1, MIN_CROP_SIDE / max(largest)), room[0] / largest[0], room[1] / largest[1])
    size = _scaled(largest, scale)

    context_cells = [
        (role.capitalize(), CONTEXT_BANNER, _resized(crop, min(size[0] / crop.width, size[1] / crop.height)))
        for role, crop in context
    ]
    candidate_cells = [
        (f"({letter})", CANDIDATE_BANNER, _resized(crop, scale))
        for letter, crop in zip(LETTERS, candidates, strict=False)
    ]
    lines = [context_cells[start : start + context_columns] for start in range(0, len(context), context_columns or 1)]
    lines += [candidate_cells[start : start + columns] for start in range(0, len(candidates), columns)]
    return _draw(lines, max(size[0], MIN_CELL_WIDTH), size[1])


def _draw(lines: list[list[tuple[str, str, Image.Image]]], width: int, height: int) -> Image.Image:
    step_x, step_y = width + GAP, BANNER + height + GAP
    canvas = Image.new("RGB", (GAP + step_x * max(map(len, lines)), GAP + step_y * len(lines)), BACKGROUND)
    for row, cells in enumerate(lines):
        for column, (label, colour, crop) in enumerate(cells):
            left = (canvas.width + GAP - step_x * len(cells)) // 2 + step_x * column
            top = GAP + step_y * row
            canvas.paste(colour, (left, top, left + width, top + BANNER))
            canvas.paste("white", (left + (width - MIN_CELL_WIDTH) // 2, top), _lettering(label))
            canvas.paste(crop, (left + (width - crop.width) // 2, top + BANNER + (height - crop.height) // 2))
    return canvas


@cache
def _lettering(label: str) -> Image.Image:
    # The basic layout engine is in every build of Pillow, so the pixels are the same everywhere.
    font = ImageFont.truetype(FONT, 30 if label.startswith("(") else 24, layout_engine=ImageFont.Layout.BASIC)
    stencil = Image.new("L", (MIN_CELL_WIDTH, BANNER))
    ImageDraw.Draw(stencil).text((MIN_CELL_WIDTH / 2, BANNER / 2), label, fill=255, font=font, anchor="mm")
    return stencil


def _scaled(size: tuple[int, int], scale: float) -> tuple[int, int]:
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _resized(crop: Image.Image, scale: float) -> Image.Image:
    size = _scaled(crop.size, scale)
    return crop if size == crop.size else crop.resize(size, Image.Resampling.LANCZOS)
