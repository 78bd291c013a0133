"""Fonts: which characters they have, how wide those are, and their pixels.

Each glyph is drawn once, enlarged, and reduced at several offsets within a pixel. That spaces text as exactly as a PDF
viewer does, where hinted glyphs on whole pixels would make gaps that a reader could take for spaces.
"""

import hashlib
from functools import cached_property, lru_cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pymupdf
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from accounts.errors import RefusedError
from benchmark.zerosense.recipe import Font

FONTS = Path(__file__).parent / "fonts"
PHASES = 4
"""The offsets within a pixel, and so the enlargement."""
MEASURING_SIZE = 2048
FIRST_UNKERNED = "\u2100"


class Glyph(NamedTuple):
    """The inked pixels, from the pen's place on the baseline."""

    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    ink: NDArray[np.uint8]


class FontFile:
    def __init__(self, content: bytes) -> None:
        self.content = content
        self.at_size = lru_cache(8)(self._at_size)
        self._parsed = pymupdf.Font(fontbuffer=content)
        self.at_size(MEASURING_SIZE)

    def has(self, character: str) -> bool:
        return bool(self._parsed.has_glyph(ord(character)))

    def _at_size(self, size: float) -> ImageFont.FreeTypeFont:
        # Not Raqm, which only some machines have.
        return ImageFont.truetype(BytesIO(self.content), size, layout_engine=ImageFont.Layout.BASIC)


class Face:
    """A built-in font, with a Chinese one behind it, or a user's own font alone. Widths are in ems."""

    def __init__(self, font: Font, own: Path | None) -> None:
        self._files = [_own_font(own)] if own else [FontFile(_built_in(font)), FontFile(pymupdf.Font("cjk").buffer)]
        self._file_with = lru_cache(2**16)(self._find_file)
        self.advance = lru_cache(2**16)(self._advance)
        self.width = lru_cache(2**17)(self._width)
        self.glyph = lru_cache(2**14)(self._glyph)

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(b"".join(file.content for file in self._files)).hexdigest()

    def has(self, character: str) -> bool:
        return self._file_with(character) is not None

    def _find_file(self, character: str) -> FontFile | None:
        return next((file for file in self._files if file.has(character)), None)

    def _advance(self, character: str, following: str) -> float:
        """With the kerning of the pair. Spaces are not kerned, so that a word has one width wherever it stands."""
        if (file := self._file_with(character)) is None:
            return 0
        measure = file.at_size(MEASURING_SIZE).getlength
        if " " in (character, following) or max(character, following) >= FIRST_UNKERNED:
            return measure(character) / MEASURING_SIZE
        return (measure(character + following) - measure(following)) / MEASURING_SIZE

    def _width(self, word: str) -> float:
        return sum(map(self.advance, word, word[1:] + " "))

    def _glyph(self, character: str, size: float, phase: int) -> Glyph:
        font = (self._file_with(character) or self._files[0]).at_size(PHASES * size)
        left, top, right, bottom = map(int, font.getbbox(character, anchor="ls"))
        column, row = (left + phase) // PHASES, top // PHASES
        extent = ((right + phase) // PHASES + 1 - column) * PHASES, (bottom // PHASES + 1 - row) * PHASES
        large = Image.new("L", extent)
        ImageDraw.Draw(large).text((phase - column * PHASES, -row * PHASES), character, 255, font, "ls")
        ink = np.asarray(large.reduce(PHASES))
        rows, columns = np.nonzero(ink)
        return Glyph(rows + row, columns + column, ink[rows, columns])


@lru_cache(2)
def face_of(font: Font, own: Path | None) -> Face:
    return Face(font, own)


def _built_in(font: Font) -> bytes:
    if font == Font.MONO:
        return bytes(pymupdf.Font("cour").buffer)
    return (FONTS / f"Liberation{font.title()}-Regular.ttf").read_bytes()


def _own_font(path: Path) -> FontFile:
    try:
        return FontFile(path.read_bytes())
    except (OSError, pymupdf.mupdf.FzErrorBase):
        raise RefusedError("The font file cannot be read. Use a TrueType or OpenType font.") from None
