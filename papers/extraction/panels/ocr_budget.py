"""Which strips of lettering are worth the cost of OCR, which is most of the time spent on a flattened figure."""

from dataclasses import replace

from papers.extraction.geometry import Rect
from papers.extraction.label_text import split_label
from papers.extraction.methods import METHOD_LIKE, Methods
from papers.extraction.panels.canvas import Canvas, Word
from papers.extraction.panels.lettering import Strip
from papers.extraction.panels.ocr import read_strips
from papers.proposals import Role

TRIAL_LENGTH, MOST_LENGTH = 50, 200
"""Of all the strips read in one figure, in heights of their lettering: about two letters to each."""
LENGTH_COST = 0.3
FARTHEST = 6
"""From the nearest tile, in heights."""
SENTENCE_LENGTH = 10


def read_labels(canvas: Canvas, strips: list[Strip], tiles: list[Rect], methods: Methods) -> list[list[Word]]:
    """Short strips next to a tile come first. Reading stops early if none of those names a method or has a key."""
    distance = {strip: min(map(strip.box.gap, tiles)) / strip.level_box.height for strip in strips}
    wanted = [strip for strip in strips if distance[strip] < FARTHEST and not _in_paragraph(strip, strips)]
    wanted.sort(key=lambda strip: distance[strip] + LENGTH_COST * strip.length)
    lines, length, budget = [], 0.0, TRIAL_LENGTH
    for strip, words in zip(wanted, read_strips(canvas, wanted), strict=False):
        if words:
            lines.append([replace(word, text=methods.spelling.correct(word.text)) for word in words])
            budget = MOST_LENGTH if _is_promising(lines[-1], methods) else budget
        length += strip.length
        if length > budget:
            break
    return lines


def _in_paragraph(strip: Strip, strips: list[Strip]) -> bool:
    """A long line next to another is part of a prompt."""
    neighbours = (other for other in strips if other != strip and other.box.overlap_x(strip.box) > 0)
    close = (other for other in neighbours if other.box.gap(strip.box) < strip.box.height * 0.7)
    return strip.upright and strip.length > SENTENCE_LENGTH and any(other.length > SENTENCE_LENGTH for other in close)


def _is_promising(words: list[Word], methods: Methods) -> bool:
    key, name = split_label(" ".join(word.text for word in words))
    return bool(key) or (methods.likelihood(name) > METHOD_LIKE and methods.role(name) is not Role.INPUT)
