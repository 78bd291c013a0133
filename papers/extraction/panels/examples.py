"""Which tiles show the same example, and which of them are magnified details."""

import re
from itertools import pairwise
from statistics import median

from papers.extraction.geometry import Rect, hull
from papers.extraction.label_text import bare
from papers.extraction.methods import BY_PRODUCT, Methods
from papers.extraction.panels.grid import rows_of
from papers.extraction.panels.likeness import Likeness
from papers.extraction.panels.naming import Reading
from papers.proposals import Role

ALIKE, NEARLY_SAME = 0.6, 0.9
"""The likeness of frames of one scene, and of two methods' results on one picture."""
ZOOM_AREA, ZOOM_HEIGHT = 0.62, 0.45
ZOOM_GAP = 7
"""In points. Details are set tight under their picture; a lower row further off is another example."""
ERROR_MAPS = re.compile(r"(?:error|residual|difference)s? (?:map|image)|residuals", re.IGNORECASE)
DETAIL_HEAD = re.compile(r"zoom|close[- ]?up|crop|detail|enlarged|magnified", re.IGNORECASE)
MAP_COLOUR_DISTANCE = 35
OVERVIEW_AREA = 1.7

Row = list[int]


def lean_to_rows(tiles: list[Rect], likeness: Likeness) -> float:
    """How much more alike the tiles are along rows than down columns."""
    columns = rows_of([tile.transposed() for tile in tiles])
    rows = rows_of(tiles)
    return likeness.along(rows) - likeness.along(columns) if len(rows) > 1 else 0.0


def find_examples(
    tiles: list[Rect], reading: Reading, likeness: Likeness, caption: str, methods: Methods
) -> tuple[list[int], set[int]]:
    """The number of each tile's example, from 1, and the indices of the tiles that are details."""
    boxes = [tile.transposed_if(not reading.across) for tile in tiles]
    keys = [bare(name) for name in reading.names]
    rows, details = _with_details(rows_of(boxes), boxes, reading.crossing, likeness)
    if ERROR_MAPS.search(caption) and _alternate(rows, likeness):
        rows = [_merged(result + errors, boxes) for result, errors in zip(rows[::2], rows[1::2], strict=True)]
    # "Zoom" or "Error" after each method starts no new example.
    starters = [
        "" if DETAIL_HEAD.match(name) or methods.role(name) is Role.OTHER else bare(name) for name in reading.names
    ]
    parted = [_cycles(row, starters) for row in rows]
    # Blocks of the same methods, whose rows are the frames or steps of one scene.
    frames = likeness.between([row for row, parts in zip(rows, parted, strict=True) if len(parts) > 1]) > ALIKE
    inputs = {bare(name) for name in reading.names if methods.role(name) is Role.INPUT}
    examples: list[Row] = []
    above: list[Row] = []
    for row, parts in zip(rows, parted, strict=True):
        # Generators share one input among several prompts, but their results differ far more than restorations do.
        maps = reading.across and _lacks_input(above, row, keys, inputs) and likeness.along(above) > ALIKE
        if not above or not (maps or (frames and len(parts) == len(above) > 1) or _wraps(above, row, keys, likeness)):
            examples += parts
            above = parts
        elif len(above) == 1 < len(parts):
            # The row above held one input for each of the examples that begin here.
            _share_out(examples.pop(), parts, boxes)
            examples += parts
            above = parts
        else:
            _share_out(row, above, boxes)
    number = {index: place for place, example in enumerate(examples, start=1) for index in example}
    details |= {index for example in examples for index in _small_details(example, tiles, keys)}
    return [number[index] for index in range(len(tiles))], details


def _share_out(row: Row, examples: list[Row], boxes: list[Rect]) -> None:
    """Adds each tile to the example that it is most in line with."""
    extents = [hull(boxes[index] for index in example) for example in examples]
    for index in row:
        overlaps = [extent.overlap_x(boxes[index]) for extent in extents]
        examples[overlaps.index(max(overlaps))].append(index)


def _merged(row: Row, boxes: list[Rect]) -> Row:
    return sorted(row, key=lambda index: boxes[index].mid_x)


