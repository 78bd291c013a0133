"""Cutting panels out of a figure's image."""

from collections.abc import Iterable
from io import BytesIO

from PIL import Image

from papers.proposals import Box

MASK_COLOUR = (128, 128, 128)


class FigurePixels:
    def __init__(self, image: bytes, bounds: Box) -> None:
        self._image = Image.open(BytesIO(image))
        self._image.load()  # Now, because several threads may cut from it.
        self._bounds = bounds

    def cut(self, box: Box, masks: Iterable[Box] = ()) -> Image.Image:
        left, top, right, bottom = self._pixels(box)
        crop = self._image.crop((left, top, max(right, left + 1), max(bottom, top + 1)))
        for mask in map(self._pixels, masks):
            crop.paste(MASK_COLOUR, (mask[0] - left, mask[1] - top, mask[2] - left, mask[3] - top))
        return crop

    def _pixels(self, box: Box) -> tuple[int, int, int, int]:
        return pixel_box(box, self._bounds, self._image.size)


def pixel_box(box: Box, bounds: Box, size: tuple[int, int]) -> tuple[int, int, int, int]:
    """Where a box is on an image of `size` that covers `bounds`."""

    def pixel(side: int) -> int:
        axis = side % 2
        return round(min(max((box[side] - bounds[axis]) / (bounds[axis + 2] - bounds[axis]), 0), 1) * size[axis])

    return pixel(0), pixel(1), pixel(2), pixel(3)
