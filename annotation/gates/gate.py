from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

import msgspec

from annotation.evidence import Evidence
from papers.proposals import Box
from taxonomy.codebook import Codebook


class Severity(StrEnum):
    BLOCKS = "blocks"
    WARNS = "warns"


class Setting(msgspec.Struct):
    """What a data point is checked against."""

    codebook: Codebook
    figure_box: Box
    pixels_per_unit: float
    paper_title: str
    method_names: list[str]
    quotable: str | None
    """The paper's text as `papers.text.letters` reduces it; None where there is no PDF."""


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

    def applies_to(self, evidence: Evidence) -> bool:
        return self.out_of_scope_too or not evidence.point.reason


def quoted(names: list[str]) -> str:
    return ", ".join(f"“{name or 'unnamed'}”" for name in names)
