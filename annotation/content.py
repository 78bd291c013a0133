"""What a sheet holds, as plain data. Each part has a key that is stable across the sheet's revisions.

Unfinished work is valid content, so that it can always be saved; the gates decide whether it can be submitted.
"""

from collections import Counter
from enum import StrEnum
from typing import Annotated

import msgspec
from msgspec import Meta

from papers.proposals import Box, Role
from taxonomy.codebook import Codebook

_WITHOUT_NUL = r"^[^\x00]*\Z"  # PostgreSQL cannot store it.

Key = Annotated[str, Meta(pattern=r"^[\w-]{1,64}\Z")]
Name = Annotated[str, Meta(max_length=300, pattern=_WITHOUT_NUL)]
Text = Annotated[str, Meta(max_length=5000, pattern=_WITHOUT_NUL)]


class Part(msgspec.Struct, forbid_unknown_fields=True):
    key: Key


class Origin(StrEnum):
    PROPOSED = "proposed"
    """The machine's suggestion, which nobody has confirmed."""
    CONFIRMED = "confirmed"
    CHANGED = "changed"
    """Suggested by the machine and corrected by a person."""
    DRAWN = "drawn"


class Scope(StrEnum):
    """Whether a claim was linked to one example, to several or to all."""

    EXAMPLE = "example"
    SEVERAL = "several"
    FIGURE = "figure"


class Crops(StrEnum):
    CLEAN = "clean"
    PRINTED = "printed"


class Method(Part):
    name: Name = ""
    role: Role = Role.BASELINE


class Example(Part):
    prompt: Text = ""


class Panel(Part):
    box: Box
    method: Key | None = None
    example: Key | None = None
    zoom: bool = False
    origin: Origin = Origin.DRAWN


class Mask(Part):
    """A region that is painted over in every crop, to hide text that is burnt into the pixels."""

    box: Box


class Claim(Part):
    text: Text
    page: Annotated[int, Meta(ge=1)] | None = None
    """With `box`, its place in the figure's document."""
    box: Box | None = None
    source: Name = ""
    """Where a typed claim comes from, for a figure that has no document."""


class Suggestion(msgspec.Struct, forbid_unknown_fields=True):
    """What the editor offered, kept beside what the person chose."""

    winner: Key | None = None
    rivals: list[Key] = []
    leaf: Key | None = None


class Point(Part):
    """A data point. Its candidates are methods, so their panels all come from one example and one kind of tile."""

    example: Key | None = None
    claim: Key | None = None
    scope: Scope = Scope.EXAMPLE
    winner: Key | None = None
    rivals: Annotated[list[Key], Meta(max_length=200)] = []
    zoom: bool = False
    tile: Annotated[int, Meta(ge=0)] = 0
    """Which one, in reading order, where each method has several main or zoom tiles in the example."""
    leaf: Key | None = None
    reason: Key | None = None
    criterion: Name = ""
    unsure: bool = False
    runner_up: Key | None = None
    suggestion: Suggestion | None = None
    confirmed: bool = False


class Content(msgspec.Struct, forbid_unknown_fields=True):
    methods: Annotated[list[Method], Meta(max_length=500)] = []
    examples: Annotated[list[Example], Meta(max_length=500)] = []
    panels: Annotated[list[Panel], Meta(max_length=2000)] = []
    masks: Annotated[list[Mask], Meta(max_length=2000)] = []
    claims: Annotated[list[Claim], Meta(max_length=200)] = []
    points: Annotated[list[Point], Meta(max_length=500)] = []
    crops: Crops = Crops.CLEAN


def carried_over(content: Content, codebook: Codebook) -> Content:
    """The points of each merged leaf get the leaf that took it in."""
    merged = codebook.merged_into
    points = [
        msgspec.structs.replace(point, leaf=merged[point.leaf]) if point.leaf in merged else point
        for point in content.points
    ]
    return msgspec.structs.replace(content, points=points)


def example_sizes(content: Content) -> str:
    sizes = Counter(panel.example for panel in content.panels if panel.example and not panel.zoom)
    return " ".join(map(str, sorted(sizes.values())))
