"""The text that can be seen in a figure, so that a gate can keep names and scores out of crops. Runs in a child."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pymupdf
from PIL import Image

from papers.extraction.document import open_pdf
from papers.proposals import Box, Inscription

READING_SIDES = (1600, 720)  # The detector misses small text in a small image, and breaks up large text in a large one.
MIN_SIDE = 32
MIN_CONFIDENCE = 0.7


def text_in_pixels(path: Path, bounds: Box) -> list[Inscription]:
    image = Image.open(path).convert("RGB")
    return [line for side in READING_SIDES for line in _read(_scaled(image, side), bounds)]


def _scaled(image: Image.Image, side: int) -> Image.Image:
    width, height = (max(MIN_SIDE, round(length * side / max(image.size))) for length in image.size)
    return image.resize((width, height))


def _read(image: Image.Image, bounds: Box) -> list[Inscription]:
    found = _engine()(image)
    if not found.txts:
        return []
    origin = np.array(bounds[:2])
    corners = origin + found.boxes * (np.array(bounds[2:]) - origin) / image.size
    return [
        Inscription(text, tuple(points.min(axis=0).tolist() + points.max(axis=0).tolist()))
        for text, points in zip(found.txts, corners, strict=True)
    ]


def text_in_pdf(path: Path, page_number: int, bounds: Box) -> list[Inscription]:
    """Exact where OCR may slip, but only true of the figure as printed."""
    with open_pdf(path) as document:
        page = document[page_number - 1]
        blocks = page.get_text("dict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]
        spans = [span for block in blocks for line in block["lines"] for span in line["spans"] if span["alpha"]]
        placed = [(span["text"].strip(), pymupdf.Rect(span["bbox"]) * page.rotation_matrix) for span in spans]
        return [
            Inscription(text, (box.x0, box.y0, box.x1, box.y1))
            for text, box in placed
            if text.isprintable() and text and box.intersects(bounds)
        ]


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR  # It takes a second to import, and most children never need it.

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.text_score": MIN_CONFIDENCE,
            "Global.use_cls": False,
            "Det.limit_side_len": MIN_SIDE,
            # Lower than for documents, because this text stands on photographs.
            "Det.thresh": 0.2,
            "Det.box_thresh": 0.3,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        }
    )