def _with_details(
    rows: list[Row], boxes: list[Rect], heads: list[str], likeness: Likeness
) -> tuple[list[Row], set[int]]:
    """Joins each row of details, or headed as error maps, to the row of main tiles that it follows."""
    joined: list[Row] = []
    details: set[int] = set()
    main: Row = []
    for row in rows:
        head = heads[row[-1]] if heads[row[-1]] != heads[rows[0][-1]] else ""
        if main and (
            DETAIL_HEAD.match(head) or _hangs_from(row, main, joined[-1], boxes) or _magnifies(row, main, likeness)
        ):
            joined[-1] = _merged(joined[-1] + row, boxes)
            details.update(row)
        elif main and BY_PRODUCT.fullmatch(head):
            joined[-1] = _merged(joined[-1] + row, boxes)
        else:
            joined.append(row)
            main = row
    return joined, details


def _hangs_from(row: Row, main: Row, so_far: Row, boxes: list[Rect]) -> bool:
    """Close under the main tiles, and far lower than they are or several to each."""
    small, large = (hull(boxes[index] for index in members) for members in (row, so_far))
    height, main_height = (median(boxes[index].height for index in members) for members in (row, main))
    area, main_area = (median(boxes[index].area for index in members) for members in (row, main))
    several = len(row) >= 2 * len(main) and area < ZOOM_AREA * main_area
    gap = small.gap(large)
    return gap < small.height / 2 and (several or (height < ZOOM_HEIGHT * main_height and gap < ZOOM_GAP))


def _magnifies(row: Row, main: Row, likeness: Likeness) -> bool:
    """Framed in colour where the main tiles are not, or found within them. An input may have no detail."""
    if not 0 <= len(main) - len(row) <= 1 or likeness.between([main[-len(row) :], row]) > NEARLY_SAME:
        return False
    pairs = [(row[-place], main[-place]) for place in {1, len(row) // 2 + 1}]
    framed = all(likeness.is_framed(detail) and not likeness.is_framed(whole) for detail, whole in pairs)
    return framed or all(likeness.magnifies(detail, whole) for detail, whole in pairs)


def _alternate(rows: list[Row], likeness: Likeness) -> bool:
    """Whether every second row is in the same colours, and those are unlike the colours of the rows between."""
    if len(rows) % 2:
        return False
    maps = rows[1::2]
    apart = min(likeness.colour_distance(result, errors) for result, errors in zip(rows[::2], maps, strict=True))
    return apart > max([MAP_COLOUR_DISTANCE, *(likeness.colour_distance(*pair) for pair in pairwise(maps))])


def _cycles(row: Row, keys: list[str]) -> list[Row]:
    """Parts a row where its names start again, as when two examples stand side by side."""
    parts: list[Row] = [[]]
    for place, index in enumerate(row):
        seen = [keys[other] for other in parts[-1]]
        if keys[index] and keys[index] in seen and keys[index] != seen[-1]:
            # What leads an example, such as its overview, may have a name of its own each time.
            led = seen.index(keys[index]) == 1 and seen[-1] not in (keys[other] for other in row[place:] if keys[other])
            parts.append([parts[-1].pop()] if led and len(seen) > 2 else [])
        parts[-1].append(index)
    return parts if all(len(part) > 1 for part in parts) else [row]


def _lacks_input(above: list[Row], row: Row, keys: list[str], inputs: set[str]) -> bool:
    """The same methods again with no input of their own, such as their error maps, show the example above."""
    before, now = {keys[index] for example in above for index in example}, {keys[index] for index in row}
    return now < before - {""} and bool(before & inputs) and not now & inputs


def _wraps(above: list[Row], row: Row, keys: list[str], likeness: Likeness) -> bool:
    """Whether a row goes on with more methods on the examples above it."""
    members = [index for example in above for index in example]
    before, now = ({keys[index] for index in indices} - {""} for indices in (members, row))
    if before and now and not before & now:
        return True
    needed = ALIKE if before and now else NEARLY_SAME
    return 2 * len(before & now) <= len(now) and likeness.between([members, row]) > needed


def _small_details(example: Row, tiles: list[Rect], keys: list[str]) -> list[int]:
    """Tiles much smaller than their method's main one, and the many crops beside a single overview."""
    largest, *others = sorted(example, key=lambda index: -tiles[index].area)
    if len(others) > 2 and tiles[largest].area > OVERVIEW_AREA * tiles[others[0]].area:
        return others
    main_area = {keys[index]: tiles[index].area for index in reversed([largest, *others])}
    return [index for index in others if keys[index] and tiles[index].area < ZOOM_AREA * main_area[keys[index]]]
