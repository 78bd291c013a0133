"""Which tiles show the same example, and which of them are magnified details."""

from statistics import median

from papers.extraction.geometry import Rect, hull
from papers.extraction.methods import bare
from papers.extraction.panels.grid import rows_of
from papers.extraction.panels.likeness import Likeness

ALIKE, NEARLY_SAME = 0.6, 0.9
"""The likeness of frames of one scene, and of two methods' results on one picture."""
ROWS_PREFERRED_BY = 0.15
ZOOM_AREA = 0.62
OVERVIEW_AREA = 2.0

Row = list[int]


def examples_run_across(tiles: list[Rect], likeness: Likeness) -> bool:
    """For a figure without names: examples are rows, unless the columns look much more alike."""
    columns = rows_of([tile.transposed() for tile in tiles])
    return likeness.along(rows_of(tiles)) + ROWS_PREFERRED_BY > likeness.along(columns)


def find_examples(
    tiles: list[Rect], names: list[str], likeness: Likeness, *, across: bool
) -> tuple[list[int], set[int]]:
    """The number of each tile's example, from 1, and the indices of the tiles that are details."""
    boxes = tiles if across else [tile.transposed() for tile in tiles]
    keys = [bare(name) for name in names]
    rows, details = _with_details(rows_of(boxes), boxes, likeness)
    parted = [_cycles(row, keys) for row in rows]
    # Blocks of the same methods, whose rows are the frames or steps of one scene.
    in_blocks = [row for row, parts in zip(rows, parted, strict=True) if len(parts) > 1]
    frames = likeness.between(in_blocks) > ALIKE
    examples: list[Row] = []
    previous: list[Row] = []
    for parts in parted:
        if len(parts) == len(previous) and (
            (frames and len(parts) > 1) or _wraps(previous[0], parts[0], keys, likeness)
        ):
            for example, part in zip(previous, parts, strict=True):
                example += part
        else:
            examples += parts
            previous = parts
    number = {index: place for place, example in enumerate(examples, start=1) for index in example}
    details |= {index for example in examples for index in _small_details(example, tiles, keys)}
    return [number[index] for index in range(len(tiles))], details


def _with_details(rows: list[Row], boxes: list[Rect], likeness: Likeness) -> tuple[list[Row], set[int]]:
    """Joins each row of details to the row of main tiles that it follows."""
    joined: list[Row] = []
    details: set[int] = set()
    main: Row = []
    for row in rows:
        if main and (_hangs_from(row, main, joined[-1], boxes) or _magnifies(row, main, likeness)):
            joined[-1] = sorted(joined[-1] + row, key=lambda index: boxes[index].mid_x)
            details.update(row)
        else:
            joined.append(row)
            main = row
    return joined, details


def _hangs_from(row: Row, main: Row, so_far: Row, boxes: list[Rect]) -> bool:
    small, large = (hull(boxes[index] for index in members) for members in (row, so_far))
    width, main_width = (median(boxes[index].width for index in members) for members in (row, main))
    height, main_height = (median(boxes[index].height for index in members) for members in (row, main))
    smaller = height < 0.45 * main_height or (
        len(row) >= 2 * len(main) and width * height < ZOOM_AREA * main_width * main_height
    )
    return smaller and small.gap(large) < small.height / 2


def _magnifies(row: Row, main: Row, likeness: Likeness) -> bool:
    if len(row) != len(main) or likeness.between([main, row]) > ALIKE:
        return False
    return all(likeness.magnifies(row[place], main[place]) for place in {len(row) // 2, len(row) - 1})


def _cycles(row: Row, keys: list[str]) -> list[Row]:
    """Parts a row where its names start again, as when two examples stand side by side."""
    parts: list[Row] = [[]]
    for index in row:
        seen = [keys[other] for other in parts[-1]]
        if keys[index] and keys[index] in seen and keys[index] != seen[-1]:
            parts.append([])
        parts[-1].append(index)
    return parts if all(len(part) > 1 for part in parts) else [row]


def _wraps(example: Row, row: Row, keys: list[str], likeness: Likeness) -> bool:
    """Whether a row goes on with more methods on the example above it."""
    before, now = ({keys[index] for index in members} - {""} for members in (example, row))
    if before and now and not before & now:
        return True
    needed = ALIKE if before and now else NEARLY_SAME
    return 2 * len(before & now) <= len(now) and likeness.between([example, row]) > needed


def _small_details(example: Row, tiles: list[Rect], keys: list[str]) -> list[int]:
    """Tiles much smaller than their method's main one, and the many crops beside a single overview."""
    largest, *others = sorted(example, key=lambda index: -tiles[index].area)
    if len(others) > 2 and tiles[largest].area > OVERVIEW_AREA * tiles[others[0]].area:
        return others
    main_area = {keys[index]: tiles[index].area for index in reversed([largest, *others])}
    return [index for index in others if keys[index] and tiles[index].area < ZOOM_AREA * main_area[keys[index]]]
