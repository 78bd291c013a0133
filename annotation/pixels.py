"""A figure's pixels, and what the gates have measured in them. Decoding a figure takes longer than all the gates."""

from collections.abc import Callable
from functools import lru_cache
from hashlib import blake2b
from typing import Any, TypeVar

import msgspec
from PIL import Image

from annotation.blind.crops import FigurePixels
from annotation.content import Crops
from annotation.evidence import Tile
from annotation.gates.looks import MEASURES_VERSION, Look, look_of, same_pixels
from annotation.models import Sheet
from papers import files
from papers.models import Figure
from papers.proposals import Box

T = TypeVar("T")


def image_for_crops(figure: Figure, crops: Crops) -> str:
    return figure.clean_image if figure.clean_image and crops == Crops.CLEAN else figure.image


@lru_cache(maxsize=4)
def pixels_of(image: str, bounds: Box) -> FigurePixels:
    """Someone who works on a figure needs them at every preview."""
    return FigurePixels(files.read(image), bounds)


class Measurements:
    """Kept with a sheet under a hash of the image and boxes, so that no process measures a crop twice."""

    def __init__(self, sheet: Sheet, crops: Crops) -> None:
        self._sheet, self._place = sheet, (image_for_crops(sheet.figure, crops), sheet.figure.bounds)
        self._used: dict[str, Any] = {}

    def look(self, tile: Tile) -> Look:
        return self._measured(Look, look_of, tile)

    def same(self, first: Tile, second: Tile) -> bool:
        return self._measured(bool, same_pixels, first, second)

    def keep(self) -> None:
        """Only those that were asked for, so that moving boxes piles nothing up."""
        if self._used.keys() - self._sheet.measurements.keys():
            self._sheet.measurements = msgspec.to_builtins(self._used)
            Sheet.objects.filter(pk=self._sheet.pk).update(measurements=self._sheet.measurements)

    def _measured(self, shape: type[T], measure: Callable[..., T], *tiles: Tile) -> T:
        subject = [MEASURES_VERSION, self._place, [(tile.box, tile.masks) for tile in tiles]]
        key = blake2b(msgspec.json.encode(subject), digest_size=8).hexdigest()
        if key not in self._used:
            known = self._sheet.measurements.get(key)
            self._used[key] = measure(*map(self._crop, tiles)) if known is None else msgspec.convert(known, shape)
        value: T = self._used[key]
        return value

    def _crop(self, tile: Tile) -> Image.Image:
        return pixels_of(*self._place).crop(tile)
