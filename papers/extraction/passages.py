"""The text of a paper as whole paragraphs, each of which remembers where its lines are."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from papers.extraction.geometry import Rect, hull
from papers.extraction.page import Page
from papers.extraction.paragraphs import SENTENCE_END, Kind, Paragraph

SOFT_HYPHEN = "\xad"
WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
BROKEN_WORD = re.compile(rf"(\w+)[-‐{SOFT_HYPHEN}]$")
SHORTEST_COMPOUND_PART = 3


@dataclass(frozen=True, slots=True)
class PlacedLine:
    start: int
    page: int
    box: Rect
    """On the page as displayed."""


@dataclass(frozen=True)
class Passage:
    text: str
    kind: Kind
    lines: list[PlacedLine]

    def place(self, start: int = 0, end: int | None = None) -> tuple[int, Rect]:
        """The page and box of a span of the text, as far as the end of the column in which it starts."""
        first = max(index for index, line in enumerate(self.lines) if line.start <= start)
        page, boxes = self.lines[first].page, [self.lines[first].box]
        for line in self.lines[first + 1 :]:
            if (end is not None and line.start >= end) or line.page != page:
                break
            if line.box.gap(boxes[-1]) > 2 * line.box.short_side:
                break
            boxes.append(line.box)
        return page, hull(boxes)


class Vocabulary:
    """The paper's own words, which tell a hyphen that broke a word from one that belongs to it."""

    def __init__(self, pages: Iterable[Page]) -> None:
        self.counts: Counter[str] = Counter()
        for page in pages:
            text = "\n".join(line.text for line in page.lines).lower()
            self.counts.update(WORD.findall(re.sub(r"-\n\w+", "\n", re.sub(r"\b\w+-\n", "-\n", text))))

    def extend(self, text: str, line: str) -> str:
        """The text so far, ready for the line to be appended."""
        broken = BROKEN_WORD.search(text[-40:])
        if not broken:
            return text + " " if text else ""
        rest = WORD.match(line)
        if text.endswith(SOFT_HYPHEN) or (rest and self._is_one_word(broken[1], rest[0])):
            return text[:-1]
        return text

    def join(self, lines: Iterable[str]) -> str:
        text = ""
        for line in lines:
            text = self.extend(text, line) + line
        return text.replace(SOFT_HYPHEN, "")

    def _is_one_word(self, head: str, tail: str) -> bool:
        if self.counts[f"{head}-{tail}".lower()] and "-" in tail:
            return False
        tail = tail.partition("-")[0]
        whole, compound = self.counts[(head + tail).lower()], self.counts[f"{head}-{tail}".lower()]
        if whole or compound:
            return whole >= compound
        if not head.isalpha() or tail[0].isupper() != head.isupper():
            return False
        return not all(len(part) > SHORTEST_COMPOUND_PART and self.counts[part.lower()] for part in (head, tail))


def build_passages(paragraphs: list[Paragraph], pages: list[Page], vocabulary: Vocabulary) -> list[Passage]:
    """Joins each paragraph that a column, a page or a float has interrupted."""
    groups: list[list[Paragraph]] = []
    open_prose: list[Paragraph] = []
    for paragraph in paragraphs:
        if open_prose and _resumes(open_prose[-1], paragraph):
            open_prose.append(paragraph)
            continue
        groups.append([paragraph])
        footnote = bool(open_prose) and paragraph.size < 0.93 * open_prose[-1].size
        if paragraph.kind is Kind.PROSE and not (footnote and paragraph.page == open_prose[-1].page):
            open_prose = groups[-1]
        elif paragraph.kind is Kind.HEADING:
            open_prose = []
    return [_passage(group, pages, vocabulary) for group in groups]


def _resumes(before: Paragraph, paragraph: Paragraph) -> bool:
    if paragraph.kind not in (Kind.PROSE, Kind.OTHER) or abs(before.size - paragraph.size) > 0.5:
        return False
    last = before.lines[-1]
    fills_line = last.box.x1 > before.box.x1 - last.size
    unfinished = not SENTENCE_END.search(last.text) or last.text.endswith(("Fig.", "al."))
    if paragraph.kind is Kind.OTHER:
        return fills_line and unfinished and paragraph.text[0].islower() and paragraph.text.endswith(".")
    return fills_line and unfinished


def _passage(group: list[Paragraph], pages: list[Page], vocabulary: Vocabulary) -> Passage:
    text, lines = "", []
    for paragraph in group:
        page = pages[paragraph.page - 1]
        for line in paragraph.lines:
            text = vocabulary.extend(text, line.text)
            lines.append(PlacedLine(len(text), page.number, page.displayed(line.box)))
            text += line.text[:-1].replace(SOFT_HYPHEN, "") + line.text[-1]
    return Passage(text, group[0].kind, lines)
