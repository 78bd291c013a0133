"""Runs the gates on stored sheets."""

from annotation import gates
from annotation.content import Content
from annotation.evidence import CONTEXT_ROLES, evidence_of
from annotation.gates.gate import Finding, Setting
from annotation.models import Sheet
from papers.models import Document, Figure
from papers.text import letters
from taxonomy.codebook import Codebook
from taxonomy.versions import current_version


def setting_of(figure: Figure, content: Content, codebook: Codebook) -> Setting:
    texts = list(Document.objects.filter(paper=figure.paper_id).values_list("letters", flat=True))
    left, _, right, _ = figure.bounds
    return Setting(
        codebook=codebook,
        figure_box=figure.bounds,
        pixels_per_unit=figure.width / (right - left),
        paper_title=figure.paper.title,
        method_names=[method.name for method in content.methods if method.role not in CONTEXT_ROLES],
        quotable=" ".join([*texts, letters(figure.caption)]) if texts else None,
    )


def findings_of(sheet: Sheet) -> list[Finding]:
    content = sheet.parsed
    if not content.points:
        return []
    setting = setting_of(sheet.figure, content, current_version(sheet.project).codebook)
    return [finding for evidence in evidence_of(content).values() for finding in gates.check(evidence, setting)]
