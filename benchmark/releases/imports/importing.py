"""Checking an uploaded release, and storing it."""

import msgspec

from accounts.errors import RefusedError
from benchmark.releases.building import describe
from benchmark.releases.folder import MANIFEST
from benchmark.releases.imports.reading import Reader
from benchmark.releases.imports.visionq import VisionQImport
from benchmark.releases.imports.workbench import read_folder
from benchmark.releases.models import Import, Release
from benchmark.releases.publishing import publishing
from jobs.attempts import Attempt
from papers.intake.zips import open_archive
from papers.models import Paper
from papers.text import count_of

MAX_FILES = 500_000


def run_import(attempt: Attempt, upload: Import, *, dry_run: bool, skip_faults: bool) -> None:
    """A dry run stores nothing but its report. With faults, nothing is imported unless they are to be skipped."""
    with open_archive(upload.file, MAX_FILES) as archive:
        reader = Reader(attempt, archive, dry_run=dry_run)
        manifest = reader.find(MANIFEST) if reader.find("questions.jsonl") else None
        contents = [read_folder(reader, manifest)] if manifest else VisionQImport(reader).read()
    if not contents:
        raise RefusedError("It is neither a Workbench export nor the VisionQ release: no questions file was found.")
    report = reader.report
    report.releases = [each.summary for each in contents]
    with attempt.writing():
        Import.objects.filter(pk=upload.pk).update(report=msgspec.to_builtins(report))
        if dry_run:
            questions = sum(len(each.questions) for each in contents)
            attempt.finish(f"{count_of(questions, 'question')} can be imported; {count_of(report.faults, 'fault')}")
            return
    if report.faults and not skip_faults:
        raise RefusedError(f"It has {count_of(report.faults, 'fault')}, so nothing was imported.")
    if not (contents := [each for each in contents if each.questions]):
        raise RefusedError("None of its questions can be imported.")
    with publishing(attempt, contents, imported=True) as releases:
        for release in releases:
            _add_papers(release)
        Import.objects.filter(pk=upload.pk).update(is_applied=True)
        attempt.finish("; ".join(map(describe, releases)))


def _add_papers(release: Release) -> None:
    """So that an author's opt-out can be recorded, although there is no PDF."""
    papers = [
        Paper(project=release.project, key=key, title=paper.title or key, venue=paper.venue[:100], year=paper.year)
        for key, paper in release.paper_details.items()
    ]
    Paper.objects.bulk_create(papers, batch_size=500, ignore_conflicts=True)
