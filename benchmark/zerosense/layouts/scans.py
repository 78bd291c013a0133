"""Layouts from page images, through OCR. A Fox record adds the page's true text."""

from bisect import bisect_right
from itertools import accumulate, pairwise
from pathlib import Path

import msgspec
from rapidfuzz.distance import Levenshtein

from benchmark.zerosense.engines import find_words
from benchmark.zerosense.layouts.layout import Block, Layout, Origin, PageError
from benchmark.zerosense.layouts.merging import paragraphs_of
from benchmark.zerosense.scripts import single_spaced
from papers.extraction.geometry import Rect
from papers.intake.bitmaps import open_image

LEAST_AGREEMENT = 0.6
"""Between a paragraph as OCR read it and the stretch of the true text that it lines up with."""


class Turn(msgspec.Struct):
    speaker: str = msgspec.field(name="from")
    value: str


class FoxRecord(msgspec.Struct):
    image: str
    conversations: list[Turn]

    @property
    def text(self) -> str:
        return " ".join(turn.value for turn in self.conversations if turn.speaker == "gpt")


def scanned_page(name: str, path: Path, true_text: str = "") -> Layout:
    image = open_image(path)
    page = Rect(0, 0, *image.size)
    paragraphs = paragraphs_of(find_words(image))
    if not paragraphs:
        raise PageError("OCR found no text on it.")
    texts = [paragraph.text for paragraph in paragraphs]
    boxes = [paragraph.box.clipped(page) for paragraph in paragraphs]
    blocks = list(map(Block, boxes, corrected(texts, true_text) if true_text else texts))
    return Layout(name, *image.size, blocks, Origin(path, lettered=boxes))


def corrected(read: list[str], true_text: str) -> list[str]:
    """Shares the true text out among the paragraphs. One that it does not hold keeps what OCR read."""
    truth = single_spaced(true_text)
    steps = Levenshtein.opcodes(" ".join(read), truth).as_list()
    starts = [step[1] for step in steps]

    def in_truth(position: int) -> int:
        _, start, _, true_start, true_end = steps[bisect_right(starts, position) - 1]
        return min(true_start + position - start, true_end)

    cuts = [0, *map(in_truth, accumulate(len(text) + 1 for text in read[:-1])), len(truth)]
    found = [truth[start:end].strip() for start, end in pairwise(cuts)]
    return [
        true if Levenshtein.normalized_similarity(text, true) >= LEAST_AGREEMENT else text
        for text, true in zip(read, found, strict=True)
    ]
