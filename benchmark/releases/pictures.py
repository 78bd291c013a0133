"""The pixels of a figure's questions. Does not use Django, so crops can be rebuilt from PDFs without a database."""

from collections.abc import Callable

from PIL import Image

from annotation.blind.layouts import Layout, compose_in
from benchmark.releases.frozen import Region, Source
from papers.crops import FigurePixels
from papers.proposals import Box


class FigurePictures:
    """The figure is decoded only if something is asked for, and each crop is cut once."""

    def __init__(self, read_image: Callable[[], bytes], bounds: Box) -> None:
        self._read_image, self._bounds = read_image, bounds
        self._pixels: FigurePixels | None = None
        self._crops: dict[Region, Image.Image] = {}

    def crop(self, region: Region) -> Image.Image:
        if region not in self._crops:
            self._pixels = self._pixels or FigurePixels(self._read_image(), self._bounds)
            self._crops[region] = self._pixels.cut(region.box, region.masks)
        return self._crops[region]

    def composite(self, source: Source, context_roles: list[str], layout: Layout) -> Image.Image:
        context = [(role, self.crop(region)) for role, region in zip(context_roles, source.context, strict=True)]
        return compose_in(layout, [self.crop(region) for region in source.candidates], context)
