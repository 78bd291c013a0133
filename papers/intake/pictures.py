"""A figure's image files on their way from a child process to storage. Does not use Django."""

import uuid
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from papers.extraction.render import render_figures, render_pages
from papers.proposals import Box, FigureImages

THUMBNAIL_SIZE = (720, 480)


class Pictures(NamedTuple):
    """Paths and not bytes, so that memory does not grow with the number of figures."""

    printed: Path
    clean: Path | None
    thumbnail: Path
    width: int
    height: int


def write_pictures(images: FigureImages, folder: Path) -> Pictures:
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
    )


def write_figures(pdf: Path, places: list[tuple[int, Box]], folder: Path) -> list[Pictures]:
    return [write_pictures(images, folder) for images in render_figures(pdf, places)]


def write_pages(pdf: Path, folder: Path) -> list[Path]:
    return [_write(jpeg, folder, ".jpg") for jpeg in render_pages(pdf)]


def _write(content: bytes, folder: Path, suffix: str) -> Path:
    path = folder / f"{uuid.uuid4().hex}{suffix}"
    path.write_bytes(content)
    return path
