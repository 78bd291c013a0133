"""Running our gates on a published question, as far as its record allows."""

from functools import cache

from PIL import Image

from annotation import gates
from annotation.content import Claim, Crops, Point
from annotation.evidence import Evidence, Tile
from annotation.gates import claims, completeness, names, pixels, wording
from annotation.gates.gate import Gate, Setting
from annotation.gates.mentions import SELF_REFERENCE
from benchmark.releases.frozen import Frozen
from papers.looks import Look, look_of, same_pixels
from papers.proposals import Role
from taxonomy.codebook import Codebook

# The other gates need the PDF, OCR or the whole figure, which the published release does not have.
TEXT_GATES = (
    Gate(completeness.has_claim),
    Gate(completeness.reference_is_shown),
    Gate(completeness.prompt_is_shown),
    *names.GATES,
    Gate(claims.claim_names_a_preference),
    Gate(claims.winner_is_not_the_loser),
    *wording.GATES,
)


def failed_gates(question: Frozen, crops: list[Image.Image], title: str, codebook: Codebook) -> list[str]:
    """It is audited as its authors ask it: with no reference and no prompt."""
    tiles = [
        Tile(name, Role.PROPOSED if SELF_REFERENCE.search(name) else Role.BASELINE, (0, 0, 1, 1), panel=str(index))
        for index, name in enumerate(question.methods)
    ]
    leaf = next(leaf.key for leaf in codebook.leaves if leaf.name == question.leaf)
    evidence = Evidence(
        point=Point("published", leaf=leaf, criterion=question.criterion or question.text),
        claim=Claim("published", question.claim),
        prompt="",
        crops=Crops.PRINTED,
        winner=tiles.pop(question.winner),
        rivals=tiles,
        context=[],
        without_panel=[],
        unconfirmed_panels=0,
    )

    @cache
    def look(tile: Tile) -> Look:
        return look_of(crops[int(tile.panel)])

    def same(first: Tile, second: Tile) -> bool:
        return same_pixels(crops[int(first.panel)], crops[int(second.panel)])

    setting = Setting(codebook, title, question.methods, look, same)
    return [finding.gate for finding in gates.check(evidence, setting, (*TEXT_GATES, *(pixels.GATES if crops else ())))]
