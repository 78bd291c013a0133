"""Lines gathered into paragraphs, each known as prose, a caption or something else."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise

from papers.extraction.geometry import Rect, hull
from papers.extraction.page import Line, Page

FIGURE_NUMBER = r"(?:[A-Z]{1,2}[.-]?)?\d{1,3}(?:[.-]\d{1,2}(?!\d))?"
_AFTER_NUMBER = r"(?:\s*[:|–—]|\s*\.(?!\d)|\s*$|\s+-\s|\s+(?=[A-Z]|\d[A-Z]|\(?a\)?\s[A-Z]))"
FIGURE_CAPTION = re.compile(
    r"(?:(?:Supplementa(?:ry|l)|Suppl?\.|Extended Data|Appendix)\s+)?(?i:fig(?:ure)?)\s?\.?\s*"
    rf"(?P<number>{FIGURE_NUMBER}|[IVX]+(?=[.:])|[A-Z](?=[.:])){_AFTER_NUMBER}"
)
TABLE_CAPTION = re.compile(rf"(?i:table|tab\.|algorithm|listing)\s*(?:{FIGURE_NUMBER}|[IVXL]+|[A-Z]){_AFTER_NUMBER}")
SUB_CAPTION = re.compile(r"\(?[a-z]\)")
HEADING_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z]|[IVX]+)(?:\.\d{1,2})*\.?\s+(?:[A-Z]|\d[A-Z])")
SENTENCE_END = re.compile(r"[.!?:][)\]”\"’]?$")
SIZE_TOLERANCE = 0.06
USUAL_PITCH = 1.2
"""From one baseline to the next, in ems."""
PROSE_LINE_LETTERS = 35
RUNNING_MARGIN = 0.14
"""Running heads and page numbers lie within this share of the page's height from its top or foot."""


class Kind(Enum):
    PROSE = auto()
    HEADING = auto()
    FIGURE_CAPTION = auto()
    TABLE_CAPTION = auto()
    OTHER = auto()


@dataclass
class Paragraph:
    page: int
    lines: list[Line]
    kind: Kind = Kind.OTHER

    @cached_property
    def box(self) -> Rect:
        return hull(line.box for line in self.lines)

    @property
    def size(self) -> float:
        return max(self.lines, key=lambda line: len(line.text)).size

    @property
    def text(self) -> str:
        """The lines as printed, hyphens and all."""
        return " ".join(line.text for line in self.lines)


@dataclass(frozen=True)
class Typography:
    """How a paper sets its body text."""

    size: float
    pitch: float
    column_width: float
    running: frozenset[tuple[str, int]]

    def is_body_size(self, size: float) -> bool:
        return abs(size - self.size) <= SIZE_TOLERANCE * self.size

    def is_running(self, line: Line) -> bool:
        return _running_key(line) in self.running


