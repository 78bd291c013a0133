"""Everything that is proposed for one figure, given what the rest of the paper says."""

import re
from dataclasses import dataclass, field

from papers.extraction.claims import rank_claims
from papers.extraction.mentions import Sentence, split_sentences
from papers.extraction.methods import Methods
from papers.extraction.passages import Passage
from papers.proposals import ClaimProposal, PanelProposal, Role
from taxonomy.codebook import Codebook
from taxonomy.suggest import suggest_leaves


@dataclass(frozen=True)
class PaperText:
    title: str = ""
    methods: Methods = field(default_factory=Methods)
    body: list[Sentence] = field(default_factory=list)


def propose_claims(
    number: str, caption: Passage, panels: list[PanelProposal], paper: PaperText, codebook: Codebook
) -> tuple[list[ClaimProposal], float]:
    """The claims, best first, and the score of the best."""
    names = {re.sub(r"\s*\[.*", "", panel.label) for panel in panels if panel.role is Role.BASELINE} - {""}
    ranked = rank_claims(number, split_sentences(caption), paper.body, names, paper.methods)
    claims = []
    for _, sentence in ranked:
        page, box = sentence.passage.place(sentence.start, sentence.end)
        leaves = suggest_leaves(sentence.text, codebook, f"{paper.title} {caption.text}")
        claims.append(ClaimProposal(sentence.text, page, box.rounded(), leaves))
    return claims, ranked[0][0] if ranked else 0.0
