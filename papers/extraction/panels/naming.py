"""Which label names which tile.

A figure can be read in several ways: by the labels under its tiles, over them, beside them, on them, or by a list in
the caption. Every reading is tried, and the one whose names sound most like methods wins.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from statistics import fmean
from string import ascii_lowercase

from papers.extraction.geometry import Rect, hull
from papers.extraction.label_text import bare, split_label
from papers.extraction.methods import GROUND_TRUTH, METHOD_LIKE, NO_METHOD, Methods
from papers.extraction.panels.caption_keys import keyed_names, listed_names
from papers.extraction.panels.grid import rows_of
from papers.extraction.panels.labels import Label
from papers.proposals import Role

GIVENS = (Role.INPUT, Role.REFERENCE)
PLAINLY_GIVEN = re.compile(r"^inputs?\b(?! view)|^(?:source|reference|original)(?: images?)?$", re.IGNORECASE)
OWN_LABEL_GAP = 12
DETAIL_AREA = 0.6
CONVINCING = 0.75
"""A reading that scores less than this leaves room for OCR to find a better one."""
COVERAGE_WEIGHT, ONE_NAME_WEIGHT, ONLY_GIVENS_WEIGHT = 0.6, 0.3, 0.6
DISTANCE_PENALTY, FARTHEST = 0.004, 30
"""For each point between a label and its nearest tile."""
CAPTION_BONUS = 0.2
EXPLAINED_BONUS = 0.3
"""For a reading that uses all the labels that sound like methods."""
OWN_BONUS = 0.15
LEAN_WEIGHT = 0.2
FEWEST_HEADS, CENTRED = 3, 0.05
ON_TILE, IN_LINE = 0.6, 0.3


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    box: Rect
    upright: bool
    likelihood: float
    keyed: bool
    own: bool
    given: bool


@dataclass(frozen=True)
class Reading:
    names: list[str]
    """One for each tile; empty where the reading has none."""
    across: bool
    """Whether methods change along a row, and not down a column."""
    score: float
    crossing: list[str] = field(default_factory=list)
    """What the other axis calls each tile."""


def name_tiles(tiles: list[Rect], labels: list[Label], caption: str, methods: Methods, lean: float) -> Reading:
    """`lean` is how much more alike the tiles are along rows than down columns, as results on one example are."""
    keyed = keyed_names(caption)
    names = [name for label in labels if (name := _name(label, keyed, methods))]
    on_tiles = [name for name in names if any(name.box.share_in(tile) > ON_TILE for tile in tiles)]
    beside = [name for name in names if name not in on_tiles and _is_row_head(name, tiles)]
    level = [name for name in names if name not in on_tiles and name not in beside]

    def reading(found: list[Name | None]) -> Reading:
        texts = [name.text if name else "" for name in found]
        return Reading(texts, _varies_across(tiles, texts), _score(found, tiles, names))

    def best(readings: list[Reading]) -> Reading:
        return max(readings, key=lambda r: r.score and r.score + LEAN_WEIGHT * (lean if r.across else -lean))

    by_column = best([reading(found) for found in _by_heads(tiles, level, lambda box: box)])
    by_row = replace(best([reading(found) for found in _by_heads(tiles, beside, Rect.transposed)]), across=False)
    overlaid = reading(_along_lines([_on_tile(tile, on_tiles) for tile in tiles], tiles))
    winner = best([by_column, by_row, overlaid, *_by_caption(tiles, caption, keyed, methods)])
    if all(methods.likelihood(name) == NO_METHOD for name in winner.names):
        winner = replace(winner, names=[""] * len(tiles))
    crossing = by_row if winner.across else by_column
    spare = [name for name in names if name.text not in winner.names and name.given]
    others = [_own_label(tile, tiles, spare) or text for tile, text in zip(tiles, crossing.names, strict=True)]
    named = [_or_given(*pair, methods) for pair in zip(winner.names, others, strict=True)]
    hosted = [name or _host_name(tile, tiles, named) for tile, name in zip(tiles, named, strict=True)]
    return replace(winner, names=hosted, crossing=crossing.names)


def _name(label: Label, keyed: dict[str, str], methods: Methods) -> Name | None:
    key, text = split_label(label.text)
    text = text or keyed.get(key, "")
    if not text:
        return None
    given = methods.role(text) in GIVENS
    return Name(text, label.box, label.upright, methods.likelihood(text), bool(key), methods.is_own(text), given)


def _is_row_head(name: Name, tiles: list[Rect]) -> bool:
    """Rotated, or level with a tile and neither over nor under any."""
    level = any(tile.overlap_y(name.box) > name.box.height / 3 for tile in tiles)
    return not name.upright or (level and not any(tile.x0 < name.box.mid_x < tile.x1 for tile in tiles))


def _by_heads(tiles: list[Rect], names: list[Name], turn: Callable[[Rect], Rect]) -> Iterator[list[Name | None]]:
    """The readings from the labels after the tiles, before them, and on whichever side is nearer."""
    if not names:
        yield [None] * len(tiles)
        return
    turned = [turn(tile) for tile in tiles]
    # A detail is named by a label in line with it, or else by its host: never by a label that it merely mirrors.
    smallest = min(tile.area for tile in turned)
    large = [tile for tile in turned if DETAIL_AREA * tile.area > smallest]
    rows = [
        [] if any(_hosts(host, tile) for host in large) else [o for o in turned if o.overlap_y(tile) > 0]
        for tile in turned
    ]
    boxes = [turn(name.box) for name in names]
    bands = [[(boxes[index], names[index]) for index in row] for row in rows_of(boxes)]
    if any(len(band) >= FEWEST_HEADS and _names_methods([name for _, name in band]) for band in bands):
        bands = [band for band in bands if len(band) > 1 or not _is_title(band[0][0], turned)]
    convincing = [band for band in bands if _names_methods([name for _, name in band])]
    for chosen in (bands, convincing) if 0 < len(convincing) < len(bands) else (bands,):
        mirrored = [[(box.flipped(), name) for box, name in band] for band in reversed(chosen)]
        after = [_head_below(tile, row, chosen) for tile, row in zip(turned, rows, strict=True)]
        before = [_head_below(tile.flipped(), row, mirrored) for tile, row in zip(turned, rows, strict=True)]
        yield from (after, before)
        # Two rows of tiles, named along the top and along the foot.
        if len(chosen) == 2 and len(chosen[0]) == len(chosen[1]) == len(tiles) / 2:
            yield [
                min(filter(None, pair), key=lambda name: tile.gap(name.box), default=None)
                for tile, *pair in zip(tiles, after, before, strict=True)
            ]


def _is_title(label: Rect, tiles: list[Rect]) -> bool:
    """Centred on a whole row, as "(a) Results on real photographs" is."""
    nearest = min(tiles, key=label.gap)
    row = [tile for tile in tiles if tile.overlap_y(nearest) > 0]
    return len(row) >= FEWEST_HEADS and abs(hull(row).mid_x - label.mid_x) < CENTRED * hull(row).width


def _names_methods(band: list[Name]) -> bool:
    """As against prompts, scenes, or what each method repeats: the title of an axis, or "RGB" and "Normal"."""
    distinct = len({name.text for name in band})
    outputs = any(name.likelihood > METHOD_LIKE and not name.given for name in band)
    if 2 * distinct <= len(band) and (distinct == 1 or not outputs):
        return False
    return fmean(name.likelihood for name in band) >= METHOD_LIKE or all(name.keyed for name in band)


def _head_below(tile: Rect, row: list[Rect], bands: list[list[tuple[Rect, Name]]]) -> Name | None:
    """A label heads the tile in line with it, and every tile of a run on which it is centred."""
    for band in bands:
        below = [(box, name) for box, name in band if box.mid_y > tile.y1 - tile.height / 10]
        for box, name in sorted(below, key=lambda member: abs(member[0].mid_x - tile.mid_x))[:2]:
            if _in_line(box, tile) or _spans(box, tile, row, [other for other, _ in band if other != box]):
                return name
    return None


def _in_line(label: Rect, tile: Rect) -> bool:
    return label.overlap_x(tile) > IN_LINE * min(label.width, tile.width)


def _spans(label: Rect, tile: Rect, row: list[Rect], other_labels: list[Rect]) -> bool:
    """Whether the tile has a counterpart on the label's other side, with no other label as far as that."""
    mirror = 2 * label.mid_x - tile.mid_x
    counterparts = (other for other in row if other.x0 - 2 <= mirror <= other.x1 + 2)
    runs = (hull((tile, other)) for other in counterparts)
    return any(not any(run.x0 < other.mid_x < run.x1 for other in other_labels) for run in runs)


