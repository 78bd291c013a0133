"""Pictures of pages and figures."""

import math
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import pymupdf
from numpy.typing import NDArray
from pymupdf import mupdf

from papers.extraction.document import open_pdf
from papers.extraction.geometry import Rect
from papers.extraction.graphics import Picture, read_pictures
from papers.proposals import Box, FigureImages

Pixels = NDArray[np.uint8]
"""Rows, columns, and red, green and blue."""

POINTS_PER_INCH = 72
PAGE_DPI = 110
PAGE_LONGEST_SIDE = 2400
PAGE_JPEG_QUALITY = 80
FIGURE_LEAST_DPI = 200
FIGURE_LONGEST_SIDE = 4000
MAIN_PICTURE = 0.2
VISIBLE_DIFFERENCE = 24
FEWEST_CHANGED_PIXELS = 12
PICTURE_EDGE = 1.0
"""In points. A frame round a picture is not a mark drawn over it."""


def render_pages(path: Path) -> Iterator[bytes]:
    """Each page as a JPEG file."""
    with open_pdf(path) as document:
        for page in document.pages():
            box = Rect(*page.rect)
            scale = min(PAGE_DPI / POINTS_PER_INCH, PAGE_LONGEST_SIDE / box.long_side)
            yield _encode(render_box(page, box, scale), ".jpg", [cv2.IMWRITE_JPEG_QUALITY, PAGE_JPEG_QUALITY])


def render_figures(path: Path, places: list[tuple[int, Box]]) -> Iterator[FigureImages]:
    """The images of each figure, given by page number and box."""
    with open_pdf(path) as document:
        for number, corners in places:
            page, box = document[number - 1], Rect(*corners)
            pictures = _pictures_under(page, box, clipped=True)
            wanted = max(_native_scale(_pictures_under(page, box, clipped=False)), FIGURE_LEAST_DPI / POINTS_PER_INCH)
            scale = min(wanted, FIGURE_LONGEST_SIDE / box.long_side)
            printed = render_box(page, box, scale)
            clean = _render_pictures_only(page, box, scale) if pictures else printed
            marked = _differ_over(pictures, box, printed, clean)
            height, width = printed.shape[:2]
            yield FigureImages(_png(printed), _png(clean) if marked else None, width, height)


def render_box(page: pymupdf.Page, box: Rect, scale: float, turn: pymupdf.Matrix = pymupdf.Identity) -> Pixels:
    """About `scale` pixels to the point, on a grid whose edges are exactly those of the box."""
    width, height = max(round(box.width * scale), 1), max(round(box.height * scale), 1)
    matrix = (
        turn * pymupdf.Matrix(1, 0, 0, 1, -box.x0, -box.y0) * pymupdf.Matrix(width / box.width, height / box.height)
    )
    # Without separations: a pixmap that has them, as PyMuPDF's constructor makes it, is drawn by way of CMYK.
    area = mupdf.FzIrect(0, 0, width, height)
    pixmap = mupdf.fz_new_pixmap_with_bbox(mupdf.fz_device_rgb(), area, mupdf.FzSeparations(), 0)
    mupdf.fz_clear_pixmap_with_value(pixmap, 255)
    # Page.get_pixmap would round the box outwards and cut it at the page's edge. Annotations, such as the
    # frames round citations and a reader's highlights, are left out.
    device = mupdf.fz_new_draw_device(mupdf.FzMatrix(), pixmap)
    mupdf.fz_run_page_contents(page.this, device, mupdf.FzMatrix(*matrix), mupdf.FzCookie())
    mupdf.fz_close_device(device)
    return np.frombuffer(pymupdf.Pixmap("raw", pixmap).samples, np.uint8).reshape(height, width, 3)


def _pictures_under(page: pymupdf.Page, box: Rect, *, clipped: bool) -> list[Picture]:
    return [picture for picture in read_pictures(page, pymupdf.Identity, clipped=clipped) if picture.box.gap(box) < 0]


def _native_scale(pictures: list[Picture]) -> float:
    """Pixels to the point in the sharpest of the main pictures; icons and colour bars do not count."""
    largest = max((picture.box.area for picture in pictures), default=0)
    return max((math.sqrt(p.pixels / p.box.area) for p in pictures if p.box.area > MAIN_PICTURE * largest), default=0)


def _render_pictures_only(page: pymupdf.Page, box: Rect, scale: float) -> Pixels:
    with pymupdf.open() as scratch:
        scratch.insert_pdf(page.parent, from_page=page.number, to_page=page.number, links=False, annots=False)
        copy = scratch[0]
        copy.add_redact_annot(pymupdf.Rect(-1e4, -1e4, 1e5, 1e5), fill=False, cross_out=False)
        copy.apply_redactions(images=mupdf.PDF_REDACT_IMAGE_NONE, graphics=mupdf.PDF_REDACT_LINE_ART_REMOVE_IF_TOUCHED)
        return render_box(copy, box, scale)


def _differ_over(pictures: list[Picture], box: Rect, printed: Pixels, clean: Pixels) -> bool:
    scale = printed.shape[1] / box.width
    for picture in pictures:
        inner = picture.box.grown(-PICTURE_EDGE).clipped(box)
        x0, y0, x1, y1 = map(round, inner.moved(-box.x0, -box.y0).scaled(scale))
        if x0 < x1 and y0 < y1:
            difference = cv2.absdiff(printed[y0:y1, x0:x1], clean[y0:y1, x0:x1])
            if np.count_nonzero(difference > VISIBLE_DIFFERENCE) > FEWEST_CHANGED_PIXELS:
                return True
    return False


def _png(pixels: Pixels) -> bytes:
    # OpenCV's defaults are its fastest settings.
    return _encode(pixels, ".png", [])


def _encode(pixels: Pixels, extension: str, settings: list[int]) -> bytes:
    return cv2.imencode(extension, cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), settings)[1].tobytes()
