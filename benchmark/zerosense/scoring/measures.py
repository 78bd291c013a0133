"""How well one page was transcribed."""

import re
import unicodedata
from enum import StrEnum
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein

from benchmark.zerosense.scripts import HAN_RANGE, single_spaced

_GROUNDING = re.compile(r"<\|(ref|det)\|>[^<]{0,200}<\|/\1\|>|<\|[^|<>]{1,40}\|>")
"""DeepSeek-OCR's labels, boxes and special tokens."""
# Nothing here depends on where a line starts, because a reader may wrap lines differently.
_MARKDOWN = re.compile(r"```\w*|[*`]|__|(?<!\S)#+(?!\S)|\\(?=[^\w\s])")
_PLAIN_PUNCTUATION = str.maketrans("‘’“”‐‑–—−", "''\"\"-----")
_WORD = re.compile(rf"[{HAN_RANGE}]|[^\s{HAN_RANGE}]+")


class Measure(StrEnum):
    ACCURACY = "accuracy"
    CHARACTER_PRECISION = "character_precision"
    WORD_PRECISION = "word_precision"
    EXACT = "exact"
    SAME_TEXT = "same_text"

    @property
    def label(self) -> str:
        return _ABOUT[self][0]

    @property
    def definition(self) -> str:
        return _ABOUT[self][1]

    @property
    def is_yes_or_no(self) -> bool:
        return self in {Measure.EXACT, Measure.SAME_TEXT}


_ABOUT = {
    Measure.ACCURACY: ("Character accuracy", "1 − edit distance ÷ the length of the longer text."),
    Measure.CHARACTER_PRECISION: (
        "Character precision",
        "Longest common subsequence ÷ the transcription's length. It ignores what was left out.",
    ),
    Measure.WORD_PRECISION: (
        "Word precision",
        "The share of the transcription's distinct words that are on the page. It ignores order and what was left out.",
    ),
    Measure.EXACT: ("Exact match", "The share of pages that are the same after stripping, line breaks included."),
    Measure.SAME_TEXT: ("Exact match, layout aside", "The share of pages with a character accuracy of 1."),
}


class Change(NamedTuple):
    """A stretch of the page, and what the reader wrote for it."""

    drawn: str
    read: str


def normalised(text: str) -> str:
    """Without what formatting decides: Markdown, line breaks, and the shapes of quotes and dashes."""
    bare = _MARKDOWN.sub("", _GROUNDING.sub(" ", unicodedata.normalize("NFKC", text)))
    return single_spaced(bare.translate(_PLAIN_PUNCTUATION))


def accuracy(transcription: str, truth: str) -> float:
    return Levenshtein.normalized_similarity(normalised(transcription), normalised(truth))


def measured(transcription: str, truth: str) -> dict[Measure, float]:
    read, drawn = normalised(transcription), normalised(truth)
    words = set(_WORD.findall(read))
    return {
        Measure.ACCURACY: accuracy(transcription, truth),
        Measure.CHARACTER_PRECISION: LCSseq.similarity(read, drawn) / max(len(read), 1),
        Measure.WORD_PRECISION: len(words.intersection(_WORD.findall(drawn))) / max(len(words), 1),
        Measure.EXACT: float(transcription.strip() == truth.strip()),
        Measure.SAME_TEXT: float(read == drawn),
    }


def difference(transcription: str, truth: str) -> list[Change]:
    """The edits that character accuracy counts, with the matching stretches between them."""
    read, drawn = normalised(transcription), normalised(truth)
    return [
        Change(drawn[step.src_start : step.src_end], read[step.dest_start : step.dest_end])
        for step in Levenshtein.opcodes(drawn, read)
    ]
