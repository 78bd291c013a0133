"""The boxes of a figure's panels."""

from bisect import bisect
from itertools import accumulate
from statistics import median

import numpy as np

from papers.extraction.geometry import Rect, hull
from papers.extraction.panels.canvas import PALE_LEVEL, Canvas, Mask
from papers.extraction.panels.cutting import BAR_ASPECT, Cutter
from papers.extraction.panels.labels import phrase_boxes
from papers.extraction.panels.lettering import Strip, find_lettering
from papers.extraction.panels.pictures import visible_pictures
from papers.extraction.panels.touching import part_touching

FEWEST_SEPARATE_PICTURES = 3
ROW_ASPECT = 2.2
"""A picture this much longer than it is wide may be a whole row or column of objects."""
HALO, THICKEST_BAR, FLUSH = 2.0, 11, 1.2
"""In points."""
PAPER_SHARE = 0.25
ONE_OBJECT = 1.15
"""Parts are joined up to this multiple of the usual object's size."""
MOSTLY, SCRAP_SHARE = 0.8, 0.2
SPECK_SHARE = 0.04
"""A tile with less than this share of the usual area is an icon or a legend's swatch."""


def find_tiles(canvas: Canvas) -> tuple[list[Rect], list[Strip]]:
    """The tiles, and the strips of lettering between them."""
    pictures = visible_pictures(canvas) or [canvas.box]
    composite = {picture for picture in pictures if _may_hold_several(picture, pictures)}
    phrases = phrase_boxes(canvas.lines)
    ink = _without(canvas, canvas.ink, [word.box for line in canvas.lines for word in line])
    # Separate pictures with text round them have no labels in their pixels.
    strips = find_lettering(canvas, ink) if composite or len(phrases) < 2 else []
    cutter = Cutter(canvas, _without(canvas, ink, [strip.box for strip in strips]))
    pieces = _with_white_parts({box: cutter.cut(box, objects=box in composite) for box in pictures})
    heads = [box for box in phrases + [strip.box for strip in strips] if not _on_any(box, pieces)]
    bars = [piece for piece in pieces if piece.short_side < THICKEST_BAR and cutter.is_bar(piece)]
    tiles = _without_furniture(cutter, part_touching(cutter, [piece for piece in pieces if piece not in bars], heads))
    objects = [tile for tile in tiles if not cutter.is_solid(tile)]
    tiles = [tile for tile in tiles if tile not in objects] + [_without_halo(cutter, tile) for tile in _mended(objects)]
    return tiles, [strip for strip in strips if not _on_any(strip.box, tiles)]


def _with_white_parts(cut: dict[Rect, list[Rect]]) -> list[Rect]:
    """A white sky is no margin: it is on one side only, and other pictures of the same size are full."""

    def sides_reached(picture: Rect) -> int:
        pieces = cut[picture]
        return sum(abs(a - b) < FLUSH for a, b in zip(picture, pieces[0], strict=True)) if len(pieces) == 1 else 0

    def is_overexposed(picture: Rect) -> bool:
        peers = (
            other for other in cut if abs(other.width - picture.width) + abs(other.height - picture.height) < FLUSH
        )
        return sides_reached(picture) == 3 and any(sides_reached(peer) == 4 for peer in peers)

    return [piece for picture, pieces in cut.items() for piece in ([picture] if is_overexposed(picture) else pieces)]


def _on_any(text: Rect, tiles: list[Rect]) -> bool:
    return any(text.share_in(tile) > 0.5 for tile in tiles)


def _may_hold_several(picture: Rect, pictures: list[Rect]) -> bool:
    peers = sum(other.area > picture.area / 4 for other in pictures)
    return peers < FEWEST_SEPARATE_PICTURES or picture.long_side > ROW_ASPECT * picture.short_side


def _without(canvas: Canvas, ink: Mask, texts: list[Rect]) -> Mask:
    """Rubs out the text that stands on paper, with the halo round it."""
    ink = ink.copy()
    for text in texts:
        halo = canvas.window(text.grown(HALO))
        ground = canvas.darkest[canvas.window(text)]
        if np.count_nonzero(ground > PALE_LEVEL) > PAPER_SHARE * ground.size:
            ink[halo][canvas.darkest[halo] > PALE_LEVEL] = 0
            ink[canvas.window(text.grown(HALO / 4))] = 0
    return ink


def _mended(objects: list[Rect]) -> list[Rect]:
    """Joins parts that together are no larger than the usual object, such as those of a broken line drawing."""
    if len(objects) < FEWEST_SEPARATE_PICTURES:
        return objects
    width, height = (ONE_OBJECT * median(sides) for sides in zip(*((o.width, o.height) for o in objects), strict=True))
    mended: list[Rect] = []
    for part in sorted(objects, key=lambda part: -part.area):
        for index, whole in enumerate(mended):
            joined = hull((whole, part))
            if joined.width <= max(width, whole.width) and joined.height <= max(height, whole.height):
                mended[index] = joined
                break
        else:
            mended.append(part)
    return mended


def _without_halo(cutter: Cutter, tile: Rect) -> Rect:
    """JPEG noise makes an object on white look a little larger than it is."""
    core = cutter.canvas.trimmed(tile, cutter.firm_ink)
    inner = tile.grown(-min(2 * HALO, tile.short_side / 8))
    return hull((core, inner)) if core else tile


def _is_flush_under(strip: Rect, whole: Rect) -> bool:
    """As a magnified strip is. A colour bar stands off from its picture."""
    return max(abs(strip.x0 - whole.x0), abs(strip.x1 - whole.x1), abs(strip.y0 - whole.y1)) < FLUSH


def _without_furniture(cutter: Cutter, tiles: list[Rect]) -> list[Rect]:
    """Drops colour bars, icons, swatches, and among photographs the scraps of frames and text."""
    if not tiles:
        return []
    # The tiles that make up most of the area, however many scraps lie round them.
    by_area = sorted(tiles, key=lambda tile: -tile.area)
    areas = list(accumulate(tile.area for tile in by_area))
    large = by_area[: bisect(areas, MOSTLY * areas[-1]) + 1]
    usual_area, usual_side = median(tile.area for tile in large), median(tile.short_side for tile in large)
    among_photographs = sum(map(cutter.is_solid, large)) > MOSTLY * len(large)

    def is_furniture(tile: Rect) -> bool:
        thin = tile.long_side > BAR_ASPECT * tile.short_side and tile.short_side < usual_side / 3
        bar = thin and not any(_is_flush_under(tile, whole) for whole in large)
        scrap = among_photographs and tile.area < SCRAP_SHARE * usual_area and not cutter.is_solid(tile)
        return bar or scrap or tile.area < SPECK_SHARE * usual_area

    return [tile for tile in tiles if not is_furniture(tile)]
