"""OCR engines, which read a page without a model connection."""

import io
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from accounts.errors import RefusedError
from benchmark.providers.calls import Answer, Ending
from benchmark.zerosense.layouts.merging import Piece, paragraphs_of
from benchmark.zerosense.readers import Engine
from papers.extraction.geometry import Rect

SECONDS_PER_PAGE = 240
TESSERACT_EM, LARGEST_SIDE = 22, 4096
"""Its page segmentation takes small type for noise, and then returns nothing. RapidOCR enlarges by itself."""
SAUVOLA = ("-c", "thresholding_method=2")
"""With one threshold for the page, long blurred words run together and pass for pictures, which feigns a prior."""


class Shown(NamedTuple):
    """What an engine is told of a page."""

    png: bytes
    em: float
    is_chinese: bool


def read_pages(engine: Engine, pages: list[Shown], threads: int) -> list[Answer]:
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(partial(_read, engine), pages))


def version_of(engine: Engine) -> str:
    if engine == Engine.RAPIDOCR:
        return f"rapidocr {version('rapidocr')}"
    return f"{_tesseract('--version').splitlines()[0]}, enlarging to {TESSERACT_EM} px per em, Sauvola thresholds"


def find_words(image: Image.Image) -> list[Piece]:
    found = _rapidocr()(_bgr(image), return_word_box=True)
    lines = found.word_results if getattr(found, "txts", None) else ()
    return [Piece(_bounds(box), text) for line in lines for text, _, box in line]


def _read(engine: Engine, page: Shown) -> Answer:
    image = Image.open(io.BytesIO(page.png))
    if engine == Engine.RAPIDOCR:
        return Answer(_read_with_rapidocr(image))
    side = max(min(round(image.width * TESSERACT_EM / page.em), LARGEST_SIDE), image.width)
    image.resize((side, side), Image.Resampling.LANCZOS).save(enlarged := io.BytesIO(), "PNG", compress_level=1)
    language = "chi_sim" if page.is_chinese else "eng"
    try:
        return Answer(_tesseract("stdin", "stdout", *SAUVOLA, "-l", language, png=enlarged.getvalue()))
    except subprocess.SubprocessError as error:
        return Answer(str(error), Ending.ERROR)


def _read_with_rapidocr(image: Image.Image) -> str:
    """RapidOCR lists lines straight across columns, so they are put in reading order here."""
    found = _rapidocr()(_bgr(image), return_word_box=False)
    lines = list(map(Piece, map(_bounds, found.boxes), found.txts)) if getattr(found, "txts", None) else []
    return "\n\n".join(paragraph.text for paragraph in paragraphs_of(lines))


def _tesseract(*arguments: str, png: bytes = b"") -> str:
    # Its threads only contend with the other pages that are being read.
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    try:
        done = subprocess.run(
            ["tesseract", *arguments], input=png, capture_output=True, env=environment, timeout=SECONDS_PER_PAGE
        )
    except FileNotFoundError:
        raise RefusedError("Tesseract is not installed where the work runs. Install it, and try again.") from None
    if b"Failed loading language" in done.stderr:
        raise RefusedError(f"Tesseract lacks its “{arguments[-1]}” language data. Install that, and try again.")
    done.check_returncode()
    return done.stdout.decode()


def _bgr(image: Image.Image) -> Any:
    return np.ascontiguousarray(np.asarray(image.convert("RGB"))[:, :, ::-1])


def _bounds(corners: Any) -> Rect:
    return Rect(*map(float, (*np.min(corners, axis=0), *np.max(corners, axis=0))))


@cache
def _rapidocr() -> Any:
    """The whole pipeline: `papers` uses only the recognition model, on strips that it has found itself."""
    from rapidocr import RapidOCR  # It takes a second to import.

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
    )
