"""OCR engines, which read a page without a model connection."""

import io
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np
from PIL import Image

from accounts.errors import RefusedError
from benchmark.providers.calls import Answer, Ending
from benchmark.zerosense.layouts.merging import Piece, paragraphs_of
from benchmark.zerosense.readers import Engine
from papers.extraction.geometry import Rect

SECONDS_PER_PAGE = 240


def read_pages(engine: Engine, pages: list[tuple[bytes, bool]], threads: int) -> list[Answer]:
    """Each page is a PNG, and whether it is in Chinese."""
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(lambda page: _read(engine, *page), pages))


def version_of(engine: Engine) -> str:
    return f"rapidocr {version('rapidocr')}" if engine == Engine.RAPIDOCR else _tesseract("--version").splitlines()[0]


def find_words(image: Image.Image) -> list[Piece]:
    found = _rapidocr()(_bgr(image), return_word_box=True)
    lines = found.word_results if getattr(found, "txts", None) else ()
    return [Piece(_bounds(box), text) for line in lines for text, _, box in line]


def _read(engine: Engine, png: bytes, is_chinese: bool) -> Answer:
    if engine == Engine.RAPIDOCR:
        return Answer(_read_with_rapidocr(png))
    try:
        return Answer(_tesseract("stdin", "stdout", "-l", "chi_sim" if is_chinese else "eng", png=png))
    except subprocess.SubprocessError as error:
        return Answer(str(error), Ending.ERROR)


def _read_with_rapidocr(png: bytes) -> str:
    """RapidOCR lists lines straight across columns, so they are put in reading order here."""
    found = _rapidocr()(_bgr(Image.open(io.BytesIO(png))), return_word_box=False)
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
