"""Which label names which tile.

A figure can be read in several ways: by the labels under its tiles, over them, beside them, on them, or by a list in
the caption. Every reading is tried, and the one whose names sound most like methods wins.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import fmean
from string import ascii_lowercase

from papers.extraction.geometry import Rect
from papers.extraction.methods import Methods, bare, split_label
from papers.extraction.panels.caption_keys import keyed_names, listed_names
from papers.extraction.panels.grid import rows_of
from papers.extraction.panels.labels import Label
from papers.proposals import Role

METHOD_LIKE = 0.5
CONVINCING = 0.75
"""A reading that scores less than this leaves room for OCR to find a better one."""
DISTANCE_PENALTY = 0.004
"""For each point between a label and its nearest tile."""
CAPTION_PENALTY = 0.1


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    box: Rect
    likelihood: float


@dataclass(frozen=True)
class Reading:
    names: list[str]
    """One for each tile; empty where the reading has none."""
    across: bool
    """Whether methods change along a row, and not down a column."""
    score: float


def name_tiles(tiles: list[Rect], labels: list[Label], caption: str, methods: Methods) -> Reading:
    keyed = keyed_names(caption)
    named = [(label, name) for label in labels if (name := _name(label, keyed, methods))]
    on_tiles = [name for _, name in named if any(name.box.share_in(tile) > 0.6 for tile in tiles)]
    level = [name for label, name in named if label.upright and name not in on_tiles]
    beside = [name for _, name in named if name not in on_tiles and _is_row_head(name, tiles)]
    level = [name for name in level if name not in beside]
    everything = [name for _, name in named]

    def reading(found: list[Name | None], *, across: bool) -> Reading:
        return Reading([name.text if name else "" for name in found], across, _score(found, tiles, everything))

    readings = [reading(found, across=True) for found in _by_heads(tiles, level, lambda box: box)]
    readings += [reading(found, across=False) for found in _by_heads(tiles, beside, Rect.transposed)]
    overlaid = [_on_tile(tile, on_tiles) for tile in tiles]
    readings.append(reading(overlaid, across=_varies_across(tiles, overlaid)))
    for listed, across in _by_caption(tiles, caption, keyed):
        likelihood = fmean(max(methods.likelihood(name), 0.3) for name in set(listed))
        readings.append(Reading(listed, across, likelihood + 0.3 - CAPTION_PENALTY))
    best = max(readings, key=lambda reading: reading.score)
    crossing = max((r for r in readings if r.across != best.across), key=lambda reading: reading.score)
    return replace(best, names=_with_givens(best.names, crossing.names, methods))


def _name(label: Label, keyed: dict[str, str], methods: Methods) -> Name | None:
    key, text = split_label(label.text)
    text = text or keyed.get(key, "")
    if text:
        return Name(text, label.box, methods.likelihood(text))
    return None


def _is_row_head(name: Name, tiles: list[Rect]) -> bool:
    """Level with a tile, and neither over nor under one that is nearer."""
    level = [tile.gap(name.box) for tile in tiles if tile.y0 - 4 < name.box.mid_y < tile.y1 + 4]
    stacked = [tile.gap(name.box) for tile in tiles if tile.x0 < name.box.mid_x < tile.x1]
    if name.box.height > name.box.width * 1.5 and len(name.text) > 2:
        return True
    return bool(level) and not stacked and any(tile.overlap_y(name.box) > name.box.height / 3 for tile in tiles)


def _by_heads(tiles: list[Rect], names: list[Name], turn: Callable[[Rect], Rect]) -> list[list[Name | None]]:
    """The readings from the labels after the tiles, before them, and on whichever side is nearer."""
    turned = [turn(tile) for tile in tiles]
    boxes = [turn(name.box) for name in names]
    bands = [[(boxes[index], names[index]) for index in row] for row in rows_of(boxes)]
    convincing = [band for band in bands if fmean(name.likelihood for _, name in band) >= METHOD_LIKE]
    readings = []
    for chosen in (bands, convincing) if 0 < len(convincing) < len(bands) else (bands,):
        mirrored = [[(box.flipped(), name) for box, name in band] for band in reversed(chosen)]
        after = [_head_below(tile, turned, chosen) for tile in turned]
        flipped = [tile.flipped() for tile in turned]
        before = [_head_below(tile, flipped, mirrored) for tile in flipped]
        nearer = [
            min((name for name in pair if name), key=lambda name: tile.gap(name.box), default=None)
            for tile, *pair in zip(tiles, after, before, strict=True)
        ]
        readings += [after, before, nearer]
    return readings


def _head_below(tile: Rect, tiles: list[Rect], bands: list[list[tuple[Rect, Name]]]) -> Name | None:
    for band in bands:
        box, name = min(band, key=lambda member: abs(member[0].mid_x - tile.mid_x))
        if box.mid_y > tile.y1 - 0.1 * tile.height and _heads(box, tile, tiles, [other for other, _ in band]):
            return name
    return None


def _heads(label: Rect, tile: Rect, tiles: list[Rect], band: list[Rect]) -> bool:
    """A label heads the tile in line with it, and every tile of a run on which it is centred."""
    if label.overlap_x(tile) > 0.3 * min(label.width, tile.width):
        return True
    mirror = 2 * label.mid_x - tile.mid_x
    level = [other for other in tiles if other.overlap_y(tile) > 0]
    return any(
        other.x0 - 2 <= mirror <= other.x1 + 2 and min(band, key=lambda box: abs(box.mid_x - mirror)) == label
        for other in level
    )


def _on_tile(tile: Rect, names: list[Name]) -> Name | None:
    return max((name for name in names if tile.holds_middle_of(name.box)), key=lambda n: n.likelihood, default=None)


def _varies_across(tiles: list[Rect], found: list[Name | None]) -> bool:
    rows = rows_of(tiles)
    return any(len({name.text for index in row if (name := found[index])}) > 1 for row in rows) or len(rows) == 1


def _score(found: list[Name | None], tiles: list[Rect], everything: list[Name]) -> float:
    used = {name for name in found if name}
    if not used:
        return 0.0
    coverage = sum(name is not None for name in found) / len(found)
    explained = sum(name.likelihood**2 for name in used) / sum(name.likelihood**2 for name in everything)
    distance = fmean(
        max(min(tile.gap(name.box) for tile, its in zip(tiles, found, strict=True) if its == name), 0) for name in used
    )
    variety = 1.0 if len({bare(name.text) for name in used}) > 1 else 0.3
    likelihood = fmean(name.likelihood for name in used)
    return variety * (likelihood * (0.4 + 0.6 * coverage) + 0.3 * explained) - DISTANCE_PENALTY * min(distance, 30)


def _by_caption(tiles: list[Rect], caption: str, keyed: dict[str, str]) -> list[tuple[list[str], bool]]:
    """Names that the caption lists, where their number fits the tiles."""
    readings = []
    lettered = [keyed[letter] for letter in ascii_lowercase[: len(keyed)] if letter in keyed]
    for across, listed in (
        (True, listed_names(caption, across=True)),
        (False, listed_names(caption, across=False)),
        (True, lettered),
    ):
        rows = rows_of(tiles if across else [tile.transposed() for tile in tiles])
        if len(listed) == len(tiles):
            rows = [[index for row in rows for index in row]]
        if len(listed) > 1 and all(len(row) % len(listed) == 0 for row in rows):
            by_tile = {index: listed[place % len(listed)] for row in rows for place, index in enumerate(row)}
            readings.append(([by_tile[index] for index in range(len(tiles))], across))
    return readings


def _with_givens(names: list[str], crossing: list[str], methods: Methods) -> list[str]:
    """An input or a reference often stands apart from the methods, with its label on the other axis."""
    givens = (Role.INPUT, Role.REFERENCE)

    def choose(name: str, other: str) -> str:
        if methods.role(other) not in givens:
            return name
        explicit = methods.role(other) is Role.REFERENCE or "input" in other.lower()
        return other if not name or (explicit and methods.role(name) not in givens) else name

    return [choose(name, other) for name, other in zip(names, crossing, strict=True)]
