"""A figure's image files on their way from a child process to storage. Does not use Django."""

import uuid
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from papers.crops import FigurePixels
from papers.extraction.render import render_figures, render_pages
from papers.looks import Look, look_of
from papers.proposals import Box, FigureImages, FoundFigure

THUMBNAIL_SIZE = (720, 480)


class Pictures(NamedTuple):
    """Paths and not bytes, so that memory does not grow with the number of figures."""

    printed: Path
    clean: Path | None
    thumbnail: Path
    width: int
    height: int
    looks: dict[Box, Look]
    """Of the proposed panels, so that the gates need not decode the figure while its annotator waits."""


def write_pictures(figure: FoundFigure, images: FigureImages, folder: Path) -> Pictures:
    small = Image.open(BytesIO(images.printed)).convert("RGB")
    small.thumbnail(THUMBNAIL_SIZE)
    thumbnail = BytesIO()
    small.save(thumbnail, "JPEG", quality=85)
    return Pictures(
        _write(images.printed, folder, ".png"),
        _write(images.clean, folder, ".png") if images.clean else None,
        _write(thumbnail.getvalue(), folder, ".jpg"),
        images.width,
        images.height,
        _looks_of(figure, images.clean or images.printed) if figure.proposals.panels else {},
    )


def write_figures(pdf: Path, figures: list[FoundFigure], folder: Path) -> list[Pictures]:
    rendered = render_figures(pdf, [(figure.page, figure.box) for figure in figures])
    return [write_pictures(figure, images, folder) for figure, images in zip(figures, rendered, strict=True)]


def write_pages(pdf: Path, folder: Path) -> list[Path]:
    return [_write(jpeg, folder, ".jpg") for jpeg in render_pages(pdf)]


def _looks_of(figure: FoundFigure, image: bytes) -> dict[Box, Look]:
    pixels = FigurePixels(image, figure.box)
    return {panel.box: look_of(pixels.cut(panel.box)) for panel in figure.proposals.panels}


def _write(content: bytes, folder: Path, suffix: str) -> Path:
    path = folder / f"{uuid.uuid4().hex}{suffix}"
    path.write_bytes(content)
    return path
