"""Building a release from a project's validated data points, or again from an earlier release."""

from collections import Counter

import msgspec

from accounts.errors import RefusedError
from accounts.models import Project
from benchmark.releases.frozen import PaperDetails, Settings, counts_of
from benchmark.releases.models import Forecast, Release
from benchmark.releases.planning import OPTED_OUT, plan_release, settled_sides
from benchmark.releases.publishing import Contents, publishing
from benchmark.releases.rendering import render
from jobs.attempts import Attempt
from papers.models import Paper
from papers.text import count_of


def forecast_release(attempt: Attempt, settings: Settings, *, new_split: bool) -> None:
    project = attempt.access.project
    summary = plan_release(attempt, settings, {} if new_split else settled_sides(project)).summary
    with attempt.writing():
        Forecast.objects.update_or_create(
            project=project, defaults={"summary_json": msgspec.json.encode(summary).decode()}
        )
        attempt.finish(f"It would have {count_of(summary.counts.questions, 'question')}")


def build_release(attempt: Attempt, settings: Settings, *, new_split: bool) -> None:
    project = attempt.access.project
    settled = settled_sides(project)
    plan = plan_release(attempt, settings, {} if new_split else settled)
    if not plan.questions:
        dropped = plan.summary.dropped_data_points | plan.summary.dropped_questions
        raise RefusedError(
            f"No validated data point makes a question. {'; '.join(f'{cause} ({n})' for cause, n in dropped.items())}"
        )
    render(attempt, plan.questions, settings.layout)

    rows = project.papers.values_list("key", "title", "venue", "year", "task_type", "licence")
    contents = Contents(
        plan.summary, plan.codebook_version.content, {row[0]: PaperDetails(*row) for row in rows}, plan.questions
    )
    with publishing(attempt, [contents], imported=False) as [release]:
        if settled_sides(project) != settled:
            raise RefusedError("Another release split the papers while this one was being built. Retry it.")
        if new_split:
            project.papers.update(side="")
            attempt.access.log("split.restarted")
        _store_sides(project, plan.sides)
        Forecast.objects.filter(project=project).delete()
        attempt.finish(describe(release))


def rebuild_without_opt_outs(attempt: Attempt, earlier: Release) -> None:
    """The other questions stay exactly as they were, so that results on the two releases can be compared."""
    gone = {paper.key for paper in earlier.opted_out}
    questions = [question for question in earlier.frozen_questions() if question.paper_key not in gone]
    if not questions:
        raise RefusedError("All of its papers have opted out.")
    before = earlier.summary
    dropped = Counter(before.dropped_questions) + Counter({OPTED_OUT: before.counts.questions - len(questions)})
    summary = msgspec.structs.replace(before, counts=counts_of(questions), dropped_questions=dict(dropped))
    contents = Contents(summary, earlier.codebook_json, earlier.paper_details, questions)
    with publishing(attempt, [contents], imported=earlier.is_imported) as [release]:
        attempt.finish(describe(release))


def describe(release: Release) -> str:
    counts = release.summary.counts
    return f"{release}: {count_of(counts.questions, 'question')} from {count_of(counts.papers, 'paper')}"


def _store_sides(project: Project, sides: dict[str, str]) -> None:
    unsettled = project.papers.filter(side="").values_list("pk", "key")
    Paper.objects.bulk_update([Paper(pk=pk, side=sides[key]) for pk, key in unsettled if key in sides], ["side"], 500)
