"""The embedded pictures and vector marks on one page."""

import math
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pymupdf

from papers.extraction.geometry import Rect, hull
from papers.extraction.page import TEXT_FLAGS, text_page

IMAGE_BLOCK = 1
NEARLY_WHITE = 0.98
BACKDROP_SHARE = 0.85
"""A picture or mark that covers this much of a page is its background."""
MARKS_KEPT_APART = 2000
"""Beyond so many marks, as in a scatter plot or a mesh, each is merged with the one before if that is near."""
NEAR = 40
RULE_THICKNESS, SHORTEST_RULE = 2.5, 20


class Picture(NamedTuple):
    box: Rect
    pixels: int


@dataclass(frozen=True)
class Graphics:
    pictures: list[Rect] = field(default_factory=list)
    marks: list[Rect] = field(default_factory=list)


def is_rule(mark: Rect) -> bool:
    return mark.height < RULE_THICKNESS and mark.width > SHORTEST_RULE


def read_graphics(source: pymupdf.Page, turn: pymupdf.Matrix) -> Graphics:
    largest = BACKDROP_SHARE * Rect(*source.rect).area
    pictures = [picture.box for picture in read_pictures(source, turn)]
    return Graphics(*([box for box in boxes if box.area < largest] for boxes in (pictures, _read_marks(source, turn))))


def read_pictures(source: pymupdf.Page, turn: pymupdf.Matrix, *, clipped: bool = True) -> list[Picture]:
    frame = Rect(*(source.rect * turn))
    pictures = []
    # Of PyMuPDF's lists of images, only this one honours clipping without decoding them.
    blocks = text_page(source, turn, (TEXT_FLAGS if clipped else 0) | pymupdf.TEXT_PRESERVE_IMAGES).extractBLOCKS()
    for *corners, description, _, kind in blocks:
        if kind == IMAGE_BLOCK and (box := Rect(*corners).clipped(frame)).area:
            pictures.append(Picture(box, math.prod(map(int, re.findall(r"(?:width|height): (\d+)", description)))))
    return pictures


def _read_marks(source: pymupdf.Page, turn: pymupdf.Matrix) -> list[Rect]:
    matrix = source.rotation_matrix * turn
    clips = [(-1, Rect(*(source.rect * source.derotation_matrix)))]
    marks: list[Rect] = []

    def note(drawing: dict[str, Any]) -> None:
        while clips[-1][0] >= drawing["level"]:
            clips.pop()
        if drawing["type"] == "clip":
            clips.append((drawing["level"], Rect(*drawing["scissor"]).clipped(clips[-1][1])))
        elif _is_visible(drawing) and (box := Rect(*drawing["rect"]).grown(0.25).clipped(clips[-1][1])).area:
            if len(marks) > MARKS_KEPT_APART and marks[-1].gap(box) < NEAR:
                box = hull((marks.pop(), box))
            marks.append(box)

    source.get_cdrawings(extended=True, callback=note)
    return marks if matrix.a == 1 else [Rect(*(pymupdf.Rect(mark) * matrix)) for mark in marks]


def _is_visible(drawing: dict[str, Any]) -> bool:
    paints = (("fill", "fill_opacity"), ("color", "stroke_opacity"))
    return any(drawing.get(opacity) and min(drawing.get(colour) or (0,)) < NEARLY_WHITE for colour, opacity in paints)
