"""Labels on composites, in a bundled font."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from annotation.blind.question import LETTERS

FONT = Path(__file__).with_name("fonts") / "DejaVuSans-Bold.ttf"


class Cell(NamedTuple):
    crop: Image.Image
    label: str
    banner_colour: str
    font_size: int


def label_of(index: int) -> str:
    return f"({LETTERS[index]})"


def draw_cell(canvas: Image.Image, cell: Cell, corner: tuple[int, int], room: tuple[int, int], banner: int) -> None:
    """A banner with the label, and under it the crop, centred in `room`."""
    (left, top), (width, height), crop = corner, room, cell.crop
    text = stencil(cell.label, cell.font_size)
    canvas.paste(cell.banner_colour, (left, top, left + width, top + banner))
    canvas.paste("white", (left + (width - text.width) // 2, top + (banner - text.height) // 2), text)
    canvas.paste(crop, (left + (width - crop.width) // 2, top + banner + (height - crop.height) // 2))


@cache
def stencil(label: str, size: int) -> Image.Image:
    # The basic layout engine is in every build of Pillow, so the pixels are the same everywhere.
    font = ImageFont.truetype(FONT, size, layout_engine=ImageFont.Layout.BASIC)
    left, _, right, _ = map(int, font.getbbox(label))
    _, top, _, bottom = map(int, font.getbbox("(Ap)"))  # The same for every label, so that they share a baseline.
    image = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(image).text((-left, -top), label, fill=255, font=font)
    return image
