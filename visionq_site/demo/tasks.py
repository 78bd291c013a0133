"""Builds the demo through the same actions and jobs as any project.

The job reads its stage from the database, queues that stage's jobs, and resumes when they have ended.
"""

from io import BytesIO

import msgspec

from accounts.access import Access
from accounts.errors import RefusedError
from annotation.review import Decision, Verdict, review
from annotation.sheets import create_sheet, save_sheet, submit_sheet
from benchmark.judging.models import Run
from benchmark.judging.runs import queue_baseline
from benchmark.releases.frozen import Settings
from benchmark.releases.requests import request_release
from benchmark.zerosense.models import Suite
from benchmark.zerosense.readers import Engine
from benchmark.zerosense.recipe import PageStyle, Recipe
from benchmark.zerosense.runs import start_engine_run
from benchmark.zerosense.suites import create_suite
from jobs.attempts import Attempt, handles
from jobs.isolation import isolated
from jobs.models import Job
from papers.intake.uploads import clear_ended, receive
from papers.models import Figure
from visionq_site.demo.papers import DemoFigure, demo_papers
from visionq_site.demo.sheets import finished_content
from visionq_site.demo.start import BUILD_DEMO

# Of the papers' second figures, these many are left for a newcomer to annotate, and then these many to review.
LEFT_TO_ANNOTATE = 4
LEFT_TO_REVIEW = 2
# Small pages, because OCR takes seconds over a full one.
SUITE = Recipe(pages=3, seed=1, style=PageStyle(width=180, height=180, margin=10), steps=(180, 92, 72))


@handles(BUILD_DEMO)
def build_demo(attempt: Attempt, truths: dict[str, list[object]] | None = None) -> None:
    access, project = attempt.access, attempt.access.project
    if stopped := attempt.job.after.filter(state__in=Job.STOPPED).first():
        raise RefusedError(f"“{stopped}” did not finish. Retry that job, and then this one.")
    suite = project.suites.filter(job__created_by=None).last()
    if suite and suite.summary and not suite.runs.exists():
        with attempt.writing():
            start_engine_run(access, suite, Engine.RAPIDOCR)
    if truths is None:
        _write_papers(attempt, suite)
    elif (release := project.releases.filter(job__created_by=None).last()) is None:
        with attempt.writing():
            _annotate(access, msgspec.convert(truths, dict[str, list[DemoFigure]]))
            clear_ended(access)
            attempt.resume_after([request_release(access, Settings())], "Waiting for its release")
    elif not release.runs.exists():
        with attempt.writing():
            runs = [queue_baseline(access, release, kind) for kind in (Run.Kind.RANDOM, Run.Kind.SHARPNESS)]
            reading = [run.job for run in suite.runs.all()] if suite else []
            attempt.resume_after(
                [*(run.job for run in runs if run.job), *reading], "Waiting for the baselines and the reader"
            )
    else:
        attempt.finish("The demo is ready")


def _write_papers(attempt: Attempt, suite: Suite | None) -> None:
    with attempt.writing():  # First, so that another core renders it meanwhile.
        suite = suite or create_suite(attempt.access, "Small pages, shrunk", SUITE)
    attempt.progress(0, 1, "Painting scenes and typesetting ten papers")
    papers = isolated(attempt, demo_papers, seconds=300)
    with attempt.writing():
        uploads = [receive(attempt.access, paper.file_name, BytesIO(paper.pdf), len(paper.pdf)) for paper in papers]
        truths = {paper.file_name: msgspec.to_builtins(paper.figures) for paper in papers}
        Job.objects.filter(pk=attempt.job.pk).update(arguments={"truths": truths})
        jobs = [suite.job, *(upload.job for upload in uploads if upload)]
        attempt.resume_after(jobs, "Waiting for its papers to be read")


def _annotate(access: Access, truths: dict[str, list[DemoFigure]]) -> None:
    for position, name in enumerate(sorted(truths)):
        first, second = [truth for truth in truths[name] if truth.claims]
        for truth in [first] if position < LEFT_TO_ANNOTATE else [first, second]:
            figure = access.project.figures.get(document__name=name, page=truth.page, number=truth.number)
            if not figure.sheets.exists():  # Unless the newcomer was quicker.
                is_reviewed = truth is first or position >= LEFT_TO_ANNOTATE + LEFT_TO_REVIEW
                _generate_sheet(access, truth, figure, approve=is_reviewed)


def _generate_sheet(access: Access, truth: DemoFigure, figure: Figure, *, approve: bool) -> None:
    sheet = create_sheet(access, figure)
    submit_sheet(access, sheet, save_sheet(access, sheet, finished_content(truth, figure), 0, "generated"))
    for point in sheet.data_points.all() if approve else []:
        review(access, point, Decision(Verdict.APPROVE, point.fingerprint))