def _on_tile(tile: Rect, names: list[Name]) -> Name | None:
    return max((name for name in names if tile.holds_middle_of(name.box)), key=lambda n: n.likelihood, default=None)


def _along_lines(found: list[Name | None], tiles: list[Rect]) -> list[Name | None]:
    """Names printed on the tiles of one row only hold for their columns, and those of one column for their rows."""
    for boxes in ([tile.transposed() for tile in tiles], tiles) if any(found) else ():
        lines = rows_of(boxes)
        printed = [[name for index in line if (name := found[index])] for line in lines]
        if len(lines) > 1 and all(len(names) == 1 for names in printed):
            by_tile = {index: name for line, [name] in zip(lines, printed, strict=True) for index in line}
            return [by_tile[index] for index in range(len(tiles))]
    return found


def _varies_across(tiles: list[Rect], names: list[str]) -> bool:
    rows = rows_of(tiles)
    varied = any(len({names[index] for index in row} - {""}) > 1 for row in rows)
    return varied or len(rows) == 1


def _score(found: list[Name | None], tiles: list[Rect], everything: list[Name]) -> float:
    used = {name for name in found if name}
    if not used:
        return 0.0
    coverage = sum(name is not None for name in found) / len(found)
    explained = sum(name.likelihood**2 for name in used) / sum(name.likelihood**2 for name in everything)
    distance = fmean(
        max(min(tile.gap(name.box) for tile, its in zip(tiles, found, strict=True) if its == name), 0) for name in used
    )
    bonus = EXPLAINED_BONUS * explained + OWN_BONUS * any(name.own for name in used)
    variety = 1.0 if len({bare(name.text) for name in used}) > 1 else ONE_NAME_WEIGHT
    # Heads that name only inputs and references leave the methods to the other axis.
    variety *= ONLY_GIVENS_WEIGHT if all(name.given for name in used) else 1.0
    likelihood = fmean(name.likelihood for name in used)
    return variety * (likelihood * (1 - COVERAGE_WEIGHT * (1 - coverage)) + bonus) - DISTANCE_PENALTY * min(
        distance, FARTHEST
    )


