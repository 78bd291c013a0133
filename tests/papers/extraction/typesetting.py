"""A small typesetter, with which each test writes the paper that it reads."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import pymupdf
from PIL import Image

from papers.extraction.geometry import Rect, hull
from papers.extraction.paper import extract_paper
from papers.proposals import Box, FoundFigure, FoundPaper
from taxonomy.codebook import starter_codebook
from tests.papers.extraction.pictures import photo

LEFT, RIGHT, WIDE = (50, 290), (310, 550), (50, 550)
TITLE = "Sharper Pictures from Fewer Views"
FILLER = "The network is trained on pairs of images that we collect from many places and at all times of the day. "
COMPARISON = "Figure 1. Qualitative comparison on the test set."
METHODS = ["Input", "BM3D [4]", "SwinIR", "Ours", "GT"]


def grid(
    rows: int,
    columns: int,
    corner: tuple[float, float] = (100, 100),
    size: tuple[float, float] = (70, 60),
    gap: float = 3,
) -> list[list[Rect]]:
    first = Rect(0, 0, *size).moved(*corner)
    return [[first.moved(x * (size[0] + gap), y * (size[1] + gap)) for x in range(columns)] for y in range(rows)]


def cells(rows: Sequence[Sequence[Rect]]) -> list[Rect]:
    return [box for row in rows for box in row]


def under(box: Rect) -> Rect:
    return Rect(box.x0, box.y1 + 1, box.x1, box.y1 + 13)


def over(box: Rect) -> Rect:
    return under(box.flipped()).flipped()


def left_of(box: Rect) -> Rect:
    return over(box.transposed()).transposed()


def overlap(first: Box, second: Box) -> float:
    """Intersection over union."""
    one, other = Rect(*first), Rect(*second)
    shared = one.clipped(other).area
    return shared / (one.area + other.area - shared)


def assert_boxes(found: Sequence[Box], expected: Sequence[Box], least: float = 0.9) -> None:
    assert len(found) == len(expected), found
    assert [box for box in expected if not any(overlap(box, other) >= least for other in found)] == [], found


class Paper:
    """Begins with a page of title and text, and is then open at a blank second page."""

    def __init__(self, folder: Path, columns: Sequence[tuple[int, int]] = (LEFT, RIGHT), title: str = TITLE) -> None:
        self.path = folder / "paper.pdf"
        self.document = pymupdf.open()
        self.new_page()
        self.label(Rect(50, 80, 550, 100), title, size=16)
        for left, right in columns:
            self.prose(Rect(left, 400, right, 620))
        self.new_page()

    def new_page(self, width: float = 612, height: float = 792) -> None:
        self.page = self.document.new_page(width=width, height=height)

    def text(self, box: Rect, text: str, size: float = 10, align: int = pymupdf.TEXT_ALIGN_JUSTIFY) -> Self:
        assert self.page.insert_textbox(box, text, fontsize=size, fontname="tiro", align=align, lineheight=1.2) >= 0
        return self

    def prose(self, box: Rect) -> Self:
        return self.text(box, FILLER * max(int(box.width * (box.height - 24) / 5600), 1))

    def caption(self, column: tuple[float, float], top: float, text: str) -> Self:
        return self.text(Rect(column[0], top, column[1], top + 150), text, size=9)

    def label(self, box: Rect, text: str, size: float = 8) -> Self:
        """Centred in the box, and running upwards if that is upright."""
        half = pymupdf.get_text_length(text, "helv", size) / 2
        if box.height > box.width:
            self.page.insert_text((box.mid_x + size / 3, box.mid_y + half), text, fontsize=size, rotate=90)
        else:
            self.page.insert_text((box.mid_x - half, box.mid_y + size / 3), text, fontsize=size)
        return self

    def labels(self, boxes: Sequence[Rect], texts: Sequence[str]) -> Self:
        for box, text in zip(boxes, texts, strict=True):
            self.label(box, text)
        return self

    def picture(self, box: Rect, image: Image.Image | None = None) -> Self:
        file = io.BytesIO()
        (image or photo(1)).save(file, "JPEG", quality=92)
        self.page.insert_image(box, stream=file.getvalue(), keep_proportion=False)
        return self

    def examples(self, examples: Sequence[Sequence[Rect]]) -> Self:
        """A scene of its own for each list of boxes."""
        for scene, boxes in enumerate(examples):
            for method, box in enumerate(boxes):
                self.picture(box, photo(scene, method))
        return self

    def table(self, box: Rect) -> Self:
        for y in (box.y0, box.y0 + 14, box.y1):
            self.page.draw_line((box.x0, y), (box.x1, y), width=0.5)
        for row in grid(int(box.height // 14), 4, (box.x0, box.y0), (box.width / 4, 14), gap=0):
            self.labels(row, ["Name", "31.20", "0.912", "0.104"])
        return self

    def save(self) -> Path:
        self.document.save(self.path)
        return self.path

    def extract(self) -> FoundPaper:
        return extract_paper(self.save(), starter_codebook())

    def figure(self, parts: Sequence[Rect], caption: str = COMPARISON) -> FoundFigure:
        """Captions what has been drawn, and finds it again."""
        [figure] = self.caption(WIDE, hull(parts).y1 + 18, caption).extract().figures
        return figure
