"""Layouts from OmniDocBench's annotations."""

import re
from pathlib import Path
from typing import Annotated

import msgspec
from pylatexenc.latex2text import LatexNodes2Text

from benchmark.zerosense.layouts.layout import NO_TEXT, Block, Layout, Origin, PageError, on_page
from papers.extraction.geometry import Rect
from papers.intake.bitmaps import open_image

INLINE_FORMULA = re.compile(r"\$ ([^$]*) \$|\$([^$\s][^$]*[\\^_][^$]*|\\[^$]+)\$")
"""Spaced as the data set writes them, or with LaTeX inside: two prices in one sentence are no formula."""
WRITTEN_TAB = re.compile(r"\\t|(?<![A-Za-z0-9])/t(?![A-Za-z])")
"""The data set spells an indent out, with either slash."""
Coordinate = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]


class Region(msgspec.Struct):
    category_type: str
    poly: Annotated[list[Coordinate], msgspec.Meta(min_length=8)]
    order: float | None = None
    ignore: bool = False
    text: str | None = None


class PageInfo(msgspec.Struct):
    image_path: str


class AnnotatedPage(msgspec.Struct):
    page_info: PageInfo
    layout_dets: list[Region]


def annotated_page(name: str, page: AnnotatedPage, image: Path) -> Layout:
    # The annotations have width and height swapped on many pages.
    width, height = open_image(image).size
    placed = [(region, on_page(_bounds(region), width, height)) for region in page.layout_dets]
    ordered = [pair for pair in placed if pair[0].order is not None]
    # Headers, footers and page numbers have no order.
    unordered = sorted((pair for pair in placed if pair[0].order is None), key=lambda pair: (pair[1].y0, pair[1].x0))
    above = [pair for pair in unordered if pair[1].mid_y < height / 2]
    below = [pair for pair in unordered if pair[1].mid_y >= height / 2]
    blocks = [
        Block(box, text)
        for region, box in [*above, *sorted(ordered, key=lambda pair: pair[0].order or 0), *below]
        if not region.ignore and region.category_type != "abandon" and (text := _plain(region.text or ""))
    ]
    if not blocks:
        raise PageError(NO_TEXT)
    lettered = [box for region, box in placed if region.category_type != "figure"]
    return Layout(name, width, height, blocks, Origin(image, lettered=lettered))


def _bounds(region: Region) -> Rect:
    xs, ys = region.poly[::2], region.poly[1::2]
    return Rect(min(xs), min(ys), max(xs), max(ys))


def _plain(text: str) -> str:
    return WRITTEN_TAB.sub(" ", INLINE_FORMULA.sub(_formula, text)).strip()


def _formula(match: re.Match[str]) -> str:
    try:
        written: str = LatexNodes2Text().latex_to_text(match[1] or match[2] or "")
    except (IndexError, KeyError, TypeError):  # The converter's answers to a macro that lacks its arguments.
        return ""
    return re.sub(r"[\s^_]", "", written).replace("∘", "°")
