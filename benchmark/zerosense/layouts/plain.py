"""Pages for text that has no layout: a user's own, or the built-in prose."""

import math
import random
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count, cycle, islice
from pathlib import Path

from benchmark.zerosense.decoding import any_text
from benchmark.zerosense.layouts.layout import NO_TEXT, Block, Layout, PageError
from benchmark.zerosense.recipe import Language, PageStyle, Recipe
from benchmark.zerosense.typesetting.faces import Face, face_of
from benchmark.zerosense.typesetting.wrapping import join, units_of, wrap
from papers.extraction.geometry import Rect

PROSE = Path(__file__).parents[1] / "text" / "prose"
PARAGRAPH_GAP = 0.5
"""In lines."""


def built_in_pages(recipe: Recipe, font: Path | None, numbers: range) -> list[Layout]:
    """Each page has the built-in paragraphs in an order of its own."""
    face, prose = face_of(recipe.font, font), _prose(recipe.language)
    pages = []
    for number in numbers:
        paragraphs = cycle(random.Random(f"{recipe.seed} prose {number}").sample(prose, len(prose)))
        pages.append(_layout(f"Built-in page {number}", next(_flow(paragraphs, recipe.style, face)), recipe.style))
    return pages


def text_pages(name: str, path: Path, recipe: Recipe, font: Path | None) -> list[Layout]:
    """Blank lines part the paragraphs; in a text with none, each line is one."""
    lines = [line.strip() for line in any_text(path.read_bytes()).strip().splitlines()]
    paragraphs = "\n".join(lines).split("\n\n") if "" in lines else lines
    pages = islice(_flow(paragraphs, recipe.style, face_of(recipe.font, font)), recipe.pages)
    layouts = [_layout(f"{name}, page {n}", blocks, recipe.style) for n, blocks in zip(count(1), pages)]
    if not layouts:
        raise PageError(NO_TEXT)
    return layouts


def _flow(paragraphs: Iterable[str], style: PageStyle, face: Face) -> Iterator[list[Block]]:
    margin, size, pitch = map(style.pixels, (style.margin, style.font_size, style.line_height))
    right, bottom = style.pixels(style.width) - margin, style.pixels(style.height) - margin
    blocks: list[Block] = []
    top = margin
    for paragraph in paragraphs:
        units = units_of(" ".join(paragraph.split()))
        lines = wrap(units, face, (right - margin) / size)
        if sum(map(len, lines)) < len(units):
            raise PageError("A word is wider than a line. Choose a smaller font or a wider page.")
        start = 0
        while start < len(lines):
            room = math.floor((bottom - top) / pitch + 1e-6)
            if room < 1:
                yield blocks
                blocks, top, room = [], margin, max(math.floor((bottom - margin) / pitch + 1e-6), 1)
            part = lines[start : start + room]
            box = Rect(margin, top, right, top + len(part) * pitch)
            blocks.append(Block(box, join(unit for line in part for unit in line), size, pitch))
            top, start = box.y1 + PARAGRAPH_GAP * pitch, start + room
    if blocks:
        yield blocks


def _layout(name: str, blocks: list[Block], style: PageStyle) -> Layout:
    return Layout(name, style.pixels(style.width), style.pixels(style.height), blocks)


@cache
def _prose(language: Language) -> list[str]:
    return (PROSE / f"{language}.txt").read_text("utf-8").splitlines()
