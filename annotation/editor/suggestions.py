"""What the editor offers for a person to take or leave: methods' names and claims' leaves."""

import math
from typing import Any

import msgspec
from django.core.cache import cache
from django.db.models import QuerySet

from accounts.access import Access
from accounts.compiled import Compiled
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


COMMON_METHODS = {
    "Input": Role.INPUT,
    "Ours": Role.PROPOSED,
    "Ground truth": Role.REFERENCE,
    "GT": Role.REFERENCE,
    "Reference": Role.REFERENCE,
}


def known_methods(access: Access, figure: Figure) -> list[KnownMethod]:
    """From this annotator's own sheets on the paper, never another's; then from its proposals; then common ones."""
    named = [
        (each["name"], each["role"]) for own in _own_methods(access.user_id, figure.paper_id, figure.pk) for each in own
    ]
    nearest_first = sorted(_proposed_panels(figure.paper_id), key=lambda other: abs(other[0] - figure.pk))
    proposed = [(panel["label"], panel["role"]) for _, panels in nearest_first for panel in panels or []]
    by_name: dict[str, KnownMethod] = {}
    for name, role in dict.fromkeys([*named, *proposed, *COMMON_METHODS.items()]):
        by_name.setdefault(name.strip().casefold(), KnownMethod(name, Role(role)))
    return [method for name, method in by_name.items() if name]


@Compiled
def _own_methods(author: int | None, paper: int, but_for_figure: int) -> QuerySet[Sheet, Any]:
    sheets = Sheet.objects.filter(author=author, figure__paper=paper).exclude(figure=but_for_figure)
    return sheets.order_by("-pk").values_list("content__methods", flat=True)


@Compiled
def _proposed_panels(paper: int) -> QuerySet[Figure, tuple[int, Any]]:
    return Figure.objects.filter(paper=paper, triage=Figure.Triage.COMPARISON).values_list("pk", "proposals__panels")


def leaves_for(texts: list[str], figure: Figure, project: Project, codebook: Codebook) -> dict[str, list[str]]:
    context = f"{figure.paper.title} {figure.caption}"
    learned = _learned_cues(project)
    return {text: suggest_leaves(text, codebook, context, learned) for text in texts}


def _learned_cues(project: Project) -> LearnedCues | None:
    """Learning reads many claims, so a large project does not repeat it for each approval."""
    stage = int(math.log(_validated.count(project.pk) + 1, RELEARN_AT_GROWTH))

    def learn() -> LearnedCues:
        latest = project.data_points.filter(state=DataPoint.State.VALIDATED).exclude(leaf="").order_by("-pk")
        return learn_cues(latest.values_list("claim", "leaf")[:MOST_CLAIMS_LEARNED])

    return cache.get_or_set(f"learned-cues-{project.pk}-{stage}", learn, RELEARN_AFTER_SECONDS)


@Compiled
def _validated(project: int) -> QuerySet[DataPoint, Any]:
    validated = DataPoint.objects.filter(project=project, state=DataPoint.State.VALIDATED)
    return validated.values("state")[:MOST_CLAIMS_LEARNED]
