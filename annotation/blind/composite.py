"""The lettered image that a judge sees, in our layout: labels stand in banners above the crops, and never cover one."""

from collections.abc import Sequence

from PIL import Image

from annotation.blind.lettering import Cell, draw_cell, label_of

MAX_SIDE = 1568  # Some providers shrink anything larger.
MIN_CROP_SIDE = 256
MIN_CELL_WIDTH = 160
MAX_COLUMNS = 4
BANNER = 44
GAP = 12
BACKGROUND = "#e9ebee"  # Not white, so that the edges of a white crop show.

Context = Sequence[tuple[str, Image.Image]]
"""Each input or reference, after its role."""


def compose(candidates: Sequence[Image.Image], context: Context) -> Image.Image:
    """All candidates are scaled alike."""
    columns = 2 if len(candidates) == 4 else len(candidates)
    rows = -(-len(candidates) // columns) + -(-len(context) // MAX_COLUMNS)
    room = (
        (MAX_SIDE - GAP) // max(columns, min(len(context), MAX_COLUMNS)) - GAP,
        max((MAX_SIDE - GAP) // rows - GAP - BANNER, MIN_CROP_SIDE // 4),
    )
    largest = (max(crop.width for crop in candidates), max(crop.height for crop in candidates))
    scale = min(max(1, MIN_CROP_SIDE / max(largest)), room[0] / largest[0], room[1] / largest[1])
    width, height = _scaled(largest, scale)

    context_cells = [
        Cell(_resized(crop, min(width / crop.width, height / crop.height)), role.capitalize(), "#666666", 24)
        for role, crop in context
    ]
    cells = [Cell(_resized(crop, scale), label_of(index), "#111111", 30) for index, crop in enumerate(candidates)]
    lines = [context_cells[start : start + MAX_COLUMNS] for start in range(0, len(context), MAX_COLUMNS)]
    lines += [cells[start : start + columns] for start in range(0, len(cells), columns)]

    width = max(width, MIN_CELL_WIDTH)
    step_x, step_y = width + GAP, BANNER + height + GAP
    canvas = Image.new("RGB", (GAP + step_x * max(map(len, lines)), GAP + step_y * len(lines)), BACKGROUND)
    for row, line in enumerate(lines):
        for column, cell in enumerate(line):
            left = (canvas.width + GAP - step_x * len(line)) // 2 + step_x * column
            draw_cell(canvas, cell, (left, GAP + step_y * row), (width, height), BANNER)
    return canvas


def _scaled(size: tuple[int, int], scale: float) -> tuple[int, int]:
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _resized(crop: Image.Image, scale: float) -> Image.Image:
    size = _scaled(crop.size, scale)
    return crop if size == crop.size else crop.resize(size, Image.Resampling.LANCZOS)