def _by_caption(tiles: list[Rect], caption: str, keyed: dict[str, str], methods: Methods) -> Iterator[Reading]:
    """Names that the caption lists, where their number fits the tiles."""
    lettered = [keyed[letter] for letter in ascii_lowercase[: len(keyed)] if letter in keyed]
    for across, listed in (
        (True, listed_names(caption, across=True)),
        (False, listed_names(caption, across=False)),
        (True, lettered),
    ):
        rows = rows_of([tile.transposed_if(not across) for tile in tiles])
        if len(listed) == len(tiles):
            rows = [[index for row in rows for index in row]]
        if len(listed) > 1 and all(len(row) % len(listed) == 0 for row in rows):
            by_tile = {index: listed[place % len(listed)] for row in rows for place, index in enumerate(row)}
            score = (
                fmean(map(methods.likelihood, listed)) + CAPTION_BONUS + OWN_BONUS * any(map(methods.is_own, listed))
            )
            yield Reading([by_tile[index] for index in range(len(tiles))], across, score)


def _own_label(tile: Rect, tiles: list[Rect], names: list[Name]) -> str:
    """A label that stands right over or under this tile, and is nearer to no other."""
    near = (name for name in names if tile.x0 < name.box.mid_x < tile.x1 and 0 < tile.gap(name.box) < OWN_LABEL_GAP)
    return next((name.text for name in near if min(tiles, key=name.box.gap) == tile), "")


def _hosts(host: Rect, detail: Rect) -> bool:
    return detail.area < DETAIL_AREA * host.area and host.gap(detail) < OWN_LABEL_GAP


def _host_name(tile: Rect, tiles: list[Rect], names: list[str]) -> str:
    """A detail without a label of its own takes that of the nearest large tile, or of two the one that it follows."""
    hosts = [
        (round(host.gap(tile)), host.x0 + host.y0, name)
        for host, name in zip(tiles, names, strict=True)
        if _hosts(host, tile)
    ]
    return min(hosts)[-1] if hosts else ""


def _or_given(name: str, other: str, methods: Methods) -> str:
    """An input or a reference often stands apart from the methods, with its label on the other axis."""
    if methods.role(other) not in GIVENS or methods.likelihood(other) < METHOD_LIKE:
        return name
    explicit = GROUND_TRUTH.search(other) or PLAINLY_GIVEN.search(other)
    return other if not name or (explicit and methods.role(name) not in GIVENS) else name
