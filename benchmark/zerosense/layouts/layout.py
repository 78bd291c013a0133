"""A page as boxes of text, whatever it came from."""

from pathlib import Path

import msgspec

from papers.extraction.geometry import Rect
from papers.proposals import UnreadableFileError

MOST_OUTSIDE = 0.02
"""Of the page's size. Annotators and OCR overshoot an edge by a few pixels."""
NO_TEXT = "It has no text."


class PageError(UnreadableFileError):
    """One page cannot be made. The message gives the cause, without naming the page."""


class Block(msgspec.Struct):
    box: Rect
    text: str
    size: float | None = None
    """The font size. None has it solved from the box."""
    pitch: float | None = None
    """From one baseline to the next."""


class Origin(msgspec.Struct):
    """The source page, for a background."""

    file: Path
    pdf_page: int | None = None
    lettered: list[Rect] = []
    """On an image, every box with text to remove, whether or not it is set again."""


class Layout(msgspec.Struct):
    name: str
    width: float
    height: float
    blocks: list[Block]
    """In reading order."""
    origin: Origin | None = None
    """None for plain text, whose lengths are already the pixels to be drawn."""


def on_page(box: Rect, width: float, height: float) -> Rect:
    page = Rect(0, 0, width, height)
    allowed = page.grown(MOST_OUTSIDE * page.long_side)
    if box.clipped(allowed) != box:
        corners = ", ".join(f"{corner:.0f}" for corner in box)
        raise PageError(f"The box ({corners}) lies outside the page, which is {width:.0f} by {height:.0f}.")
    return box.clipped(page)
