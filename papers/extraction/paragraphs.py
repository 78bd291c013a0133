"""Lines gathered into paragraphs, each known as prose, a heading, a caption or something else."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from papers.extraction.captions import FIGURE_CAPTION, TABLE_CAPTION, starts_caption
from papers.extraction.geometry import Rect, hull
from papers.extraction.graphics import Graphics
from papers.extraction.page import Line, Page
from papers.extraction.typography import SIZE_TOLERANCE, USUAL_PITCH, Typography

SUB_CAPTION = re.compile(r"\(?[a-z]\)")
HEADING_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z]|[IVX]+)(?:\.\d{1,2})*\.?\s+(?:[A-Z]|\d[A-Z])")
UNNUMBERED_HEADING = re.compile(r"abstract|references|appendix|acknowledge?ments?|supplementary materials?", re.I)
BYLINE = re.compile(r"@|https?:|www\.|\.github\.|universit|institut|laborator|^(?:index terms|keywords)", re.IGNORECASE)
SENTENCE_END = re.compile(r"[.!?:][)\]”\"’]?$")
RUNS_ON = re.compile(r"(?:\b[a-z]+|[,(]|e\.g\.|cf\.)$")
SMALLEST_PROSE = 0.78
"""As a share of the body size."""
LOWER_CASE_SHARE = 0.3


class Kind(Enum):
    PROSE = auto()
    HEADING = auto()
    """Also the lines that name authors and their addresses."""
    FIGURE_CAPTION = auto()
    TABLE_CAPTION = auto()
    OTHER = auto()


@dataclass
class Paragraph:
    page: int
    lines: list[Line]
    box: Rect
    kind: Kind = Kind.OTHER

    @property
    def size(self) -> float:
        return max(self.lines, key=lambda line: len(line.text)).size

    @property
    def text(self) -> str:
        """The lines as printed, hyphens and all."""
        return " ".join(line.text for line in self.lines)


def find_paragraphs(page: Page, graphics: Graphics, typography: Typography) -> list[Paragraph]:
    """In the order in which the page is written, which typesetters make the reading order."""
    paragraphs: list[Paragraph] = []
    for line in page.lines:
        if typography.is_running(line, page):
            continue
        if paragraphs and _continues(paragraphs[-1], line, typography):
            paragraphs[-1].lines.append(line)
            paragraphs[-1].box = hull((paragraphs[-1].box, line.box))
        else:
            paragraphs.append(Paragraph(page.number, [line], line.box))
    grounds = [box for box in graphics.pictures + graphics.marks if box.short_side > 2 * typography.size]
    for paragraph in paragraphs:
        paragraph.kind = _kind(paragraph, grounds, typography)
    return paragraphs


def _continues(paragraph: Paragraph, line: Line, typography: Typography) -> bool:
    first, last = paragraph.lines[0], paragraph.lines[-1]
    step = line.baseline - last.baseline
    size = max(last.size, line.size)
    if not (last.level and line.level):
        return False
    in_caption = starts_caption(first.text)
    if in_caption and abs(step) < 0.3 * size:
        # A wide space after "Fig. 3.", or in a loosely justified line.
        widest = 5 if FIGURE_CAPTION.fullmatch(last.text) else 1.5
        inside = len(paragraph.lines) > 1 and line.box.x1 < paragraph.box.x1 + 1
        return (
            line.box.x0 > last.box.x1
            and (inside or line.box.x0 - last.box.x1 < widest * size)
            and not starts_caption(line.text)
        )
    if step < 0.5 * size or paragraph.box.overlap_x(line.box) <= 0:
        return False
    ended = bool(SENTENCE_END.search(last.text))
    short = last.box.x1 < max(paragraph.box.x1, line.box.x1) - 2 * size
    same_size = min(abs(member.size - line.size) for member in (first, last)) <= SIZE_TOLERANCE * line.size
    if step > _longest_step(paragraph, size, typography, ended=ended):
        return False
    if starts_caption(line.text):
        # "... as shown in / Figure 3. Our method ..." is no caption.
        flush = last.box.x0 - 2.5 * size < line.box.x0 < last.box.x0 + 2
        return (
            same_size and flush and not short and bool(RUNS_ON.search(last.text)) and not SUB_CAPTION.match(first.text)
        )
    if in_caption:
        # A line that is mostly small capitals or mathematics measures differently.
        return (same_size or not ended) and not (ended and short and step > (USUAL_PITCH + 0.08) * size)
    indented = 0.6 * size < line.box.x0 - last.box.x0 < 4 * size
    return same_size and not (ended and (short or indented)) and not (last.bold and not line.bold and short)


def _longest_step(paragraph: Paragraph, size: float, typography: Typography, *, ended: bool) -> float:
    """The furthest that the next baseline can be. A sentence that has not ended is given more room."""
    lines = paragraph.lines
    own_pitch = (lines[-1].baseline - lines[0].baseline) / max(len(lines) - 1, 1)
    pitch = own_pitch if own_pitch >= size else max(typography.pitch, USUAL_PITCH * size)
    return pitch + (0.18 if ended else 0.4) * size


def _kind(paragraph: Paragraph, grounds: list[Rect], typography: Typography) -> Kind:
    first = paragraph.lines[0]
    if not first.level:
        return Kind.OTHER
    if FIGURE_CAPTION.match(first.text):
        return Kind.FIGURE_CAPTION
    if TABLE_CAPTION.match(first.text):
        return Kind.TABLE_CAPTION
    if paragraph.size < SMALLEST_PROSE * typography.size or SUB_CAPTION.match(first.text):
        return Kind.OTHER
    if _is_heading(paragraph, typography):
        kind = Kind.HEADING
    elif _is_prose(paragraph, typography):
        kind = Kind.PROSE
    else:
        return Kind.OTHER
    # Text on a picture or in a frame belongs to a figure.
    return Kind.OTHER if any(paragraph.box.share_in(ground) > 0.9 for ground in grounds) else kind


def _is_heading(paragraph: Paragraph, typography: Typography) -> bool:
    first = paragraph.lines[0]
    if paragraph.page == 1 and BYLINE.search(paragraph.text) and not typography.fills_column(first):
        return True
    if UNNUMBERED_HEADING.fullmatch(first.text):
        return True
    stands_out = first.text.isupper() or (first.bold and paragraph.size > 0.95 * typography.size)
    return bool(HEADING_NUMBER.match(first.text)) and len(paragraph.lines) < 3 and stands_out and len(first.text) > 7


def _is_prose(paragraph: Paragraph, typography: Typography) -> bool:
    words, lines = paragraph.text.split(), paragraph.lines
    full_lines = sum(map(typography.fills_column, lines))
    lower_case = sum(word[:2].isalpha() and word.islower() for word in words)
    # A prompt or a note inside a figure is seldom set in the paper's own typeface.
    if lower_case < LOWER_CASE_SHARE * len(words) or all(line.font != typography.font for line in lines):
        return full_lines >= 2
    if typography.is_body_size(paragraph.size):
        beside_a_figure = len(lines) >= 4 and len(words) >= 4 * len(lines)
        ends_paragraph = len(words) > 4 and typography.starts_column(lines[0]) and words[-1].endswith(".")
        return (full_lines >= 1 and len(words) > 5) or beside_a_figure or ends_paragraph
    return full_lines >= 2 or (len(lines) >= 6 and len(words) >= 7 * len(lines))
