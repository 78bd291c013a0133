"""What the machine finds in a paper, as plain data. Light enough for the web process to import."""

from enum import StrEnum

import msgspec

Box = tuple[float, float, float, float]
"""Left, top, right, bottom: points from the top left of the page as it is displayed, or pixels of an image."""


class UnreadableFileError(Exception):
    """A file that we cannot use. The message tells its owner the cause and the remedy, without naming the file."""


class Role(StrEnum):
    PROPOSED = "proposed"
    BASELINE = "baseline"
    REFERENCE = "reference"
    INPUT = "input"
    OTHER = "other"


class PanelProposal(msgspec.Struct):
    box: Box
    label: str
    role: Role
    group: int
    """Shared by the panels of one example, counted from 1."""
    zoom: bool = False


class ClaimProposal(msgspec.Struct):
    text: str
    """A verbatim span of one passage's text."""
    page: int
    box: Box
    leaves: list[str] = []
    """Leaf keys, best first."""


class Proposals(msgspec.Struct):
    panels: list[PanelProposal] = []
    claims: list[ClaimProposal] = []
    """Best first."""


class FoundFigure(msgspec.Struct):
    number: str
    page: int
    box: Box
    caption: str
    score: float
    """How likely it is a qualitative comparison, from 0 to 1."""
    comparison: bool
    proposals: Proposals


class FoundPassage(msgspec.Struct):
    """A paragraph or a caption. One that runs over a column or page break is whole, and placed where it starts."""

    page: int
    box: Box
    text: str


class FoundPaper(msgspec.Struct):
    title: str
    page_sizes: list[tuple[float, float]]
    figures: list[FoundFigure]
    passages: list[FoundPassage]
    venue: str = ""
    year: int | None = None
    task_type: str = ""


class Inscription(msgspec.Struct):
    """A run of text that can be seen in a figure."""

    text: str
    box: Box


class FigureImages(msgspec.Struct):
    """Lossless PNG files of equal size that cover exactly a figure's box."""

    printed: bytes
    clean: bytes | None
    """Without the text and marks drawn over the pictures; None where nothing is."""
    width: int
    height: int
