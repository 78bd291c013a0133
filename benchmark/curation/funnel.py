"""How far a project's papers have come on their way to results."""

from dataclasses import dataclass

from django.db.models import Count

from accounts.access import Access
from annotation.models import DataPoint
from annotation.queue import free_figures, own_open_sheets
from annotation.review import waiting_for
from benchmark.judging.models import Run
from benchmark.releases.models import Release
from papers.models import Figure


@dataclass
class Funnel:
    papers: int
    figures: int
    comparisons: int
    annotated_figures: int
    points: dict[str, int]
    """By state."""
    release: Release | None
    runs: int
    to_annotate: int
    to_review: int
    unreleased: bool

    @property
    def is_empty(self) -> bool:
        return not self.papers

    @property
    def questions(self) -> int:
        return self.release.summary["questions"] if self.release else 0

    @property
    def awaits_judge(self) -> bool:
        return self.release is not None and not self.runs


def funnel_of(access: Access) -> Funnel:
    project = access.project
    figures = dict(project.figures.values_list("triage").annotate(Count("pk")))
    points = dict(project.data_points.values_list("state").annotate(Count("pk")))
    release = project.releases.first()
    validated = project.data_points.filter(state=DataPoint.State.VALIDATED).exclude(leaf="")
    return Funnel(
        papers=project.papers.count(),
        figures=sum(figures.values()),
        comparisons=figures.get(Figure.Triage.COMPARISON, 0),
        annotated_figures=project.sheets.filter(submitted_at__isnull=False).values("figure").distinct().count(),
        points={state: points.get(state, 0) for state in DataPoint.State.values},
        release=release,
        runs=Run.objects.filter(release=release, result__isnull=False).count() if release else 0,
        to_annotate=free_figures(access).count() + own_open_sheets(access).count(),
        to_review=waiting_for(access).count(),
        unreleased=(validated.filter(reviewed_at__gt=release.built_at) if release else validated).exists(),
    )
