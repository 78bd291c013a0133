"""A figure's pixels, and what the gates have measured in them. Decoding a figure takes longer than all the gates."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

import msgspec
from PIL import Image

from annotation.content import Crops
from annotation.evidence import Tile
from annotation.models import Sheet
from papers import files
from papers.crops import FigurePixels
from papers.looks import Look, key_of, look_of, same_pixels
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
    """No crop is measured twice: proposed panels are measured at ingest, and the sheet keeps the rest."""

    def __init__(self, sheet: Sheet, crops: Crops) -> None:
        self._sheet, self._place = sheet, (image_for_crops(sheet.figure, crops), sheet.figure.bounds)
        self._made: dict[str, Any] = {}
        self._asked: dict[tuple[Tile, ...], Any] = {}

    def look(self, tile: Tile) -> Look:
        return self._measured(Look, look_of, tile)

    def same(self, first: Tile, second: Tile) -> bool:
        return self._measured(bool, same_pixels, first, second)

    def keep(self) -> None:
        """Only those that were asked for, so that moving boxes piles nothing up."""
        if self._made.keys() - self._sheet.measurements.keys():
            self._sheet.measurements = msgspec.to_builtins(self._made)
            Sheet.objects.filter(pk=self._sheet.pk).update(measurements=self._sheet.measurements)

    def _measured(self, shape: type[T], measure: Callable[..., T], *tiles: Tile) -> T:
        if tiles not in self._asked:
            key = key_of(*self._place, *((tile.box, *tile.masks) for tile in tiles))
            proposed = self._sheet.figure.looks
            known = proposed.get(key, self._sheet.measurements.get(key))
            self._asked[tiles] = measure(*map(self._crop, tiles)) if known is None else msgspec.convert(known, shape)
            if key not in proposed:
                self._made[key] = self._asked[tiles]
        value: T = self._asked[tiles]
        return value

    def _crop(self, tile: Tile) -> Image.Image:
        return pixels_of(*self._place).cut(tile.box, tile.masks)
