"""The lines of text on one page."""

import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import pymupdf

from papers.extraction.captions import FIGURE_CAPTION
from papers.extraction.geometry import Rect, hull

TEXT_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_CLIP
ASCENT, DESCENT = 0.75, 0.22
"""In ems. The metrics in embedded fonts are often wild, so lines are measured from their baseline."""
STRAIGHT = 0.99
"""The cosine within which a line counts as level."""
WIDEST_SPACE = 1.3
"""In ems: a justified line is never looser, so a wider gap parts two columns or two labels."""
FEWEST_LINE_NUMBERS = 5
CAPTION_VOTE = 300
"""In letters. A landscape figure may have little text but its caption, against the upright running head."""
UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ud800-\udfff\ufffd-\uffff]")
BOLD_FONT = re.compile(r"bold|medi|bx|black|demi", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    box: Rect
    size: float
    baseline: float
    font: str
    bold: bool
    level: bool
    """False for text that is rotated."""


@dataclass(frozen=True, slots=True)
class Page:
    """Boxes are in the frame in which the text is upright. That is the page as displayed, unless it is set sideways."""

    number: int
    box: Rect
    turn: pymupdf.Matrix
    """From the page as displayed to the upright frame."""
    lines: list[Line]

    def displayed(self, box: Rect) -> Rect:
        return box if self.turn.a == 1 else Rect(*(pymupdf.Rect(box) * ~self.turn))

    def upright(self, box: Rect) -> Rect:
        return Rect(*(pymupdf.Rect(box) * self.turn))


def read_page(source: pymupdf.Page) -> Page:
    turn = pymupdf.Matrix(1, 1)
    raw_lines = text_lines(source, turn)
    if angle := _sideways_angle(raw_lines):
        turn = pymupdf.Matrix(-angle)
        corner = (source.rect * turn).top_left
        turn *= pymupdf.Matrix(1, 0, 0, 1, -corner.x, -corner.y)
        raw_lines = text_lines(source, turn)
    lines = _join_fragments(_without_line_numbers([line for raw in raw_lines if (line := _line(raw))]))
    return Page(source.number + 1, Rect(*(source.rect * turn)), turn, lines)


def text_lines(source: pymupdf.Page, turn: pymupdf.Matrix, characters_in: Rect | None = None) -> list[dict[str, Any]]:
    """MuPDF's lines: those of the whole page span by span, or those in one box character by character."""
    content_page = text_page(source, turn, TEXT_FLAGS, characters_in)
    content = content_page.extractRAWDICT() if characters_in else content_page.extractDICT()
    return [line for block in content["blocks"] for line in block.get("lines", ())]


def printable(text: str) -> str:
    return " ".join(UNPRINTABLE.sub("", text).split())


def _is_bold(span: dict[str, Any]) -> bool:
    return bool(span["flags"] & pymupdf.TEXT_FONT_BOLD or BOLD_FONT.search(span["font"]))


def text_page(source: pymupdf.Page, turn: pymupdf.Matrix, flags: int, clip: Rect | None = None) -> pymupdf.TextPage:
    # PyMuPDF reports a rotated page as if it were not, so the rotation is put back.
    matrix = source.rotation_matrix * turn
    found: pymupdf.TextPage = source.get_textpage(clip=clip or source.rect * turn, flags=flags, matrix=matrix)
    return found


def _sideways_angle(raw_lines: list[dict[str, Any]]) -> int:
    """The direction of a landscape figure's caption, or of most of the text, in degrees."""
    letters: Counter[int] = Counter()
    for raw in raw_lines:
        text = "".join(span["text"] for span in raw["spans"])
        angle = round(math.degrees(math.atan2(raw["dir"][1], raw["dir"][0])) / 90) * 90
        letters[angle] += len(text) + CAPTION_VOTE * bool(FIGURE_CAPTION.match(text))
    return max(letters, key=letters.__getitem__, default=0)


def _line(raw: dict[str, Any]) -> Line | None:
    spans = [span for span in raw["spans"] if span["alpha"]] or raw["spans"]
    text = printable("".join(span["text"] for span in spans))
    if not text:
        return None
    main = max(spans, key=lambda span: len(span["text"].strip()))
    size, baseline = main["size"], main["origin"][1]
    level = raw["dir"][0] > STRAIGHT
    box = Rect(*raw["bbox"])
    if level:
        box = Rect(box.x0, baseline - ASCENT * size, box.x1, baseline + DESCENT * size)
    return Line(text, box, size, baseline, main["font"], all(map(_is_bold, spans)), level)


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    """Those in the margins of a submission, which would come between the lines of every paragraph."""
    words = [line.box for line in lines if line.level and not line.text.isdigit()]
    if not words:
        return lines
    text = hull(words)
    kept = [line for line in lines if not (line.text.isdigit() and line.box.overlap_x(text) < 0)]
    return kept if len(lines) - len(kept) >= FEWEST_LINE_NUMBERS else lines


def _join_fragments(fragments: list[Line]) -> list[Line]:
    """MuPDF breaks a line at a wide space and round inline mathematics."""
    runs: list[list[Line]] = []
    for fragment in fragments:
        if runs and _carries_on(runs[-1], fragment):
            runs[-1].append(fragment)
        else:
            runs.append([fragment])
    return [run[0] if len(run) == 1 else _whole_line(run) for run in runs]


def _carries_on(run: list[Line], fragment: Line) -> bool:
    first = run[0]
    size = max(first.size, fragment.size)
    gap = fragment.box.x0 - max(line.box.x1 for line in run)
    same_height = abs(fragment.baseline - first.baseline) < 0.9 * size
    return first.level and fragment.level and same_height and -3 * size < gap < WIDEST_SPACE * size


def _whole_line(run: list[Line]) -> Line:
    main = max(run, key=lambda line: len(line.text))
    extent = hull(line.box for line in run)
    box = Rect(extent.x0, main.box.y0, extent.x1, main.box.y1)
    return replace(main, text=" ".join(line.text for line in run), box=box)
