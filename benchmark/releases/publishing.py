"""Storing a release. Its questions go in first, unseen; one short transaction then gives it its number."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import msgspec
from django.db.models import Max, Q

from accounts.models import Project
from benchmark.releases.frozen import Frozen, PaperDetails, Summary
from benchmark.releases.models import BATCH, Export, Question, Release
from benchmark.releases.requests import request_export
from jobs.attempts import Attempt
from jobs.models import Job


class Contents(msgspec.Struct):
    summary: Summary
    codebook_json: str
    papers: dict[str, PaperDetails]
    questions: Sequence[Frozen]


@contextmanager
def publishing(attempt: Attempt, contents: Sequence[Contents], *, imported: bool) -> Iterator[list[Release]]:
    """The body runs in the transaction that publishes them all, and finishes the job."""
    project = attempt.access.project
    abandoned = Q(job=attempt.job) | Q(job__state__in=Job.STOPPED)
    with attempt.writing():
        Release.with_partial.filter(abandoned, project=project, number=None).delete()
    releases: list[Release] = []
    try:
        for each in contents:
            releases.append(_start(attempt, each, imported))
            _store_questions(attempt, releases[-1], each.questions)
        with attempt.writing():
            Project.objects.select_for_update(no_key=True).get(pk=project.pk)
            for release in releases:
                release.number = 1 + project.releases.aggregate(last=Max("number", default=0))["last"]
                release.save(update_fields=["number"])
                attempt.access.log("release.imported" if imported else "release.built", number=release.number)
                if not imported and not release.opted_out:
                    request_export(attempt.access, release, Export.Format.FOLDER)
            yield releases
    except Exception:
        Release.with_partial.filter(pk__in=[release.pk for release in releases], number=None).delete()
        raise


def _start(attempt: Attempt, contents: Contents, imported: bool) -> Release:
    keys = sorted({question.paper_key for question in contents.questions})
    return Release.with_partial.create(
        project=attempt.access.project,
        job=attempt.job,
        is_imported=imported,
        summary_json=msgspec.json.encode(contents.summary).decode(),
        codebook_json=contents.codebook_json,
        papers=msgspec.to_builtins([contents.papers.get(key) or PaperDetails(key) for key in keys]),
    )


def _store_questions(attempt: Attempt, release: Release, questions: Sequence[Frozen]) -> None:
    for start in range(0, len(questions), BATCH):
        attempt.progress(start, len(questions), "Storing questions")
        rows = [
            Question(release=release, **msgspec.to_builtins(question)) for question in questions[start : start + BATCH]
        ]
        with attempt.writing():
            Question.objects.bulk_create(rows)
