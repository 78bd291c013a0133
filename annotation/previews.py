"""A data point's questions as a judge will see them, before there is a release."""

from typing import NamedTuple

from annotation.blind.composite import compose
from annotation.blind.question import LETTERS, question_text, rival_groups, seeded_rank
from annotation.evidence import Evidence, Tile
from annotation.pixels import image_for_crops, pixels_of
from papers.models import Figure
from papers.png import png_of
from taxonomy.codebook import Codebook


class Preview(NamedTuple):
    text: str
    candidates: list[Tile]
    answer: str
    """A release orders the candidates afresh, so that its answers are balanced."""

    @property
    def options(self) -> list[tuple[str, str]]:
        return [(letter, tile.method) for letter, tile in zip(LETTERS, self.candidates, strict=False)]


def previews_of(evidence: Evidence, codebook: Codebook) -> list[Preview]:
    """One for each question; none while the point lacks a leaf, a winner or a rival."""
    leaf = codebook.leaf_by_key.get(evidence.point.leaf or "")
    if leaf is None or evidence.winner is None:
        return []
    previews, claim = [], evidence.claim.text if evidence.claim else ""
    for rivals in rival_groups(evidence.rivals):
        candidates = sorted(
            [evidence.winner, *rivals], key=lambda tile: seeded_rank(evidence.point.key, claim, tile.method)
        )
        previews.append(Preview(question_text(evidence, leaf), candidates, LETTERS[candidates.index(evidence.winner)]))
    return previews


def preview_png(figure: Figure, evidence: Evidence, preview: Preview) -> bytes:
    pixels = pixels_of(image_for_crops(figure, evidence.crops), figure.bounds)
    context = [(str(tile.role), pixels.cut(tile.box, tile.masks)) for tile in evidence.context]
    return png_of(compose([pixels.cut(tile.box, tile.masks) for tile in preview.candidates], context))
