"""The font size of each block, solved as in the paper, but checked by wrapping its text for real."""

import math
import unicodedata
from dataclasses import dataclass
from operator import attrgetter

from benchmark.zerosense.layouts.layout import NO_TEXT, Block, Layout, PageError
from benchmark.zerosense.scripts import HAN, WORD, is_logographic
from benchmark.zerosense.typesetting.faces import Face
from benchmark.zerosense.typesetting.wrapping import Lines, Unit, units_of, wrap
from papers.extraction.geometry import Rect

LARGEST, SMALLEST = 100, 8
MOST_BLOCKS = 2000
LATIN_SLACK, LOGOGRAPHIC_SLACK = 1.05, 1.01
"""The paper's beta."""
PITCH = 1.15
"""In ems. The paper sets lines solid, which makes their letters touch."""
LATIN_ASCENT, HAN_ASCENT = 0.78, 0.83
"""In ems, of a line that is one em high."""
MOST_MISSING = 0.2
"""Of a page's letters. Fewer, such as the symbols of a formula, are just left out."""
LIGATURES = str.maketrans({chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)})


@dataclass(frozen=True)
class Frame:
    """A block on the canvas, in pixels, with as much of its own text as it holds."""

    box: Rect
    size: float
    pitch: float
    ascent: float
    units: list[Unit]
    natural: Lines

    def empty(self, face: Face) -> Lines:
        return Lines(face, self.box.width / self.size, len(self.natural.lines))

    @property
    def dropped(self) -> int:
        return len(self.units) - sum(map(len, self.natural.lines))


def frames_of(layout: Layout, face: Face, scale: float) -> list[Frame]:
    if len(layout.blocks) > MOST_BLOCKS:
        raise PageError(f"It has {len(layout.blocks):,} boxes of text, and the limit is {MOST_BLOCKS:,}.")
    texts = [block.text if block.text.isascii() else block.text.translate(LIGATURES) for block in layout.blocks]
    characters = "".join(texts)
    missing = {each for each in set(characters) if not each.isspace() and not _can_draw(face, each)}
    _check_script(characters, missing)
    if missing:
        texts = [text.translate(dict.fromkeys(map(ord, missing))) for text in texts]
    boxes = _apart([block.box for block in layout.blocks])
    frames = [
        _frame(block, text, box.scaled(scale), face)
        for block, text, box in zip(layout.blocks, texts, boxes, strict=True)
    ]
    if not any(frame.natural.lines for frame in frames):
        raise PageError(f"Its boxes are too small for text of {SMALLEST} px.")
    return frames


def solve_size(units: list[Unit], box: Rect, face: Face, *, logographic: bool) -> int:
    single_line = sum(face.width(gap and " ") + face.width(piece) for gap, piece in units)
    slack = LOGOGRAPHIC_SLACK if logographic else LATIN_SLACK
    for size in range(min(int(box.height), LARGEST), SMALLEST, -1):
        width, room = box.width / size, _room(box.height, size, PITCH * size)
        is_likely = width > 0 and math.floor(slack * single_line / width) + 1 <= room
        if is_likely and sum(map(len, wrap(units, face, width, room))) == len(units):
            return size
    return SMALLEST


def _apart(boxes: list[Rect]) -> list[Rect]:
    """Of two boxes that overlap, the larger keeps its largest free side, so that no text is drawn over another."""
    parted: dict[int, Rect] = {}
    for at, box in sorted(enumerate(boxes), key=lambda each: each[1].area):
        for other in parted.values():
            if box.clipped(other).area:
                above, below = box._replace(y1=other.y0), box._replace(y0=other.y1)
                box = max(above, below, box._replace(x1=other.x0), box._replace(x0=other.x1), key=attrgetter("area"))
        parted[at] = box
    return [parted[at] for at in range(len(boxes))]


def _frame(block: Block, text: str, box: Rect, face: Face) -> Frame:
    units = units_of(text)
    size = block.size or solve_size(units, box, face, logographic=is_logographic(text))
    pitch = block.pitch or PITCH * size
    natural = Lines(face, box.width / size, _room(box.height, size, pitch))
    all(map(natural.add, units))
    return Frame(box, size, pitch, size * (HAN_ASCENT if HAN.search(text) else LATIN_ASCENT), units, natural)


def _room(height: float, size: float, pitch: float) -> int:
    return math.floor((height - size) / pitch + 1e-6) + 1


def _can_draw(face: Face, character: str) -> bool:
    """Control characters, soft hyphens and loose accents would be in the ground truth but not on the page."""
    return unicodedata.category(character)[0] not in "CM" and face.has(character)


def _check_script(text: str, missing: set[str]) -> None:
    letters = sum(map(str.isalpha, text))
    if not letters:
        raise PageError(NO_TEXT)
    lacking = sorted(filter(str.isalpha, missing))
    if sum(map(text.count, lacking)) > MOST_MISSING * letters:
        raise PageError(f"The font lacks its script, such as “{''.join(lacking[:5])}”. Use a font that has it.")
    if not text.isascii() and sum(map(len, WORD.findall(text))) < letters / 2:
        raise PageError("Its text is in neither the Latin nor the Chinese script, so no twin can be written for it.")
