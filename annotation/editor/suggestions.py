"""What the editor offers for a person to take or leave: methods' names and claims' leaves."""

import math

import msgspec
from django.core.cache import cache

from accounts.access import Access
from accounts.models import Project
from annotation.models import DataPoint, Sheet
from papers.models import Figure
from papers.proposals import Role
from taxonomy.codebook import Codebook
from taxonomy.suggest import LearnedCues, learn_cues, suggest_leaves

MOST_CLAIMS_LEARNED = 5000
RELEARN_AT_GROWTH = 1.05
RELEARN_AFTER_SECONDS = 24 * 3600


class KnownMethod(msgspec.Struct):
    name: str
    role: Role


COMMON_METHODS = (
    KnownMethod("Input", Role.INPUT),
    KnownMethod("Ours", Role.PROPOSED),
    KnownMethod("Ground truth", Role.REFERENCE),
    KnownMethod("GT", Role.REFERENCE),
    KnownMethod("Reference", Role.REFERENCE),
)


def known_methods(access: Access, figure: Figure) -> list[KnownMethod]:
    """From this annotator's own sheets on the paper, never another's; then from its proposals; then common ones."""
    own = Sheet.objects.filter(author=access.user, figure__paper=figure.paper_id).exclude(figure=figure)
    named = [KnownMethod(method.name, method.role) for sheet in own.order_by("-pk") for method in sheet.parsed.methods]
    comparisons = Figure.objects.filter(paper=figure.paper_id, triage=Figure.Triage.COMPARISON).only("proposals")
    nearest_first = sorted(comparisons, key=lambda other: abs(other.pk - figure.pk))
    proposed = [KnownMethod(panel.label, panel.role) for other in nearest_first for panel in other.proposed.panels]
    by_name: dict[str, KnownMethod] = {}
    for method in (*named, *proposed, *COMMON_METHODS):
        by_name.setdefault(method.name.strip().casefold(), method)
    return [method for name, method in by_name.items() if name]


def leaves_for(texts: list[str], figure: Figure, project: Project, codebook: Codebook) -> dict[str, list[str]]:
    context = f"{figure.paper.title} {figure.caption}"
    learned = _learned_cues(project)
    return {text: suggest_leaves(text, codebook, context, learned) for text in texts}


def _learned_cues(project: Project) -> LearnedCues | None:
    """Learning reads many claims, so a large project does not repeat it for each approval."""
    validated = project.data_points.filter(state=DataPoint.State.VALIDATED)
    stage = int(math.log(validated.values("state")[:MOST_CLAIMS_LEARNED].count() + 1, RELEARN_AT_GROWTH))

    def learn() -> LearnedCues:
        latest = validated.exclude(leaf="").order_by("-pk")[:MOST_CLAIMS_LEARNED]
        return learn_cues(latest.values_list("claim", "leaf"))

    return cache.get_or_set(f"learned-cues-{project.pk}-{stage}", learn, RELEARN_AFTER_SECONDS)
