"""Asking for releases, exports and imports. Workers do the rest (see `tasks`)."""

from importlib.util import find_spec
from typing import IO

import msgspec
from django.db import transaction

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.models import Role
from annotation.review import validated_points
from benchmark.releases.frozen import Settings
from benchmark.releases.models import Export, Import, Release
from jobs.control import Task, enqueue, retry
from jobs.models import Job
from papers import files
from papers.intake.kinds import Kind, clean_name

FORECAST = Task("releases.forecast", urgent=True)
BUILD = Task("releases.build")
REBUILD = Task("releases.rebuild")
EXPORT = Task("releases.export")
IMPORT = Task("releases.import")
Format = Export.Format


@transaction.atomic
def request_release(access: Access, settings: Settings, *, new_split: bool = False, dry_run: bool = False) -> Job:
    """With `new_split`, papers give up the sides of earlier releases."""
    access.require(Role.ADMIN)
    if min(settings.shares.values()) < 0:
        raise RefusedError("The test and validation shares add up to more than 100%.")
    if not validated_points(access.project).exclude(leaf="").exists():
        raise RefusedError("There is nothing to release yet. Approve at least one data point that has a leaf.")
    if not dry_run and access.project.jobs.unfinished().filter(task=BUILD.name).exists():
        raise RefusedError("A release is being built already. Wait for it, or cancel it.")
    task, title = (FORECAST, "Preview a release") if dry_run else (BUILD, "Build a release")
    return enqueue(access, task, title, settings=msgspec.to_builtins(settings), new_split=new_split)


def request_rebuild(access: Access, release: Release) -> Job:
    access.require(Role.ADMIN)
    if not release.opted_out:
        raise RefusedError(f"No paper in {str(release).lower()} has opted out.")
    return enqueue(access, REBUILD, f"Rebuild {str(release).lower()} without opted-out papers", release_id=release.pk)


def obstacle_to(release: Release, format: Format) -> str | None:
    """Why a release cannot be exported in a format."""
    if release.opted_out:
        return "Its downloads are withdrawn, because a paper in it has opted out."
    sample = release.questions.all()[0]
    needs = {
        Format.COCO: (sample.figure_image, "An imported release has no whole figures."),
        Format.ANNOTATIONS: (sample.source, "This release does not say where in the PDFs its crops are."),
        Format.BLIND: (release.summary.counts.benchmark, "This release has no benchmark set."),
        Format.PARQUET: (find_spec("pyarrow"), "It needs the parquet extra: pip install '.[parquet]'."),
    }
    is_met, obstacle = needs.get(format, (True, ""))
    if not sample.composite and format != Format.FOLDER:
        return "This release was imported without images."
    return None if is_met else obstacle


@transaction.atomic
def request_export(access: Access, release: Release, format: Format) -> Export:
    """Each format is made once, and kept."""
    access.require(Role.ADMIN)
    if obstacle := obstacle_to(release, format):
        raise RefusedError(obstacle)
    if export := release.exports.filter(format=format).first():
        if export.job.is_stopped:
            retry(access, export.job)
        return export
    job = enqueue(access, EXPORT, f"Export {str(release).lower()}: {format.label}")
    return Export.objects.create(release=release, format=format, job=job)


def receive_import(access: Access, name: str, archive: IO[bytes]) -> Import:
    """Stores a zip, and queues its dry run."""
    access.require(Role.ADMIN)
    name, file = clean_name(name), files.store(archive, Kind.ARCHIVE)
    with transaction.atomic():
        job = enqueue(access, IMPORT, f"Check {name}", dry_run=True, skip_faults=False)
        return Import.objects.create(project=access.project, name=name, file=file, job=job)


@transaction.atomic
def apply_import(access: Access, checked: Import, *, skip_faults: bool) -> Job:
    access.require(Role.ADMIN)
    checked.refresh_from_db(from_queryset=Import.objects.select_for_update())
    if checked.is_applied or checked.job.is_unfinished:
        raise RefusedError(f"{checked} is being read, or has been imported already.")
    checked.job = enqueue(access, IMPORT, f"Import {checked}", dry_run=False, skip_faults=skip_faults)
    checked.save(update_fields=["job"])
    return checked.job
