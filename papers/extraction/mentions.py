"""Passages as sentences, each with the figures that it mentions."""

import re
from dataclasses import dataclass

from papers.extraction.captions import FIGURE_CAPTION, FIGURE_NUMBER
from papers.extraction.paragraphs import Kind
from papers.extraction.passages import Passage
from papers.sentences import sentence_spans

_PART = r"(?:\s?\([^)]{1,14}\)|[a-z]\b)*"
_NEXT_NUMBER = rf"\s*(?:,? and|,|&|[-–]|to)\s*{FIGURE_NUMBER}(?![\w%]{{2}}){_PART}"
MENTION = re.compile(rf"\b(?i:fig(?:ure)?s?)\.?\s*({FIGURE_NUMBER}{_PART}(?:{_NEXT_NUMBER})*)")


@dataclass(frozen=True, slots=True)
class Sentence:
    passage: Passage
    start: int
    end: int
    figures: frozenset[str]
    """The numbers of the figures that it mentions."""

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]


def split_sentences(passage: Passage) -> list[Sentence]:
    """A caption's "Figure 3." is left out."""
    text = passage.text
    head = FIGURE_CAPTION.match(text) if passage.kind is Kind.FIGURE_CAPTION else None
    start = len(text) - len(text[head.end() :].lstrip()) if head else 0
    spans = sentence_spans(text, start)
    return [Sentence(passage, start, end, _mentioned(text[start:end])) for start, end in spans]


def _mentioned(text: str) -> frozenset[str]:
    numbers: set[str] = set()
    for mention in MENTION.finditer(text) if "fig" in text.lower() else ():
        listed = re.sub(r"\([^)]*\)", "", mention[1])
        numbers.update(re.findall(FIGURE_NUMBER, listed))
        for first, last in re.findall(r"\b(\d+)\s*(?:[-–]|to)\s*(\d+)", listed):
            numbers.update(map(str, range(int(first), int(last) + 1)))
    return frozenset(numbers)
