"""Parts tiles that have no gutter between them, by the labels over them or by their seams."""

import math
import random
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

import numpy as np

from papers.extraction.geometry import Rect, hull
from papers.extraction.panels.cutting import SMALLEST_TILE, Cutter
from papers.extraction.panels.grid import rows_of
from papers.extraction.panels.seams import (
    Profile,
    even_gaps,
    even_seams,
    lone_seams,
    pooled,
    seam_strength,
    strongest_near,
)

MOST_ROUNDS = 4
SAMPLED_ROWS, SAMPLED_PEERS = 64, 8
SAME_SIZE = 0.05
FEWEST_PEERS = 3
THINNEST_STRIP, MAIN_SHARE = 0.14, 0.55
ELONGATED, ELONGATED_ON_BLACK = 1.3, 1.8
CLUMP_AREA, SMALLEST_GUIDE = 1.7, 0.125
HEAD_GAP, TALLEST_HEAD, NARROWEST_COLUMN = 14, 20, 16
"""In points."""
NARROWEST_SHAPE = 0.6
"""Width over height, for the parts of a small piece."""
TILE_OFF_CENTRE, OBJECT_OFF_CENTRE = 0.18, 0.3
"""How far a label may be from the middle of its part, in widths of a part."""
TILE_SLACK, OBJECT_SLACK = 0.04, 0.35
"""How far a cut may move from its even place, likewise."""
FAINT_SEAM, NEARLY_BLANK = 0.35, 0.9
MOST_WITH_DETAILS = 64
"""In a denser figure, magnified strips are too small to judge alone, and stay with their pictures."""

Cut = tuple[bool, list[float]]
"""Whether the parts stand side by side, and where they meet, as shares of the whole."""


