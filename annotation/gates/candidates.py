"""Gates on the panels that a judge would choose between."""

from itertools import combinations, product

from annotation.evidence import CONTEXT_ROLES, Evidence, area, overlap
from annotation.gates.gate import Gate, Setting, Severity, quoted
from papers.text import letters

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


def candidates_are_outputs(evidence: Evidence, setting: Setting) -> str | None:
    if context := [tile.method for tile in evidence.candidates if tile.role in CONTEXT_ROLES]:
        return f"{quoted(context)} is a reference or input, so it cannot be a candidate. Drop it, or change its role."
    return None


def methods_are_named(evidence: Evidence, setting: Setting) -> str | None:
    if not all(letters(tile.method) for tile in evidence.candidates):
        return "A candidate's method has no name. Name it as the figure does."
    # Only case and spaces are ignored: "PointNet" and "PointNet++" are two methods.
    names = ["".join(tile.method.casefold().split()) for tile in evidence.candidates]
    if len(set(names)) < len(names):
        return "Two candidates have the same name. Give each method its own."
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
    Gate(candidates_are_outputs),
    Gate(methods_are_named),
    Gate(winner_size_is_ordinary, Severity.WARNS),
)
