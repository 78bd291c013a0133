"""How a paper sets its body text, measured from its own pages."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from papers.extraction.captions import starts_caption
from papers.extraction.page import Line, Page

SIZE_TOLERANCE = 0.06
USUAL_SIZE = 10.0
USUAL_PITCH = 1.2
"""From one baseline to the next, in ems."""
PROSE_LINE_LETTERS = 35
FEWEST_SAMPLE_PAGES = 6
RUNNING_MARGIN = 0.16
"""Running heads and page numbers lie within this share of the page's height from its top or foot."""
RUNNING_SHARE = 0.3
COLUMN_SHARE = 0.065
"""Of the lines of prose, the least that start at the edge of a column."""

Value = TypeVar("Value")


@dataclass(frozen=True)
class Typography:
    size: float
    font: str
    pitch: float
    column_width: float
    column_starts: frozenset[int]
    running: frozenset[tuple[str, int]]

    def is_body_size(self, size: float) -> bool:
        return abs(size - self.size) <= SIZE_TOLERANCE * self.size

    def is_running(self, line: Line, page: Page) -> bool:
        return _in_margin(line, page) and _running_key(line) in self.running

    def starts_column(self, line: Line) -> bool:
        """At the left edge of a column, or indented from it."""
        return any(-2 < line.box.x0 - start < 2.5 * self.size for start in self.column_starts)

    def fills_column(self, line: Line) -> bool:
        return abs(line.box.width - self.column_width) < 2 * self.size and self.starts_column(line)


def measure_typography(pages: list[Page]) -> Typography:
    # The first pages decide, as references and appendices are often set smaller and can outweigh the body.
    sample = pages[: max(FEWEST_SAMPLE_PAGES, len(pages) // 2)]
    sizes = Counter(
        round(line.size, 1) for page in sample for line in page.lines if len(line.text) > PROSE_LINE_LETTERS
    )
    size = _commonest(sizes, USUAL_SIZE)
    widths: Counter[int] = Counter()
    starts: Counter[int] = Counter()
    pitches: Counter[float] = Counter()
    fonts: Counter[str] = Counter()
    for page in pages:
        for line, following in pairwise(page.lines):
            step = following.baseline - line.baseline
            if len(line.text) > PROSE_LINE_LETTERS and abs(line.size - size) < 0.5 and size <= step < 3 * size:
                widths[round(line.box.width / 4) * 4] += 1
                starts[round(line.box.x0)] += 1
                fonts[line.font] += 1
                pitches[round(step, 1)] += 1
    return Typography(
        size,
        font=_commonest(fonts, ""),
        pitch=_commonest(pitches, USUAL_PITCH * size),
        column_width=_commonest(widths, round(pages[0].box.width)),
        column_starts=frozenset(start for start, count in starts.items() if count > COLUMN_SHARE * starts.total()),
        running=_running_lines(pages),
    )


def _commonest(counts: Counter[Value], default: Value) -> Value:
    return max(counts, key=counts.__getitem__, default=default)


def _in_margin(line: Line, page: Page) -> bool:
    return not RUNNING_MARGIN < line.baseline / page.box.height < 1 - RUNNING_MARGIN


def _running_key(line: Line) -> tuple[str, int]:
    return re.sub(r"[\d\s]+", "", line.text), round(line.baseline / 3)


def _running_lines(pages: list[Page]) -> frozenset[tuple[str, int]]:
    """Heads, feet and page numbers: the same words at the same height, outermost on many pages."""
    seen: Counter[tuple[str, int]] = Counter()
    for page in pages:
        outer = [line for line in page.lines if _in_margin(line, page) and not starts_caption(line.text)]
        top = min((line.baseline for line in outer), default=0)
        seen.update({_running_key(line) for line in outer if line.baseline < top + 3 or line.baseline > page.box.mid_y})
    return frozenset(key for key, count in seen.items() if count >= max(3, RUNNING_SHARE * len(pages)))
