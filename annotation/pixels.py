"""A figure's pixels, kept for a while: someone who works on a figure needs them at every save and preview."""

from functools import lru_cache

from annotation.blind.crops import FigurePixels
from annotation.content import Crops
from annotation.evidence import Tile
from annotation.gates.looks import Look, look_of
from papers import files
from papers.models import Figure
from papers.proposals import Box


def image_for_crops(figure: Figure, crops: Crops) -> str:
    return figure.clean_image if figure.clean_image and crops == Crops.CLEAN else figure.image


@lru_cache(maxsize=4)
def pixels_of(image: str, bounds: Box) -> FigurePixels:
    return FigurePixels(files.read(image), bounds)


@lru_cache(maxsize=8192)
def look_at(image: str, bounds: Box, tile: Tile) -> Look:
    return look_of(pixels_of(image, bounds).crop(tile))
