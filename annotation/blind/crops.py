"""Cutting panels out of a figure's image."""

from io import BytesIO

from PIL import Image

from annotation.evidence import Tile
from papers.proposals import Box

MASK_COLOUR = (128, 128, 128)


class FigurePixels:
    def __init__(self, image: bytes, bounds: Box) -> None:
        self._image = Image.open(BytesIO(image)).convert("RGB")
        self._bounds = bounds

    def crop(self, tile: Tile) -> Image.Image:
        left, top, right, bottom = self._pixels(tile.box)
        crop = self._image.crop((left, top, max(right, left + 1), max(bottom, top + 1)))
        for mask in map(self._pixels, tile.masks):
            crop.paste(MASK_COLOUR, (mask[0] - left, mask[1] - top, mask[2] - left, mask[3] - top))
        return crop

    def _pixels(self, box: Box) -> tuple[int, int, int, int]:
        left, top, right, bottom = self._bounds

        def x(value: float) -> int:
            return round(min(max((value - left) / (right - left), 0), 1) * self._image.width)

        def y(value: float) -> int:
            return round(min(max((value - top) / (bottom - top), 0), 1) * self._image.height)

        return x(box[0]), y(box[1]), x(box[2]), y(box[3])


def png_of(image: Image.Image) -> bytes:
    """Lossless and without metadata. Level 1 is over ten times quicker than `optimize`, for files a tenth larger."""
    buffer = BytesIO()
    image.save(buffer, "PNG", compress_level=1, icc_profile=None)
    return buffer.getvalue()
