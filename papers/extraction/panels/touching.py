"""Parts tiles that have no gutter between them, by the labels over them or by their seams."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from papers.extraction.geometry import Rect
from papers.extraction.panels.cutting import SMALLEST_TILE, Cutter
from papers.extraction.panels.grid import rows_of
from papers.extraction.panels.seams import Profile, even_seams, lone_seams, pooled, seam_strength, strongest_near
from papers.extraction.render import Pixels

MOST_ROUNDS = 4
SAME_SIZE = 1.6
"""In points."""
HEAD_GAP = 14
NARROWEST_COLUMN = 16
OFF_CENTRE = 0.16
MOST_WITH_DETAILS = 64
"""In a denser figure, magnified strips are too small to judge alone, and stay with their pictures."""

Cut = tuple[bool, list[int]]
"""Whether the parts stand side by side, and the pixels at which they meet."""


def part_touching(cutter: Cutter, pieces: list[Rect], heads: list[Rect]) -> list[Rect]:
    finished: list[Rect] = []
    for _ in range(MOST_ROUNDS):
        total, parts, uncut = len(finished) + len(pieces), [], []
        for piece in pieces:
            if cut := _by_heads(cutter, piece, heads):
                parts += _apply(cutter, piece, cut)
            else:
                (uncut if cutter.is_solid(piece) else finished).append(piece)
        for peers in _by_size(uncut):
            if cut := _by_seams(cutter, peers, room=(MOST_WITH_DETAILS - total) // len(peers)):
                parts += [part for piece in peers for part in _apply(cutter, piece, cut)]
            else:
                finished += peers
        pieces = parts
    return finished + pieces


def _apply(cutter: Cutter, piece: Rect, cut: Cut) -> list[Rect]:
    side_by_side, seams = cut
    end = _facing(cutter.canvas.pixels, cutter, piece, side_by_side=side_by_side).shape[1]
    bands = (cutter.canvas.band(piece, *span, side_by_side=side_by_side) for span in pairwise([0, *seams, end]))
    return [tile for band in bands for tile in cutter.cut(band, objects=not cutter.is_solid(piece))]


def _facing(image: Pixels, cutter: Cutter, piece: Rect, *, side_by_side: bool) -> Pixels:
    """A piece of the image, turned so that the cuts in question run from top to bottom."""
    part = image[cutter.canvas.window(piece)]
    return part if side_by_side else part.swapaxes(0, 1)


def _strength(cutter: Cutter, piece: Rect, *, side_by_side: bool) -> Profile:
    return seam_strength(np.ascontiguousarray(_facing(cutter.canvas.pixels, cutter, piece, side_by_side=side_by_side)))


def _by_size(pieces: list[Rect]) -> Iterator[list[Rect]]:
    while pieces:
        first = pieces[0]
        peers = [p for p in pieces if max(abs(p.width - first.width), abs(p.height - first.height)) < SAME_SIZE]
        pieces = [piece for piece in pieces if piece not in peers]
        yield peers


def _by_seams(cutter: Cutter, peers: list[Rect], room: int) -> Cut | None:
    """`room` is how many uneven parts may be added to each."""
    smallest = round(SMALLEST_TILE * cutter.canvas.scale)
    strengths = {
        side_by_side: pooled([_strength(cutter, piece, side_by_side=side_by_side) for piece in peers])
        for side_by_side in (True, False)
    }
    options = []
    for side_by_side, strength in strengths.items():
        length = len(strengths[not side_by_side])
        even, lone = even_seams(strength, length, smallest), lone_seams(strength, smallest)
        # Each strip that comes off is likely to part in two again.
        if seams := even or (lone if 2 * len(lone) <= room else []):
            options.append((float(strength[seams].mean()), side_by_side, seams))
    return max(options)[1:] if options else None


def _by_heads(cutter: Cutter, piece: Rect, heads: list[Rect]) -> Cut | None:
    """Several labels spread evenly along one piece show how many tiles it holds."""
    for side_by_side in (True, False):
        box, turned = (piece, heads) if side_by_side else (piece.transposed(), [head.transposed() for head in heads])
        along = [h for h in turned if box.x0 < h.mid_x < box.x1 and -h.height < -box.overlap_y(h) < HEAD_GAP]
        for row in rows_of(along):
            centres = [along[index].mid_x - box.x0 for index in row]
            pitch = box.width / len(centres)
            spread = all(abs(centre / pitch - place - 0.5) < OFF_CENTRE for place, centre in enumerate(centres))
            if len(centres) > 1 and pitch > NARROWEST_COLUMN and spread:
                return side_by_side, _snapped(cutter, piece, len(centres), side_by_side=side_by_side)
    return None


def _snapped(cutter: Cutter, piece: Rect, parts: int, *, side_by_side: bool) -> list[int]:
    """Even cuts, each moved to the best seam or, between objects, the least ink near it."""
    if cutter.is_solid(piece):
        evidence, slack = _strength(cutter, piece, side_by_side=side_by_side), 0.04
    else:
        evidence, slack = -_facing(cutter.ink, cutter, piece, side_by_side=side_by_side).mean(0, np.float32), 0.25
    pitch = len(evidence) / parts
    return [strongest_near(evidence, part * pitch, slack * pitch) for part in range(1, parts)]