def part_touching(cutter: Cutter, pieces: list[Rect], heads: list[Rect]) -> list[Rect]:
    finished: list[Rect] = []
    for _ in range(MOST_ROUNDS):
        total = len(finished) + len(pieces)
        parts: list[Rect] = []
        uncut: list[Rect] = []
        objects = [piece for piece in pieces if not cutter.is_solid(piece)]
        for piece in pieces:
            guides = heads + _smaller_objects(piece, objects) if piece in objects else heads
            if cut := _by_heads(cutter, piece, guides):
                parts += _apply(cutter, piece, cut)
            else:
                (finished if piece in objects else uncut).append(piece)
        for peers in _by_size(uncut):
            if cut := _by_seams(cutter, peers, room=(MOST_WITH_DETAILS - total) // len(peers)):
                parts += [part for piece in peers for part in _apply(cutter, piece, cut)]
            else:
                finished += peers
        pieces = parts
    return finished + pieces


def _smaller_objects(piece: Rect, objects: list[Rect]) -> list[Rect]:
    """Objects that stand apart in the next row or column show where an oversized clump should part."""
    if piece.area < CLUMP_AREA * median(other.area for other in objects):
        return []
    return [other for other in objects if SMALLEST_GUIDE * piece.area < other.area < piece.area]


def _apply(cutter: Cutter, piece: Rect, cut: Cut) -> list[Rect]:
    side_by_side, seams = cut
    end = cutter.canvas.facing(piece, side_by_side=side_by_side).shape[1]
    edges = [round(share * end) for share in (0, *seams, 1)]
    bands = (cutter.canvas.band(piece, *span, side_by_side=side_by_side) for span in pairwise(edges))
    return [tile for band in bands for tile in cutter.cut(band, objects=not cutter.is_solid(piece))]


def _strength(cutter: Cutter, piece: Rect, *, side_by_side: bool) -> Profile:
    pixels = cutter.canvas.facing(piece, side_by_side=side_by_side)
    return seam_strength(np.ascontiguousarray(pixels[:: max(len(pixels) // SAMPLED_ROWS, 1)]))


def _by_size(pieces: list[Rect]) -> Iterator[list[Rect]]:
    def same_size(first: Rect, second: Rect) -> bool:
        sides = ((first.width, second.width), (first.height, second.height))
        return all(math.isclose(*pair, rel_tol=SAME_SIZE, abs_tol=1.5) for pair in sides)

    while pieces:
        peers = [piece for piece in pieces if same_size(piece, pieces[0])]
        pieces = [piece for piece in pieces if piece not in peers]
        yield peers


def _by_seams(cutter: Cutter, peers: list[Rect], room: int) -> Cut | None:
    """`room` is how many uneven parts may be added to each."""
    smallest = round(SMALLEST_TILE * cutter.canvas.scale)
    # Not every nth, which would pick one column of a grid.
    sample = random.Random(0).sample(peers, min(len(peers), SAMPLED_PEERS))
    profiles = {way: [_strength(cutter, piece, side_by_side=way) for piece in sample] for way in (True, False)}
    strengths = {way: pooled(each) for way, each in profiles.items()}
    options = []
    for side_by_side, strength in strengths.items():
        # One of several tiles of ordinary shape is most likely whole, whatever lines its scene has.
        elongated = len(strength) > ELONGATED * len(strengths[not side_by_side])
        likely_whole = not elongated and len(peers) >= FEWEST_PEERS
        even = [] if likely_whole else even_seams(strength, 2 * smallest)
        if not even and elongated and _spans_figure(cutter, peers[0], side_by_side=side_by_side):
            # Masks on black show no seams, but the photographs beside them do.
            clearest = max((even_seams(own[: len(strength)], 2 * smallest) for own in profiles[side_by_side]), key=len)
            even = clearest if len(clearest) > 1 else []
        narrowest = min(max(smallest, round(THINNEST_STRIP * len(strength))), 3 * smallest)
        lone = lone_seams(strength, narrowest) if len(strength) > 4 * smallest else []
        # Peers that show one scene share its horizon too, so only a strip at the far end comes off them.
        lone = [at for at in lone if not likely_whole or at > MAIN_SHARE * len(strength)]
        # Each strip that comes off is likely to part in two again.
        if seams := even or (lone if 2 * len(lone) <= room else []):
            options.append((float(strength[seams].mean()), side_by_side, [at / len(strength) for at in seams]))
    return max(options)[1:] if options else _by_dark_ground(cutter, peers)


def _spans_figure(cutter: Cutter, piece: Rect, *, side_by_side: bool) -> bool:
    part, whole = (box.transposed_if(not side_by_side) for box in (piece, cutter.canvas.box))
    return part.width > whole.width / 2


def _by_dark_ground(cutter: Cutter, peers: list[Rect]) -> Cut | None:
    """Only a piece as long as most of the figure, or a mask of two objects would come apart."""
    for side_by_side in (True, False):
        pixels = cutter.canvas.facing(peers[0], side_by_side=side_by_side)
        length, spans = pixels.shape[1], _spans_figure(cutter, peers[0], side_by_side=side_by_side)
        long = spans and (len(peers) == 1 or length > ELONGATED_ON_BLACK * len(pixels))
        if long and (gaps := even_gaps(pixels, round(NARROWEST_COLUMN * cutter.canvas.scale))):
            return side_by_side, [gap / length for gap in gaps]
    return None


def _by_heads(cutter: Cutter, piece: Rect, heads: list[Rect]) -> Cut | None:
    """Several labels spread evenly along one piece show how many tiles it holds."""
    for side_by_side in (True, False):
        box, *turned = (box.transposed_if(not side_by_side) for box in (piece, *heads))
        whole = cutter.canvas.box.width if side_by_side else cutter.canvas.box.height
        large = box.width > whole / 3
        narrowest = max(NARROWEST_COLUMN, 0 if large else NARROWEST_SHAPE * box.height)
        if box.width < 2 * narrowest:
            continue
        slack = TILE_OFF_CENTRE if cutter.is_solid(piece) else OBJECT_OFF_CENTRE
        along = [head for head in turned if box.x0 < head.mid_x < box.x1 and head.overlap_y(box) < head.height / 2]
        for indices in rows_of(along):
            row = [along[index] for index in indices]
            if 1 < len(row) <= box.width / narrowest and _off_centre(row, box) < slack:
                trusted = large and hull(row).gap(box) < HEAD_GAP and hull(row).height < TALLEST_HEAD
                if seams := _even_cuts(cutter, piece, len(row), side_by_side=side_by_side, trusted=trusted):
                    return side_by_side, seams
    return None


def _off_centre(row: list[Rect], box: Rect) -> float:
    """How far the labels are from the middles of equal parts of the box, in widths of a part."""
    pitch = box.width / len(row)
    return max(abs((head.mid_x - box.x0) / pitch - place - 0.5) for place, head in enumerate(row))


def _even_cuts(cutter: Cutter, piece: Rect, parts: int, *, side_by_side: bool, trusted: bool) -> list[float]:
    """Each is moved to the best seam or, between objects, the least ink. Unless trusted, the pixels must agree."""
    solid = cutter.is_solid(piece)
    if solid:
        evidence, slack, needed = _strength(cutter, piece, side_by_side=side_by_side), TILE_SLACK, FAINT_SEAM
    else:
        ink = cutter.ink[cutter.canvas.window(piece)]
        evidence, slack, needed = 1 - ink.mean(0 if side_by_side else 1, np.float32), OBJECT_SLACK, NEARLY_BLANK
    pitch = len(evidence) / parts
    seams = [strongest_near(evidence, part * pitch, slack * pitch) for part in range(1, parts)]
    agreed = np.median(evidence[seams]) > needed
    # Tightly set labels can be miscounted, so plain seams elsewhere overrule them.
    overruled = solid and even_seams(evidence, round(NARROWEST_COLUMN * cutter.canvas.scale))
    return [at / len(evidence) for at in seams] if agreed or (trusted and not overruled) else []
