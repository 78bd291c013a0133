"""Words gathered into labels: parted between tiles, and joined across lines."""

import re
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from papers.extraction.geometry import Rect, hull
from papers.extraction.panels.canvas import Word
from papers.extraction.panels.grid import rows_of

LABEL_GAP = 0.9
"""In line heights: a wider gap between two words parts two labels."""
LINE_GAP = 0.55
OFF_CENTRE = 0.17
AFTERTHOUGHT = re.compile(r"[(\[]\d|\d+\.\d|\((?:[Oo]urs|PSNR)|et$|al\b")
"""A citation or a score, which belongs to the name before it."""
KEY = re.compile(r"\([a-z]\d?\)")


@dataclass(frozen=True, slots=True)
class Label:
    text: str
    box: Rect
    upright: bool


def build_labels(lines: list[list[Word]], tiles: list[Rect]) -> list[Label]:
    labels = []
    for upright in (True, False):
        turned = [tile.transposed_if(not upright) for tile in tiles]
        phrases = [part for phrase in _phrases(lines, upright=upright) for part in _part_by_tile(phrase, turned)]
        for stack in _stacks(phrases, turned):
            words = [word for phrase in stack for word in phrase]
            text = re.sub(r"(?<=\w-) (?=\w)| (?=/\w)", "", " ".join(word.text for word in words))
            labels.append(Label(text, _extent(words).transposed_if(not upright), upright))
    return labels


def phrase_boxes(lines: list[list[Word]]) -> list[Rect]:
    """Where the text is, before anything is known of the tiles."""
    return [
        _extent(phrase).transposed_if(not upright)
        for upright in (True, False)
        for phrase in _phrases(lines, upright=upright)
    ]


def _extent(words: list[Word]) -> Rect:
    return hull(word.box for word in words)


def _phrases(lines: list[list[Word]], *, upright: bool) -> list[list[Word]]:
    phrases: list[list[Word]] = []
    for word in (word for line in lines for word in line if word.upright == upright):
        levelled = Word(word.text, word.box.transposed_if(not upright))
        if phrases and _follows(phrases[-1][-1].box, levelled.box) and not KEY.match(word.text):
            phrases[-1].append(levelled)
        else:
            phrases.append([levelled])
    return phrases


def _follows(last: Rect, box: Rect) -> bool:
    lower, taller = sorted((last.height, box.height))
    return last.overlap_y(box) > 0.4 * lower and -last.overlap_x(box) < LABEL_GAP * taller


def _part_by_tile(phrase: list[Word], tiles: list[Rect]) -> list[list[Word]]:
    """Labels set so tightly that they read as one phrase come apart if each part is centred on its own tile."""
    extent = _extent(phrase)
    spanned = [tile for tile in tiles if tile.overlap_x(extent) > 0] if len(phrase) > 1 else []
    for indices in rows_of(spanned):
        row = [spanned[index] for index in indices]
        parts = [(tile, list(words)) for tile, words in groupby(phrase, key=partial(_tile_under, row))]
        centred = all(abs(_extent(words).mid_x - tile.mid_x) < OFF_CENTRE * tile.width for tile, words in parts)
        # A long sentence fills every tile's width too, but its parts start with plain words.
        named = sum(not (words[0].text.isalpha() and words[0].text.islower()) for _, words in parts) > len(parts) / 2
        if len(parts) > 1 and centred and named and not any(AFTERTHOUGHT.match(words[0].text) for _, words in parts):
            return [words for _, words in parts]
    return [phrase]


def _tile_under(row: list[Rect], word: Word) -> Rect:
    return min(row, key=lambda tile: abs(tile.mid_x - word.box.mid_x))


def _stacks(phrases: list[list[Word]], tiles: list[Rect]) -> list[list[list[Word]]]:
    stacks: list[list[list[Word]]] = []
    boxes: list[Rect] = []
    for phrase in sorted(phrases, key=lambda phrase: _extent(phrase).y0):
        box = _extent(phrase)
        over = [
            index
            for index, last in enumerate(boxes)
            if last.overlap_x(box) > 0 and -0.5 < (box.y0 - last.y1) / max(box.height, last.height) < LINE_GAP
        ]
        under = [index for index in over if _are_one_label(boxes[index], box, tiles)]
        # A title under several labels belongs to none of them, but a long second line may graze its neighbours.
        spans_others = any(box.overlap_x(boxes[index]) > boxes[index].width / 3 for index in over if index not in under)
        if len(under) == 1 and not spans_others and _could_follow(phrase):
            stacks[under[0]].append(phrase)
            boxes[under[0]] = box
        else:
            stacks.append([phrase])
            boxes.append(box)
    return stacks


def _could_follow(phrase: list[Word]) -> bool:
    """A second line is words or a citation: not a new "(b)", nor a bare number."""
    return not KEY.match(phrase[0].text) and any(re.search(r"[^\W\d]|\[", word.text) for word in phrase)


def _are_one_label(upper: Rect, lower: Rect, tiles: list[Rect]) -> bool:
    aligned = min(abs(upper.mid_x - lower.mid_x), abs(upper.x0 - lower.x0), abs(upper.x1 - lower.x1)) < upper.height
    return aligned and all(tile.holds_middle_of(upper) == tile.holds_middle_of(lower) for tile in tiles)
