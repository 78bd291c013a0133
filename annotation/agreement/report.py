"""How far two annotators agreed, over all the figures that both have submitted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from annotation.agreement.comparing import Comparison
from annotation.agreement.estimates import Estimate, Unit, alpha_of, mean_of
from taxonomy.codebook import Codebook

OUT_OF_SCOPE = "Out of scope"


@dataclass
class Report:
    figures: int
    panel_overlap: Estimate | None
    paired: int
    unpaired: int
    winner_agreement: Estimate | None
    axis_alpha: Estimate | None
    leaf_alpha: Estimate | None
    leaves: list[str]
    confusion: list[tuple[str, list[int]]]
    """For each leaf that the first annotator chose, how often the second chose each."""


def report_on(comparisons: Sequence[Comparison], codebook: Codebook) -> Report:
    # Comparisons are stored as they were first made, so they may name leaves that have gone since.
    present = {key: key for key in (*codebook.leaf_by_key, *codebook.former_by_key)} | codebook.merged_into
    leaf_names = {key: codebook.name_of(now) for key, now in present.items()}
    heirs = {key: next(iter(former.successors), key) for key, former in codebook.former_by_key.items()}
    axes = {key: leaf.axis if (leaf := codebook.leaf_by_key.get(heirs.get(key, key))) else key for key in present}

    def units(names: dict[str, str]) -> list[list[Unit]]:
        labels = ([pair.labels for pair in comparison.pairs if pair.is_matched] for comparison in comparisons)
        return [
            [(names.get(a or "", OUT_OF_SCOPE), names.get(b or "", OUT_OF_SCOPE)) for a, b in each] for each in labels
        ]

    winners = [[pair.same_winner for pair in each.pairs if pair.same_winner is not None] for each in comparisons]
    leaves = units(leaf_names)
    cells = Counter(unit for figure in leaves for unit in figure)
    given = {name for unit in cells for name in unit}
    used = [name for name in dict.fromkeys((*leaf_names.values(), OUT_OF_SCOPE)) if name in given]
    return Report(
        figures=len(comparisons),
        panel_overlap=mean_of([(each.overlap, each.panels) for each in comparisons]),
        paired=cells.total(),
        unpaired=sum(len(each.pairs) for each in comparisons) - cells.total(),
        winner_agreement=mean_of([(sum(same), len(same)) for same in winners]),
        axis_alpha=alpha_of(units(axes)),
        leaf_alpha=alpha_of(leaves),
        leaves=used,
        confusion=[(first, [cells[first, second] for second in used]) for first in used],
    )
