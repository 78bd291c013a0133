"""Gates on the panels that a judge would choose between."""

from itertools import combinations, product

from annotation.evidence import Evidence, area, overlap
from annotation.gates.gate import Gate, Setting, Severity, quoted

MIN_SIDE_PIXELS = 16
MIN_SHARE_INSIDE = 0.98
MAX_SHARE_OVERLAPPING = 0.1
MAX_SIZE_RATIO = 1.15


def panels_inside_figure(evidence: Evidence, setting: Setting) -> str | None:
    tiles = [*evidence.candidates, *evidence.context]
    if outside := [t.method for t in tiles if overlap(t.box, setting.figure_box) < MIN_SHARE_INSIDE * area(t.box)]:
        return f"The panel of {quoted(outside)} reaches outside the figure. Move it in, or correct the figure's bounds."
    return None


def panels_large_enough(evidence: Evidence, setting: Setting) -> str | None:
    least = MIN_SIDE_PIXELS / setting.pixels_per_unit
    if tiny := [t.method for t in evidence.candidates if min(t.box[2] - t.box[0], t.box[3] - t.box[1]) < least]:
        return f"The panel of {quoted(tiny)} is under {MIN_SIDE_PIXELS} pixels across. Draw it round the whole tile."
    return None


def panels_apart(evidence: Evidence, setting: Setting) -> str | None:
    for a, b in (*combinations(evidence.candidates, 2), *product(evidence.candidates, evidence.context)):
        if a != b and overlap(a.box, b.box) > MAX_SHARE_OVERLAPPING * min(area(a.box), area(b.box)):
            return f"The panels of {quoted([a.method, b.method])} overlap. Give each its own tile."
    return None


def candidates_share_a_scene(evidence: Evidence, setting: Setting) -> str | None:
    """An example is a row, a column or a block of panels, so no other example's panel lies between its candidates."""
    if len(evidence.candidates) < 2:
        return None
    lefts, tops, rights, bottoms = zip(*(tile.box for tile in evidence.candidates), strict=True)
    span = min(lefts), min(tops), max(rights), max(bottoms)
    if max(tops) < min(bottoms) or max(lefts) < min(rights):
        return None
    strangers = (panel for panel in setting.panels if panel.example not in {None, evidence.point.example})
    if any(overlap(panel.box, span) > area(panel.box) / 2 for panel in strangers):
        return "The candidates are scattered among other examples' panels. Check that they all show the same scene."
    return None


def winner_size_is_ordinary(evidence: Evidence, setting: Setting) -> str | None:
    rivals = [area(tile.box) for tile in evidence.rivals]
    if evidence.winner is None or len(rivals) < 2 or max(rivals) > MAX_SIZE_RATIO * min(rivals):
        return None
    if not min(rivals) / MAX_SIZE_RATIO <= area(evidence.winner.box) <= max(rivals) * MAX_SIZE_RATIO:
        return "Only the winner's panel differs in size, which could give it away. Check its box."
    return None


GATES = (
    Gate(panels_inside_figure),
    Gate(panels_large_enough),
    Gate(panels_apart),
    Gate(candidates_share_a_scene, Severity.WARNS),
    Gate(winner_size_is_ordinary, Severity.WARNS),
)
