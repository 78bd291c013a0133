"""A figure's panels, with their methods, roles and examples."""

from dataclasses import dataclass, field, replace

import numpy as np

from papers.extraction.methods import Methods
from papers.extraction.panels.canvas import Canvas
from papers.extraction.panels.examples import find_examples, lean_to_rows
from papers.extraction.panels.grid import rows_of
from papers.extraction.panels.labels import build_labels
from papers.extraction.panels.likeness import Likeness
from papers.extraction.panels.naming import CONVINCING, name_tiles
from papers.extraction.panels.ocr_budget import read_labels
from papers.extraction.panels.roles import find_roles
from papers.extraction.panels.tiles import find_tiles
from papers.proposals import PanelProposal

MOST_PANELS = 400
ROWS_PREFERRED_BY = 0.15
"""Without names, examples are rows unless the columns look this much more alike."""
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
    likeness: float = 0.0
    """Of the tiles of one example, up to 1."""


def propose_panels(canvas: Canvas, caption: str, methods: Methods) -> Panels:
    tiles, strips = find_tiles(canvas)
    if not 0 < len(tiles) <= MOST_PANELS:
        return Panels()
    tiles = [tiles[index] for row in rows_of(tiles) for index in row]
    cover = sum(tile.area for tile in tiles) / canvas.printed_box.area
    ink = sum(np.count_nonzero(canvas.ink[canvas.window(tile)]) for tile in tiles) / canvas.ink.size
    likeness = Likeness(canvas, tiles)
    lean = lean_to_rows(tiles, likeness)
    reading = name_tiles(tiles, build_labels(canvas.lines, tiles), caption, methods, lean)
    if strips and len(tiles) > 1 and cover > OCR_COVER and reading.score < CONVINCING:
        lines = canvas.lines + read_labels(canvas, strips, tiles, methods)
        reading = name_tiles(tiles, build_labels(lines, tiles), caption, methods, lean)
    if len(set(reading.names)) < 2:
        reading = replace(reading, across=lean > -ROWS_PREFERRED_BY)
    groups, details = find_examples(tiles, reading, likeness, caption, methods)
    roles = find_roles(reading.names, groups, details, methods)
    panels = enumerate(zip(tiles, reading.names, roles, groups, strict=True))
    proposals = [PanelProposal(*panel, zoom=index in details) for index, panel in panels]
    return Panels(proposals, cover, float(ink), likeness.within(groups))
