"""A figure's panels, with their methods, roles and examples."""

from dataclasses import dataclass, field, replace

import numpy as np

from papers.extraction.geometry import Rect
from papers.extraction.methods import Methods
from papers.extraction.panels.canvas import Canvas, Word
from papers.extraction.panels.examples import examples_run_across, find_examples
from papers.extraction.panels.grid import rows_of
from papers.extraction.panels.labels import build_labels
from papers.extraction.panels.lettering import Strip
from papers.extraction.panels.likeness import Likeness
from papers.extraction.panels.naming import CONVINCING, name_tiles
from papers.extraction.panels.ocr import read_strips
from papers.extraction.panels.roles import find_roles
from papers.extraction.panels.tiles import find_tiles
from papers.extraction.spelling import Spelling
from papers.proposals import PanelProposal

MOST_PANELS = 400
LENGTH_COST = 0.3
OCR_COVER = 0.25
"""A figure whose tiles cover less of it is a diagram, and not worth reading."""


@dataclass(frozen=True)
class Panels:
    proposals: list[PanelProposal] = field(default_factory=list)
    """In reading order, with boxes in the canvas's frame."""
    cover: float = 0.0
    """The share of the figure that lies in its tiles."""
    ink: float = 0.0
    """The share of the figure that is printed on within its tiles."""


def propose_panels(canvas: Canvas, caption: str, methods: Methods) -> Panels:
    tiles, strips = find_tiles(canvas)
    if not 0 < len(tiles) <= MOST_PANELS:
        return Panels()
    tiles = [tiles[index] for row in rows_of(tiles) for index in row]
    cover = sum(tile.area for tile in tiles) / canvas.printed_box.area
    ink = sum(np.count_nonzero(canvas.ink[canvas.window(tile)]) for tile in tiles) / canvas.ink.size
    reading = name_tiles(tiles, build_labels(canvas.lines, tiles), caption, methods)
    if strips and len(tiles) > 1 and cover > OCR_COVER and reading.score < CONVINCING:
        lines = canvas.lines + _read_lettering(canvas, strips, tiles, methods.spelling)
        reading = name_tiles(tiles, build_labels(lines, tiles), caption, methods)
    likeness = Likeness(canvas, tiles)
    across = reading.across if len(set(reading.names)) > 1 else examples_run_across(tiles, likeness)
    groups, details = find_examples(tiles, reading.names, likeness, caption, across=across)
    roles = find_roles(reading.names, groups, details, methods)
    panels = enumerate(zip(tiles, reading.names, roles, groups, strict=True))
    return Panels([PanelProposal(*panel, zoom=index in details) for index, panel in panels], cover, float(ink))


def _read_lettering(canvas: Canvas, strips: list[Strip], tiles: list[Rect], spelling: Spelling) -> list[list[Word]]:
    def cost(strip: Strip) -> float:
        """Short strips next to a tile are read first; long ones are prompts or legends."""
        return min(map(strip.box.gap, tiles)) / strip.box.short_side + LENGTH_COST * strip.length

    lines = read_strips(canvas, sorted(strips, key=cost))
    return [[replace(word, text=spelling.correct(word.text)) for word in line] for line in lines]
