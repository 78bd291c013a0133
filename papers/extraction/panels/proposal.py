"""A figure's panels, with their methods, roles and examples."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from papers.extraction.geometry import Rect
from papers.extraction.methods import ABLATED, GROUND_TRUTH, Methods
from papers.extraction.panels.canvas import Canvas
from papers.extraction.panels.examples import examples_run_across, find_examples
from papers.extraction.panels.grid import rows_of
from papers.extraction.panels.labels import build_labels
from papers.extraction.panels.lettering import Strip
from papers.extraction.panels.likeness import Likeness
from papers.extraction.panels.naming import CONVINCING, name_tiles
from papers.extraction.panels.ocr import read_strips
from papers.extraction.panels.tiles import find_tiles
from papers.proposals import PanelProposal, Role

MOST_PANELS = 400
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
        read = read_strips(canvas, sorted(strips, key=lambda strip: _reading_cost(strip, tiles)))
        read = [[replace(word, text=methods.respell(word.text)) for word in line] for line in read]
        reading = name_tiles(tiles, build_labels(canvas.lines + read, tiles), caption, methods)
    likeness = Likeness(canvas, tiles)
    across = reading.across if len(set(reading.names)) > 1 else examples_run_across(tiles, likeness)
    groups, details = find_examples(tiles, reading.names, likeness, caption, across=across)
    roles = _roles(reading.names, methods)
    proposals = [
        PanelProposal(tile, name, roles[name], group, zoom=index in details)
        for index, (tile, name, group) in enumerate(zip(tiles, reading.names, groups, strict=True))
    ]
    _mark_overviews(proposals, methods)
    return Panels(proposals, cover, float(ink))


def _mark_overviews(panels: list[PanelProposal], methods: Methods) -> None:
    """The one whole picture beside each method's crop of it bears the picture's name, not a method's."""
    wholes = Counter(panel.group for panel in panels if not panel.zoom)
    cropped = {panel.group for panel in panels if panel.zoom}
    for panel in panels:
        alone = not panel.zoom and wholes[panel.group] == 1 and panel.group in cropped
        if alone and panel.role in (Role.BASELINE, Role.OTHER) and not methods.is_cited(panel.label):
            panel.role = Role.REFERENCE if panel.label else Role.INPUT


def _reading_cost(strip: Strip, tiles: list[Rect]) -> float:
    """Short strips next to a tile are read first; long ones are prompts or legends."""
    return min(map(strip.box.gap, tiles)) / strip.box.short_side + strip.length / 10


def _roles(names: list[str], methods: Methods) -> dict[str, Role]:
    roles = {name: methods.role(name) for name in names}
    # Beside a ground truth, a "reference" is something that the methods were given, and "Clear" is a method.
    if any(map(GROUND_TRUTH.search, roles)):
        for name, role in roles.items():
            if role is Role.REFERENCE and not GROUND_TRUTH.search(name):
                roles[name] = Role.BASELINE if methods.is_cited(name) else Role.INPUT if "ref" in name.lower() else role
    compared = [name for name, role in roles.items() if role is Role.BASELINE]
    # Authors put their own method last, and do not cite it.
    if Role.PROPOSED not in roles.values() and len(compared) > 1:
        last = compared[-1]
        if methods.likelihood(last) > 0.5 and not ABLATED.search(last) and not methods.is_cited(last):
            roles[last] = Role.PROPOSED
    return roles
