"""Building a release. Files come first and rows last, so a build that dies leaves no part of a release."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import Any

import msgspec
from django.conf import settings as site
from django.db.models import Max
from PIL import Image

from accounts.errors import RefusedError
from accounts.models import Project
from annotation.blind.composite import compose
from annotation.blind.crops import FigurePixels, png_of
from annotation.evidence import Tile
from benchmark.releases.export import members_of
from benchmark.releases.folder import write_archive
from benchmark.releases.models import Question, Release
from benchmark.releases.questions import Draft, Source, draft_questions, order_candidates
from benchmark.releases.records import validated_records
from benchmark.releases.requests import Settings
from benchmark.releases.split import split_papers
from jobs.attempts import Attempt
from papers import files
from papers.models import Paper, Side
from papers.text import count_of
from taxonomy.versions import current_version


def build_release(attempt: Attempt, settings: Settings) -> None:
    project = attempt.access.project
    version = current_version(project)
    records, dropped_points = validated_records(
        project, version.codebook, lambda done, total: attempt.progress(done, total, "Running the gates")
    )
    drafts, dropped_questions = draft_questions(records, version.codebook)
    if not drafts:
        causes = "; ".join(f"{cause} ({count})" for cause, count in (dropped_points + dropped_questions).items())
        raise RefusedError(f"No validated data point makes a question. {causes}")
    settled = _settled_sides(project)
    sides = split_papers(
        Counter(draft.record.source.paper for draft in drafts), settled, settings.shares, settings.seed
    )
    order_candidates(drafts, sides, settings.seed)

    questions = []
    for question in _render(drafts, sides):
        questions.append(question)
        attempt.progress(len(questions), len(drafts), "Composing questions")
    questions.sort(key=lambda question: question.key)
    summary = {
        "project": project.name,
        "synthetic": project.is_demo,
        "review": project.mode,
        "codebook_version": version.number,
        "settings": msgspec.to_builtins(settings),
        **_counts(drafts, sides),
        "dropped_data_points": dict(sorted(dropped_points.items())),
        "dropped_questions": dict(sorted(dropped_questions.items())),
    }
    attempt.progress(len(drafts), len(drafts), "Writing the archive")
    with tempfile.TemporaryFile(dir=site.TEMP_DIR) as file:
        write_archive(file, summary, members_of(questions, summary, version.codebook))
        release = Release(project=project, codebook_version=version, summary=summary, archive_bytes=file.tell())
        release.archive = files.store(file, ".zip")

    with attempt.writing():
        Project.objects.select_for_update().get(pk=project.pk)
        if _settled_sides(project) != settled:
            raise RefusedError("Another release split the papers while this one was being built. Retry it.")
        _save(attempt, release, questions, sides)
        attempt.finish(f"{release}: {count_of(len(questions), 'question')} from {count_of(len(sides), 'paper')}")


def _settled_sides(project: Project) -> dict[str, str]:
    return dict(project.papers.exclude(side="").values_list("key", "side"))


def _render(drafts: list[Draft], sides: dict[str, str]) -> Iterator[Question]:
    by_figure = sorted(drafts, key=lambda draft: (draft.record.source.image, draft.record.source.place))
    for source, group in groupby(by_figure, key=lambda draft: draft.record.source):
        yield from _render_figure(source, list(group), sides[source.paper])


def _render_figure(source: Source, drafts: list[Draft], side: str) -> Iterator[Question]:
    pixels = FigurePixels(files.read(source.image), source.bounds)

    @cache
    def crop(tile: Tile) -> Image.Image:
        return pixels.crop(tile)

    @cache
    def crop_file(tile: Tile) -> str:
        return files.store(png_of(crop(tile)), ".png")

    for draft in drafts:
        evidence = draft.record.evidence
        composite = compose(
            [crop(tile) for tile in draft.candidates], [(tile.role, crop(tile)) for tile in evidence.context]
        )
        yield Question(
            key=draft.key,
            data_point_id=draft.record.data_point_id,
            paper_key=source.paper,
            paper_title=source.title,
            side=side,
            axis=draft.axis,
            leaf=draft.leaf,
            claim=evidence.claim.text if evidence.claim else "",
            text=draft.text,
            methods=[tile.method for tile in draft.candidates],
            crops=[crop_file(tile) for tile in draft.candidates],
            context=[(tile.role.value, crop_file(tile)) for tile in evidence.context],
            winner=draft.candidates.index(draft.winner),
            composite=files.store(png_of(composite), ".png"),
        )


def _counts(drafts: list[Draft], sides: dict[str, str]) -> dict[str, Any]:
    records = {draft.record.data_point_id: draft.record for draft in drafts}.values()
    papers, questions = Counter(sides.values()), Counter(sides[draft.record.source.paper] for draft in drafts)
    return {
        "papers": len(sides),
        "questions": len(drafts),
        "data_points": len(records),
        "generated_data_points": sum(record.generated for record in records),
        "self_reviewed_data_points": sum(record.self_reviewed for record in records),
        "splits": [{"split": side, "papers": papers[side], "questions": questions[side]} for side in Side.values],
    }


def _save(attempt: Attempt, release: Release, questions: list[Question], sides: dict[str, str]) -> None:
    project = release.project
    release.number = 1 + project.releases.aggregate(last=Max("number", default=0))["last"]
    release.built_by = attempt.access.user
    release.save()
    still_there = set(project.data_points.values_list("pk", flat=True))
    for question in questions:
        question.release = release
        if question.data_point_id not in still_there:
            question.data_point = None
    Question.objects.bulk_create(questions, batch_size=500)
    newcomers = [
        Paper(pk=pk, side=sides[key])
        for pk, key in project.papers.filter(side="").values_list("pk", "key")
        if key in sides
    ]
    Paper.objects.bulk_update(newcomers, ["side"], batch_size=500)
    attempt.access.log("release.built", number=release.number)