def measure_typography(pages: list[Page]) -> Typography:
    sizes: Counter[float] = Counter()
    widths: Counter[int] = Counter()
    pitches: Counter[float] = Counter()
    # The first pages decide, as references and appendices are often set smaller and can outweigh the body.
    for page in pages[: max(6, len(pages) // 2)]:
        for line in page.lines:
            sizes[round(line.size, 1)] += len(line.text) if len(line.text) > PROSE_LINE_LETTERS else 0
    size = max(sizes, key=sizes.__getitem__, default=10.0) or 10.0
    for page in pages:
        for line, following in pairwise(page.lines):
            step = following.baseline - line.baseline
            if len(line.text) > PROSE_LINE_LETTERS and abs(line.size - size) < 0.5 and size <= step < 3 * size:
                widths[round(line.box.width / 4) * 4] += 1
                pitches[round(step, 1)] += 1
    pitch = max(pitches, key=pitches.__getitem__, default=USUAL_PITCH * size)
    width = max(widths, key=widths.__getitem__, default=pages[0].box.width * 0.7)
    return Typography(size, pitch, width, _running_lines(pages))


def find_paragraphs(page: Page, typography: Typography) -> list[Paragraph]:
    """In the order in which the page is written, which typesetters make the reading order."""
    runs: list[list[Line]] = []
    for line in page.lines:
        if typography.is_running(line):
            continue
        if runs and _continues(runs[-1], line, typography):
            runs[-1].append(line)
        else:
            runs.append([line])
    paragraphs = [Paragraph(page.number, lines) for lines in runs]
    for paragraph in paragraphs:
        paragraph.kind = _kind(paragraph, page, typography)
    return paragraphs


def _running_key(line: Line) -> tuple[str, int]:
    return re.sub(r"[\d\s]+", "", line.text), round(line.baseline / 3)


def _running_lines(pages: list[Page]) -> frozenset[tuple[str, int]]:
    """Heads, feet and page numbers: the same words at the same height on many pages."""
    seen: Counter[tuple[str, int]] = Counter()
    for page in pages:
        margin = RUNNING_MARGIN * page.box.height
        outer = [line for line in page.lines if not margin < line.baseline < page.box.height - margin]
        seen.update({_running_key(line) for line in outer if not FIGURE_CAPTION.match(line.text)})
    return frozenset(key for key, count in seen.items() if count >= max(3, 0.3 * len(pages)))


def _is_caption(line: Line) -> bool:
    return bool(FIGURE_CAPTION.match(line.text) or TABLE_CAPTION.match(line.text))


def _continues(run: list[Line], line: Line, typography: Typography) -> bool:
    last = run[-1]
    step = line.baseline - last.baseline
    size = max(last.size, line.size)
    if not (last.level and line.level):
        return False
    if len(run) == 1 and FIGURE_CAPTION.fullmatch(last.text) and abs(step) < 0.3 * size:
        return 0 < line.box.x0 - last.box.x1 < 5 * size
    extent = hull(member.box for member in run)
    if step < 0.5 * size or extent.overlap_x(line.box) <= 0:
        return False
    in_caption = _is_caption(run[0])
    if not _same_size(run, line) or step > _longest_step(run, size, typography):
        return False
    ended = bool(SENTENCE_END.search(last.text))
    short = last.box.x1 < max(extent.x1, line.box.x1) - 2 * size
    if _is_caption(line):
        # A sentence that ends "... shown in / Figure 3." fills its line and runs on.
        return not ended and not short and len(last.text) > PROSE_LINE_LETTERS * 0.7 and line.box.x0 < last.box.x0 + 2
    if in_caption:
        return not (ended and short and len(run) == 1 and step > (USUAL_PITCH + 0.08) * size)
    indented = 0.6 * size < line.box.x0 - last.box.x0 < 4 * size
    return not (ended and (short or indented)) and not (last.bold and not line.bold and short)


def _same_size(run: list[Line], line: Line) -> bool:
    # A line that is mostly small capitals or subscripts measures smaller than its paragraph.
    return any(abs(member.size - line.size) <= SIZE_TOLERANCE * line.size for member in (run[0], run[-1])) or (
        _is_caption(run[0]) and not SENTENCE_END.search(run[-1].text) and line.size < 1.3 * run[0].size
    )


def _longest_step(run: list[Line], size: float, typography: Typography) -> float:
    unfinished = not SENTENCE_END.search(run[-1].text)
    if len(run) > 1 and not unfinished:
        return (
            max(b.baseline - a.baseline for a, b in pairwise(run[-3:])) + 0.2 * size
            if run[-1].baseline > run[0].baseline
            else 1.5 * size
        )
    return max(typography.pitch, USUAL_PITCH * size) + (0.35 if unfinished else 0.15) * size


def _kind(paragraph: Paragraph, page: Page, typography: Typography) -> Kind:
    first = paragraph.lines[0]
    if not first.level:
        return Kind.OTHER
    if FIGURE_CAPTION.match(first.text):
        return Kind.FIGURE_CAPTION
    if TABLE_CAPTION.match(first.text):
        return Kind.TABLE_CAPTION
    if paragraph.size < 0.78 * typography.size or SUB_CAPTION.match(first.text):
        return Kind.OTHER
    if any(
        paragraph.box.share_in(picture.box) > 0.5
        for picture in page.pictures
        if picture.box.share_in(page.box) < 2 and picture.box.area < 0.8 * page.box.area
    ):
        return Kind.OTHER
    if HEADING_NUMBER.match(first.text) and len(paragraph.lines) < 3 and (first.bold or first.text.isupper()):
        return Kind.HEADING if paragraph.size > 0.95 * typography.size or first.text.isupper() else Kind.OTHER
    return Kind.PROSE if _reads_as_prose(paragraph, typography) else Kind.OTHER


def _reads_as_prose(paragraph: Paragraph, typography: Typography) -> bool:
    words = paragraph.text.split()
    if sum(word[:2].isalpha() and word.islower() for word in words) < 0.3 * len(words):
        return False
    full_lines = sum(abs(line.box.width - typography.column_width) < 2 * typography.size for line in paragraph.lines)
    if typography.is_body_size(paragraph.size):
        beside_a_figure = len(paragraph.lines) >= 4 and len(words) >= 4 * len(paragraph.lines)
        ragged = len(words) > 10 and paragraph.box.width > 0.8 * typography.column_width
        return (full_lines >= 1 and len(words) > 5) or beside_a_figure or ragged
    return full_lines >= 2 or (len(paragraph.lines) >= 6 and len(words) >= 7 * len(paragraph.lines))
