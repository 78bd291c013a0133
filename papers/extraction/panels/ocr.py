"""Reads strips of lettering with RapidOCR's recognition model, offline and on one thread."""

from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from itertools import groupby
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from papers.extraction.geometry import Rect
from papers.extraction.panels.canvas import Canvas, Word
from papers.extraction.panels.lettering import Strip
from papers.extraction.render import Pixels, pixel_window

MODEL_HEIGHT = 48
SQUEEZE = 0.75
"""The model reads narrowed text as well as any, and its cost is proportional to width."""
READING_SCALE = 4.0
LONGEST_SIDE = 3000
MARGIN = 0.2
LEAST_CONFIDENCE = 0.75


def read_strips(canvas: Canvas, strips: list[Strip]) -> Iterator[list[Word]]:
    """The words of each strip in turn; none where it is illegible."""
    scale = min(READING_SCALE, LONGEST_SIDE / canvas.box.long_side)
    pixels = canvas.render(scale)
    for strip in strips:
        padded = strip.box.grown(MARGIN * strip.box.short_side).clipped(canvas.box)
        yield _read_strip(pixels[pixel_window(padded, canvas.box, scale)], strip, padded)


def _read_strip(crop: Pixels, strip: Strip, padded: Rect) -> list[Word]:
    # Text that a PDF holds is measured with the space above and below its letters.
    box = strip.box.grown(MARGIN / 2 * strip.box.short_side)
    if strip.upright:
        x, width = padded.x0, padded.width
        return [Word(text, box._replace(x0=x + a * width, x1=x + b * width)) for text, a, b in _recognise(crop)]
    y, height = padded.y1, padded.height
    if upwards := _recognise(np.rot90(crop, -1)):
        return [Word(text, box._replace(y0=y - b * height, y1=y - a * height), False) for text, a, b in upwards]
    downwards = " ".join(text for text, _, _ in _recognise(np.rot90(crop)))
    return [Word(downwards, box, False)] if downwards else []


def _recognise(crop: Pixels) -> list[tuple[str, float, float]]:
    """Each word, with its start and end as shares of the strip's length."""
    session, alphabet = _model()
    width = max(round(SQUEEZE * MODEL_HEIGHT * crop.shape[1] / crop.shape[0]), MODEL_HEIGHT)
    resized = cv2.resize(np.ascontiguousarray(crop[:, :, ::-1]), (width, MODEL_HEIGHT), interpolation=cv2.INTER_CUBIC)
    steps = session.run(None, {"x": resized.transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1})[0][0]
    best = steps.argmax(axis=1)
    # Each step names a letter or the blank (0); a letter that fills several steps is repeated.
    starts = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
    if not starts.size or steps[starts, best[starts]].mean() < LEAST_CONFIDENCE:
        return []
    words = []
    for is_space, run in groupby(starts, key=lambda step: alphabet[best[step]] == " "):
        if not is_space:
            at = list(run)
            text = "".join(alphabet[best[step]] for step in at)
            words.append((text, max(at[0] - 0.5, 0) / len(steps), min((at[-1] + 1.5) / len(steps), 1)))
    return words


@cache
def _model() -> tuple[Any, list[str]]:
    # Most papers need no OCR, and the runtime is slow to load.
    import onnxruntime

    # The rapidocr package itself takes a second to import, more than a whole paper takes to extract.
    models = Path(str(distribution("rapidocr").locate_file("rapidocr/models")))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    session = onnxruntime.InferenceSession(max(models.glob("*_rec_*.onnx")), options, ["CPUExecutionProvider"])
    return session, ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
