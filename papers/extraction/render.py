"""Pictures of pages and figures."""

import math
from collections.abc import Iterator
from io import BytesIO
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import pymupdf
from numpy.typing import NDArray
from PIL import Image
from pymupdf import mupdf

from papers.extraction.document import open_pdf
from papers.extraction.geometry import Rect
from papers.extraction.graphics import Picture, read_pictures
from papers.png import png_of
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
            Image.fromarray(render_box(page, box, scale)).save(jpeg := BytesIO(), "JPEG", quality=PAGE_JPEG_QUALITY)
            yield jpeg.getvalue()


def render_figures(path: Path, places: list[tuple[int, Box]]) -> Iterator[FigureImages]:
    """The images of each figure, given by page number and box."""
    with open_pdf(path) as document:
        for number, corners in places:
            page, box = document[number - 1], Rect(*corners)
            pictures = _pictures_under(page, box, clipped=True)
            wanted = max(_native_scale(_pictures_under(page, box, clipped=False)), FIGURE_LEAST_DPI / POINTS_PER_INCH)
            scale = min(wanted, FIGURE_LONGEST_SIDE / box.long_side)
            printed = render_box(page, box, scale)
            clean = _render_clean(page, box, scale, printed) if pictures else printed
            marked = any(
                _differ(printed, clean, pixel_window(p.box.grown(-PICTURE_EDGE), box, scale)) for p in pictures
            )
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


def pixel_window(part: Rect, box: Rect, scale: float) -> tuple[slice, slice]:
    """The rows and columns of a part, in a rendering of the box."""
    rows = slice(max(round((part.y0 - box.y0) * scale), 0), max(round((part.y1 - box.y0) * scale), 0))
    return rows, slice(max(round((part.x0 - box.x0) * scale), 0), max(round((part.x1 - box.x0) * scale), 0))


def _pictures_under(page: pymupdf.Page, box: Rect, *, clipped: bool) -> list[Picture]:
    return [picture for picture in read_pictures(page, pymupdf.Identity, clipped=clipped) if picture.box.gap(box) < 0]


def _native_scale(pictures: list[Picture]) -> float:
    """Pixels to the point in the sharpest of the main pictures; icons and colour bars do not count."""
    largest = max((picture.box.area for picture in pictures), default=0)
    return max((math.sqrt(p.pixels / p.box.area) for p in pictures if p.box.area > MAIN_PICTURE * largest), default=0)


def _render_clean(page: pymupdf.Page, box: Rect, scale: float, printed: Pixels) -> Pixels:
    clean = _render_pictures_only(page, box, scale).copy()
    # Ghostscript writes a two-colour picture as a stencil on a filled rectangle, which is then no mark.
    for (under, ground), (over, stencil) in pairwise(page.get_bboxlog()):
        if (under, over) == ("fill-path", "fill-imgmask") and Rect(*stencil).share_in(Rect(*ground)) > 0.9:
            window = pixel_window(Rect(*(pymupdf.Rect(stencil) * page.rotation_matrix)).grown(0.5), box, scale)
            clean[window] = printed[window]
    return clean


def _render_pictures_only(page: pymupdf.Page, box: Rect, scale: float) -> Pixels:
    with pymupdf.open() as scratch:
        scratch.insert_pdf(page.parent, from_page=page.number, to_page=page.number, links=False, annots=False)
        copy = scratch[0]
        copy.add_redact_annot(pymupdf.Rect(-1e4, -1e4, 1e5, 1e5), fill=False, cross_out=False)
        copy.apply_redactions(images=mupdf.PDF_REDACT_IMAGE_NONE, graphics=mupdf.PDF_REDACT_LINE_ART_REMOVE_IF_TOUCHED)
        return render_box(copy, box, scale)


def _differ(printed: Pixels, clean: Pixels, window: tuple[slice, slice]) -> bool:
    if not printed[window].size:
        return False
    return bool(
        np.count_nonzero(cv2.absdiff(printed[window], clean[window]) > VISIBLE_DIFFERENCE) > FEWEST_CHANGED_PIXELS
    )


def _png(pixels: Pixels) -> bytes:
    return png_of(Image.fromarray(pixels))
