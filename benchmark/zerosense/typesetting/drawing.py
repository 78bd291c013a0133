"""Lines of text as pixels."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from benchmark.zerosense.typesetting.faces import PHASES, Face
from benchmark.zerosense.typesetting.fitting import Frame
from papers.extraction.geometry import Rect
from papers.extraction.render import Pixels, pixel_window
from papers.png import grey_png_of, png_of

DARK = 110

Setting = list[tuple[Frame, list[str]]]
"""The lines of each frame."""


def draw(setting: Setting, face: Face, side: int, background: Pixels | None) -> Image.Image:
    """Grey without a background. On one, text is black, or white where the ground is dark."""
    ink = ink_of(setting, face, side)
    if background is None:
        return Image.fromarray(~ink)
    colour = np.zeros_like(background)
    for frame, lines in setting:
        window = pixel_window(frame.box.grown(1), Rect(0, 0, side, side), 1)
        if lines and background[window].mean() < DARK:
            colour[window] = 255
    return Image.composite(Image.fromarray(colour), Image.fromarray(background), Image.fromarray(ink))


def ink_of(setting: Setting, face: Face, side: int) -> NDArray[np.uint8]:
    by_size: defaultdict[float, list[tuple[str, float, int]]] = defaultdict(list)
    for frame, lines in setting:
        by_size[frame.size] += [
            (line, frame.box.x0, round(frame.box.y0 + frame.ascent + row * frame.pitch))
            for row, line in enumerate(lines)
        ]
    # Glyphs may reach past the page's edge, and must not come round on its other side.
    border = 3 * round(max(by_size, default=1))
    ink = np.zeros((side + 2 * border, side + 2 * border), np.uint8)
    for size, lines_of_size in by_size.items():
        if lines_of_size:
            _stamp(ink, [(line, x + border, y + border) for line, x, y in lines_of_size], face, size)
    return ink[border:-border, border:-border]


def png_at(page: Image.Image, side: int) -> bytes:
    scaled = page.resize((side, side), Image.Resampling.LANCZOS)
    return grey_png_of(scaled) if scaled.mode == "L" else png_of(scaled)


def _stamp(ink: NDArray[np.uint8], lines: list[tuple[str, float, int]], face: Face, size: float) -> None:
    """Each glyph goes to all its places at once, which is several times quicker than a letter at a time."""
    texts, lefts, baselines = zip(*lines, strict=True)
    text, lengths = " ".join(texts) + " ", [len(line) + 1 for line in texts]
    advances = np.fromiter(map(face.advance, text, text[1:] + " "), float, len(text))
    pens = np.cumsum(advances) - advances
    pens -= np.repeat(pens[np.cumsum(lengths) - lengths], lengths)
    columns, phases = np.divmod(np.rint(PHASES * (np.repeat(lefts, lengths) + size * pens)).astype(int), PHASES)
    stride, flat = ink.shape[1], ink.reshape(-1)
    places = np.repeat(baselines, lengths) * stride + columns
    keys = np.frombuffer(text.encode("utf-32-le"), "<u4") * PHASES + phases
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    grouped = places[order, None]
    for key, (start, end) in zip(distinct.tolist(), pairwise([*starts.tolist(), len(text)]), strict=True):
        glyph = face.glyph(chr(key // PHASES), size, key % PHASES)
        pixels = grouped[start:end] + (glyph.rows * stride + glyph.columns)
        flat[pixels] = np.maximum(flat.take(pixels), glyph.ink)
