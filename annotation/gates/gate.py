from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

import msgspec

from annotation.content import Panel
from annotation.evidence import Evidence, Tile
from papers.looks import Look
from papers.proposals import Box, Inscription
from taxonomy.codebook import Codebook


class Severity(StrEnum):
    BLOCKS = "blocks"
    WARNS = "warns"


class Twin(msgspec.Struct):
    """A submitted data point on another figure, of this paper or perhaps of another version of it."""

    twin_key: str
    sketch: bytes
    claim: str
    same_paper: bool
    where: str


class Setting(msgspec.Struct):
    """What a data point is checked against."""

    codebook: Codebook
    paper_title: str
    method_names: list[str]
    look: Callable[[Tile], Look]
    same_pixels: Callable[[Tile, Tile], bool]
    figure_box: Box = (0, 0, 0, 0)
    pixels_per_unit: float = 1
    quotable: str | None = None
    """The paper's text as `papers.text.letters` reduces it; None where there is no PDF."""
    panels: list[Panel] = []
    inscriptions: list[Inscription] = []
    points: list[Evidence] = []
    """All of the sheet's, in order."""
    twins: list[Twin] = []


class Finding(msgspec.Struct):
    gate: str
    severity: Severity
    message: str
    point: str

    @property
    def blocks(self) -> bool:
        return self.severity == Severity.BLOCKS


class Gate(NamedTuple):
    check: Callable[[Evidence, Setting], str | None]
    """Returns a message that says how to mend the record, or None if it passes."""
    severity: Severity = Severity.BLOCKS
    out_of_scope_too: bool = False

    @property
    def name(self) -> str:
        return self.check.__name__

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()

    def applies_to(self, evidence: Evidence) -> bool:
        return self.out_of_scope_too or not evidence.point.reason


def quoted(names: list[str]) -> str:
    return ", ".join(f"“{name or 'unnamed'}”" for name in names)
