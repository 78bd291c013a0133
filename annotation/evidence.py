"""A data point with its keys resolved: everything that gates check, a reviewer approves and a release copies."""

import hashlib
from collections import defaultdict

import msgspec

from annotation.content import Claim, Content, Crops, Method, Origin, Panel, Point
from papers.proposals import Box, Role

CONTEXT_ROLES = (Role.INPUT, Role.REFERENCE)


class Tile(msgspec.Struct, frozen=True):
    """A method's panel in one example."""

    method: str
    role: Role
    box: Box
    masks: tuple[Box, ...] = ()
    panel: str = ""
    """Its key in the sheet."""


class Evidence(msgspec.Struct):
    point: Point
    claim: Claim | None
    prompt: str
    crops: Crops
    winner: Tile | None
    rivals: list[Tile]
    context: list[Tile]
    """The example's inputs, then its references."""
    without_panel: list[str]
    """Chosen methods that have no such tile in the example."""
    unconfirmed_panels: int

    @property
    def candidates(self) -> list[Tile]:
        return [self.winner, *self.rivals] if self.winner else self.rivals

    @property
    def fingerprint(self) -> str:
        return hashlib.blake2b(msgspec.json.encode(self), digest_size=16).hexdigest()


def evidence_of(content: Content) -> dict[str, Evidence]:
    """By the key of each point. The content must have passed `annotation.integrity`."""
    methods = {method.key: method for method in content.methods}
    claims = {claim.key: claim for claim in content.claims}
    prompts = {example.key: example.prompt for example in content.examples}
    shelves: defaultdict[tuple[str | None, str | None, bool], list[Panel]] = defaultdict(list)
    for panel in content.panels:
        if panel.example:
            shelves[panel.example, panel.method, panel.zoom].append(panel)
    context_methods = [method for role in CONTEXT_ROLES for method in content.methods if method.role == role]

    def tile(method: Method, panel: Panel) -> Tile:
        masks = tuple(mask.box for mask in content.masks if overlap(mask.box, panel.box))
        return Tile(method.name.strip(), method.role, panel.box, masks, panel.key)

    def resolve(point: Point) -> Evidence:
        def panels_of(key: str, zoom: bool) -> list[Panel]:
            return in_reading_order(shelves.get((point.example, key, zoom), []))

        chosen = [] if point.reason else list(filter(None, [point.winner, *point.rivals]))
        offered = {key: panels_of(key, point.zoom) for key in chosen}
        found = {key: panels[point.tile] for key, panels in offered.items() if point.tile < len(panels)}
        counts = {len(panels) for panels in offered.values()}
        context: list[tuple[Method, Panel]] = []
        for method in context_methods:
            alike = panels_of(method.key, point.zoom)
            # With as many tiles as each candidate, a reference's tiles answer to theirs one by one.
            matching = alike[point.tile : point.tile + 1] if counts == {len(alike)} else alike
            context += [(method, panel) for panel in matching or panels_of(method.key, not point.zoom)]
        shown = [*found.values(), *(panel for _, panel in context)]
        return Evidence(
            point=point,
            claim=claims.get(point.claim or ""),
            prompt=prompts.get(point.example or "", "").strip(),
            crops=content.crops,
            winner=tile(methods[point.winner], found[point.winner]) if point.winner in found else None,
            rivals=[tile(methods[key], found[key]) for key in point.rivals if key in found],
            context=[tile(method, panel) for method, panel in context],
            without_panel=[methods[key].name for key in chosen if key not in found],
            unconfirmed_panels=sum(panel.origin == Origin.PROPOSED for panel in shown),
        )

    return {point.key: resolve(point) for point in content.points}


def in_reading_order(panels: list[Panel]) -> list[Panel]:
    """Row by row. A panel that starts above the middle of a row's first panel is in that row."""
    rows: list[list[Panel]] = []
    for panel in sorted(panels, key=lambda panel: panel.box[1]):
        if rows and panel.box[1] < (rows[-1][0].box[1] + rows[-1][0].box[3]) / 2:
            rows[-1].append(panel)
        else:
            rows.append([panel])
    return [panel for row in rows for panel in sorted(row, key=lambda panel: panel.box[0])]


def overlap(a: Box, b: Box) -> float:
    return max(0, min(a[2], b[2]) - max(a[0], b[0])) * max(0, min(a[3], b[3]) - max(a[1], b[1]))


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def iou(a: Box, b: Box) -> float:
    return overlap(a, b) / (area(a) + area(b) - overlap(a, b))
