"""A source page without its text, padded to a square."""

import cv2
import numpy as np
import pymupdf
from PIL import Image

from benchmark.zerosense.layouts.layout import Layout, Origin
from papers.extraction.document import open_pdf
from papers.extraction.geometry import Rect
from papers.extraction.page import read_page
from papers.extraction.render import Pixels, pixel_window, render_box
from papers.intake.bitmaps import open_image

INK_CONTRAST = 20
HALO = 5
"""In pixels: blur and JPEG ringing spread a letter beyond its strokes."""
OVERSHOOT = 3


def background_of(layout: Layout, origin: Origin, scale: float, side: int) -> Pixels:
    page = Rect(0, 0, layout.width, layout.height)
    pixels = _without_text_layer(origin, page, scale) if origin.pdf_page else _inpainted(origin, page, scale)
    canvas = np.full((side, side, 3), 255, np.uint8)
    canvas[: pixels.shape[0], : pixels.shape[1]] = pixels
    return canvas


def _without_text_layer(origin: Origin, page: Rect, scale: float) -> Pixels:
    with open_pdf(origin.file) as document:
        source = document[(origin.pdf_page or 1) - 1]
        turn = read_page(source).turn
        source.add_redact_annot(source.rect * source.derotation_matrix, fill=())
        source.apply_redactions(pymupdf.PDF_REDACT_IMAGE_NONE, pymupdf.PDF_REDACT_LINE_ART_NONE)
        return render_box(source, page, scale, turn)


def _inpainted(origin: Origin, page: Rect, scale: float) -> Pixels:
    size = max(round(page.width * scale), 1), max(round(page.height * scale), 1)
    pixels = np.asarray(open_image(origin.file).resize(size, Image.Resampling.LANCZOS))
    mask = np.zeros(pixels.shape[:2], np.uint8)
    for box in origin.lettered:
        window = pixel_window(box.grown(OVERSHOOT / scale), page, scale)
        if (region := pixels[window]).size:
            ground = np.median(region.reshape(-1, 3), axis=0)
            mask[window] |= np.abs(region - ground).max(axis=2) > INK_CONTRAST
    grown = cv2.dilate(mask, np.ones((HALO, HALO), np.uint8))
    return np.asarray(cv2.inpaint(pixels, grown, 3, cv2.INPAINT_TELEA), np.uint8)
