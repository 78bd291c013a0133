"""Asking for a suite, its export or its deletion. Workers do the rest (see `building`)."""

import random
from collections.abc import Iterable
from pathlib import PurePath
from typing import IO, NamedTuple

import msgspec
from django.db import transaction

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.models import Role
from benchmark.providers.calls import Api
from benchmark.providers.models import Connection
from benchmark.zerosense.inputs import Input, admit_input, input_of
from benchmark.zerosense.models import MAX_NAME_LENGTH, SourceFile, Suite
from benchmark.zerosense.recipe import Recipe, Source
from jobs.control import Task, cancel, enqueue, retry
from jobs.models import Job, Queue
from papers import files
from papers.intake.kinds import clean_name

RENDER = Task("zerosense.render")
EXPORT = Task("zerosense.export")
OPTED_OUT = "Its download is withdrawn, because a paper in it has opted out. Make the suite again."


class Upload(NamedTuple):
    name: str
    content: IO[bytes]
    size: int


def create_suite(
    access: Access, name: str, recipe: Recipe, uploads: Iterable[Upload] = (), *, files_of: Suite | None = None
) -> Suite:
    """Queues its rendering. Without uploads it takes those of `files_of`, so that a recipe can be tried again."""
    access.require(Role.ADMIN)
    if recipe.needs_ml and not may_load_models(access):
        raise RefusedError("Workers load models only for projects that a site admin has given a local connection.")
    sources = _stored(list(uploads), recipe)
    if files_of and not sources and files_of.project_id == access.project.pk:
        kept = files_of.sources.all() if files_of.recipe.source == recipe.source == Source.FILES else _fonts(files_of)
        sources = [SourceFile(name=each.name, file=each.file) for each in kept]
    if recipe.source == Source.FILES and all(input_of(each.name) is Input.FONT for each in sources):
        raise RefusedError("Add the files to make pages from: PDFs, page images, JSON records, text files or a zip.")
    if recipe.source == Source.PAPERS:
        sources += _documents(access, recipe)
    with transaction.atomic():
        name = checked_name(name) or f"Suite {access.project.suites.count() + 1}"
        # The training worker is the one with torch and a GPU.
        job = enqueue(access, RENDER._replace(queue=Queue.TRAINING) if recipe.needs_ml else RENDER, f"Render {name}")
        suite = access.project.suites.create(name=name, recipe_json=msgspec.to_builtins(recipe), job=job)
        for source in sources:
            source.suite = suite
        SourceFile.objects.bulk_create(sources)
        access.log("suite.created", suite=suite.pk, name=name)
    return suite


def may_load_models(access: Access) -> bool:
    """A name makes a worker download gigabytes, or read a folder of its machine."""
    is_site_admin = access.user is None or access.user.is_superuser
    return is_site_admin or Connection.objects.open_to(access).filter(api=Api.LOCAL).exists()


@transaction.atomic
def request_export(access: Access, suite: Suite) -> Job:
    """The zip is made once, and kept."""
    access.require(Role.ADMIN)
    suite.refresh_from_db(from_queryset=Suite.objects.select_for_update())
    require_frozen(suite)
    if suite.has_opt_out:
        raise RefusedError(OPTED_OUT)
    if suite.export_job is None:
        suite.export_job = enqueue(access, EXPORT, f"Export {suite}")
        suite.save(update_fields=["export_job"])
    elif suite.export_job.is_stopped:
        retry(access, suite.export_job)
    return suite.export_job


@transaction.atomic
def delete_suite(access: Access, suite: Suite) -> None:
    """With its runs."""
    access.require(Role.ADMIN)
    jobs = [suite.job_id, suite.export_job_id, *suite.runs.values_list("job", flat=True)]
    for job in Job.objects.filter(pk__in=jobs).unfinished():
        cancel(access, job)
    access.log("suite.deleted", suite=suite.pk, name=suite.name)
    suite.delete()


def require_frozen(suite: Suite) -> None:
    if suite.summary_json is None:
        raise RefusedError(f"“{suite}” has not finished rendering.")


def checked_name(name: str) -> str:
    name = "".join(filter(str.isprintable, " ".join(name.split())))
    if len(name) > MAX_NAME_LENGTH:
        raise RefusedError(f"A name may have at most {MAX_NAME_LENGTH} characters.")
    return name


def _stored(uploads: list[Upload], recipe: Recipe) -> list[SourceFile]:
    names = [clean_name(upload.name) for upload in uploads]
    for name, upload in zip(names, uploads, strict=True):
        admit_input(name, upload.size)
        if names.count(name) > 1:
            raise RefusedError(f"Two files are called {name}. Rename one, or zip their folders.")
        if recipe.source != Source.FILES and input_of(name) is not Input.FONT:
            raise RefusedError(f"{name} would not be used. Choose your own files as the source, or leave it out.")
    return [
        SourceFile(name=name, file=files.store(upload.content, PurePath(name).suffix.lower()))
        for name, upload in zip(names, uploads, strict=True)
    ]


def _fonts(suite: Suite) -> list[SourceFile]:
    return [each for each in suite.sources.all() if input_of(each.name) is Input.FONT]


def _documents(access: Access, recipe: Recipe) -> list[SourceFile]:
    """No more than there are pages to make. They are ordered by hash, which is the same in any installation."""
    held = access.project.documents.filter(paper__opted_out=False).order_by("file")
    if not (documents := list(held.values_list("name", "file", "paper"))):
        raise RefusedError("The project has no PDFs yet. Add papers first, or choose another source.")
    sources: dict[str, SourceFile] = {}
    for name, file, paper in random.Random(recipe.seed).sample(documents, min(recipe.pages, len(documents))):
        stem = name[: -len(".pdf")] if input_of(name) is Input.PDF else name
        unique = f"{stem} ({files.sha256_of(file)[:8]}).pdf" if f"{stem}.pdf" in sources else f"{stem}.pdf"
        sources[unique] = SourceFile(name=unique, file=file, paper_id=paper)
    return list(sources.values())
