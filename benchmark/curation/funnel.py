"""How far a project's papers have come on their way to questions, and what was dropped at each step."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q

from accounts.access import Access
from accounts.models import Project
from annotation.models import Case, DataPoint, Sheet
from annotation.queue import progress_of
from annotation.records import count_by_state
from annotation.review import final_points, validated_points, waiting_for
from benchmark.judging.models import Run
from benchmark.releases.models import Release
from benchmark.releases.planning import OUT_OF_SCOPE
from papers.models import Figure
from taxonomy.codebook import NO_LEAF_FITS
from taxonomy.versions import current_version

MOST_REASONS = 4


@dataclass
class Drop:
    cause: str
    count: int
    reasons: Sequence[tuple[str, int]] = ()
    """The commonest that people gave."""


@dataclass
class Step:
    name: str
    count: int
    drops: list[Drop]
    """What does not go on to the next step."""


@dataclass
class Funnel:
    papers: Step
    figures: Step
    comparisons: Step
    annotated: Step
    points: Step
    validated: Step
    in_scope: Step
    questions: Step

    @property
    def steps(self) -> list[Step]:
        return list(vars(self).values())


@dataclass
class Todo:
    """Where work is waiting for one person."""

    annotate: int
    review: int
    adjudicate: int
    release: bool
    judge: bool
    runs: int


def funnel_of(project: Project, release: Release | None, unreleased: int) -> Funnel:
    is_comparison, is_annotated = Q(triage=Figure.Triage.COMPARISON), Q(annotated_at__isnull=False)
    figures = project.figures.aggregate(
        all=Count("pk"),
        annotated=Count("annotated_at"),
        open=Count("pk", filter=is_comparison & ~is_annotated),
        dismissed=Count("triaged_by", filter=~is_comparison & ~is_annotated),
    )
    comparisons = figures["annotated"] + figures["open"]
    barren = project.papers.filter(~Exists(Figure.objects.filter(is_comparison, paper=OuterRef("pk")))).count()
    skipped = project.sheets.filter(
        state=Sheet.State.SKIPPED, figure__triage=Figure.Triage.COMPARISON, figure__annotated_at=None
    )
    skips = sorted(skipped.values_list("figure", "skip_reason"))
    figures["skipped"] = len({figure for figure, _ in skips})

    states = count_by_state(project.data_points.exclude(standing=""))
    rejections = final_points(project).filter(state=DataPoint.State.REJECTED).values_list("review_note", flat=True)
    names = {reason.key: reason.name for reason in current_version(project).codebook.reason_by_key.values()}
    out_of_scope = validated_points(project).exclude(reason="").values_list("reason").annotate(count=Count("*"))
    reasons = [
        Drop(f"{'' if key == NO_LEAF_FITS.key else 'out of scope: '}{names.get(key, key).lower()}", count)
        for key, count in out_of_scope.order_by("reason")
    ]
    in_scope = states["validated"] - sum(drop.count for drop in reasons)

    return Funnel(
        papers=_step("Papers", project.papers.count(), Drop("with no comparison", barren)),
        figures=_step(
            "Figures",
            figures["all"],
            Drop("found not to be comparisons", figures["all"] - comparisons - figures["dismissed"]),
            Drop("ruled out by a person", figures["dismissed"]),
        ),
        comparisons=_step(
            "Comparisons",
            comparisons,
            Drop("still to annotate", figures["open"] - figures["skipped"]),
            Drop("skipped so far", figures["skipped"], _commonest(reason for _, reason in skips)),
        ),
        annotated=_step("Annotated figures", figures["annotated"]),
        points=_step(
            "Data points",
            sum(states.values()),
            Drop("awaiting review", states["submitted"]),
            Drop("held for a second annotator or adjudication", states["held"]),
            Drop("sent back", states["returned"]),
            Drop("being edited again", states["draft"]),
            Drop("rejected", states["rejected"], _commonest(rejections)),
            Drop("superseded by another sheet", states["superseded"]),
        ),
        validated=_step("Validated", states["validated"], *reasons),
        in_scope=_step("In scope", in_scope, Drop("not released yet", unreleased), *_left_out_of(release)),
        questions=_step(
            f"Questions in {str(release).lower()}" if release else "Questions",
            release.summary.counts.questions if release else 0,
        ),
    )


def todo_of(access: Access, release: Release | None, unreleased: int) -> Todo:
    runs = Run.objects.filter(release=release, result__isnull=False, is_withdrawn=False).count() if release else 0
    return Todo(
        annotate=progress_of(access).left,
        review=waiting_for(access).count(),
        adjudicate=access.project.cases.filter(state=Case.State.DISPUTED).count(),
        release=unreleased > 0,
        judge=release is not None and not runs,
        runs=runs,
    )


def _left_out_of(release: Release | None) -> list[Drop]:
    dropped = release.summary.dropped_data_points | release.summary.dropped_questions if release else {}
    return [Drop(f"left out: {cause.lower()}", count) for cause, count in dropped.items() if cause != OUT_OF_SCOPE]


def validated_since(project: Project, release: Release | None) -> int:
    points = validated_points(project).exclude(leaf="")
    return (points.filter(reviewed_at__gt=release.built_at) if release else points).count()


def _step(name: str, count: int, *drops: Drop) -> Step:
    return Step(name, count, [drop for drop in drops if drop.count])


def _commonest(reasons: Iterable[str]) -> list[tuple[str, int]]:
    return Counter(reasons).most_common(MOST_REASONS)
