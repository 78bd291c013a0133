"""Proposals for a figure that was uploaded as an image."""

import math

import numpy as np
from msgspec.structs import replace
from PIL import Image

from papers.extraction.figure import PaperText, propose_claims
from papers.extraction.geometry import Rect
from papers.extraction.methods import find_methods
from papers.extraction.panels.canvas import Canvas
from papers.extraction.panels.proposal import propose_panels
from papers.extraction.paragraphs import Kind
from papers.extraction.passages import Passage, PlacedLine
from papers.extraction.render import Pixels
from papers.proposals import Proposals
from taxonomy.codebook import Codebook

PRINTED_DIAGONAL = 520
"""In points. An image has no printed size, so it is examined as if it were a typical figure."""


def propose_image(image: Image.Image, caption: str, codebook: Codebook) -> Proposals:
    """Boxes are in pixels. Claims are sentences of the caption, placed on the whole image as page 1."""
    whole = Rect(0, 0, image.width, image.height)
    pixels_per_point = math.hypot(image.width, image.height) / PRINTED_DIAGONAL
    box = whole.scaled(1 / pixels_per_point)

    def render(scale: float) -> Pixels:
        size = max(round(box.width * scale), 1), max(round(box.height * scale), 1)
        return np.asarray(image.resize(size, Image.Resampling.BILINEAR, reducing_gap=2))

    text = PaperText(methods=find_methods("", caption, caption))
    panels = [
        replace(panel, box=Rect(*panel.box).scaled(pixels_per_point).clipped(whole).rounded())
        for panel in propose_panels(Canvas(box, render, [box], []), caption, text.methods).proposals
    ]
    claims, _ = propose_claims(
        "", Passage(caption, Kind.FIGURE_CAPTION, [PlacedLine(0, 1, whole)]), panels, text, codebook
    )
    return Proposals(panels, claims)
