from datetime import datetime
from typing import Annotated

import msgspec
from django.http import Http404
from django.shortcuts import get_object_or_404
from msgspec import Meta
from rest_framework.request import Request

from accounts.access import Access
from accounts.endpoints import Endpoints, Png, Upload, Zip
from accounts.errors import RefusedError
from accounts.models import Role
from annotation.blind.layouts import Layout
from benchmark.releases import models, requests
from benchmark.releases.frozen import Settings, Share, Summary
from benchmark.releases.imports.report import Report
from papers import files
from papers.api import uploaded_body
from papers.intake.kinds import Kind, kind_of
from papers.models import Side
from visionq_site.api.jobs import Queued
from visionq_site.api.shared import Body, Id, Listing, Page, filtered, page_of, shown

api = Endpoints("Releases")
USUAL = Settings()


class Release(msgspec.Struct):
    number: int
    job_id: int
    is_imported: bool
    built_at: datetime
    summary: Summary


class ByJob(Listing):
    job_id: Id | None = None


class NewRelease(Body):
    """`test` and `validation` are percentages of the questions. With `new_split`, papers may change sides."""

    test: Share = USUAL.test
    validation: Share = USUAL.validation
    leaf_cap: Annotated[int, Meta(ge=1, le=10**6)] = USUAL.leaf_cap
    seed: Annotated[int, Meta(ge=0, le=2**31)] = USUAL.seed
    layout: Layout = USUAL.layout
    new_split: bool = False


class Question(msgspec.Struct):
    """`methods` are in the order of `letters`."""

    key: str
    paper_key: str
    side: Side
    in_benchmark: bool
    in_training: bool
    axis: str
    leaf: str
    text: str
    letters: str
    answer: str
    methods: list[str]


class QuestionFilters(Listing):
    side: Side | None = None
    in_benchmark: bool | None = None
    in_training: bool | None = None
    axis: str | None = None
    leaf: str | None = None
    paper_key: str | None = None


class NewExport(Body):
    format: models.Export.Format = models.Export.Format.FOLDER


class Import(msgspec.Struct):
    """`report` is null until the zip has been checked."""

    id: int
    name: str
    job_id: int
    is_applied: bool
    report: Report | None


class Application(Body):
    skip_faults: bool = False


@api.get("releases/", Role.REVIEWER)
def list_releases(request: Request, access: Access, query: ByJob) -> Page[Release]:
    """Releases"""
    return page_of(request, query, filtered(access.project.releases.all(), query), Release)


@api.add("POST", "releases/", Role.ADMIN, status=202)
def build_release(access: Access, body: NewRelease) -> Queued:
    """Freeze the validated data points into a release"""
    return Queued(requests.request_release(access, shown(Settings, body), new_split=body.new_split).pk)


@api.get("releases/<int:number>/", Role.REVIEWER)
def get_release(access: Access, number: int) -> Release:
    """A release"""
    return shown(Release, release_of(access, number))


@api.get("releases/<int:number>/questions/", Role.REVIEWER)
def list_questions(request: Request, access: Access, number: int, query: QuestionFilters) -> Page[Question]:
    """Its questions, with their answers"""
    return page_of(request, query, filtered(release_of(access, number).questions.defer("source"), query), Question)


@api.get("releases/<int:number>/composites/<str:key>.png", Role.REVIEWER)
def download_composite(access: Access, number: int, key: str) -> Png:
    """The image that a judge sees"""
    return files.respond(
        get_object_or_404(release_of(access, number).questions.exclude(composite=""), key=key).composite
    )


@api.add("POST", "releases/<int:number>/exports/", Role.ADMIN, status=202)
def export_release(access: Access, number: int, body: NewExport) -> Queued:
    """Have a release written in a format; each is made once"""
    return Queued(requests.request_export(access, release_of(access, number), body.format).job_id)


@api.get("releases/<int:number>/exports/<str:format>.zip", Role.ADMIN)
def download_export(access: Access, number: int, format: str) -> Zip:
    """An export whose job is done"""
    release = release_of(access, number)
    made = get_object_or_404(release.exports.exclude(file=""), format=format)
    if release.opted_out:
        raise Http404
    return files.respond(made.file, download_as=f"{access.project.slug}-release-{number}-{format}.zip")


@api.add("PUT", "imports/<str:name>", Role.ADMIN, status=202, name="api_import")
def upload_import(access: Access, name: str, upload: Upload) -> Queued:
    """Have a zipped release checked, without importing it yet"""
    if kind_of(name) != Kind.ARCHIVE:
        raise RefusedError("Send the whole release as one zip.")
    with uploaded_body(upload, name) as (content, _):
        return Queued(requests.receive_import(access, name, content).job_id)


@api.get("imports/", Role.ADMIN)
def list_imports(request: Request, access: Access, query: ByJob) -> Page[Import]:
    """Uploaded releases, with what their checks found"""
    return page_of(request, query, filtered(access.project.imports.all(), query), Import)


@api.add("POST", "imports/<int:import_id>/apply/", Role.ADMIN, status=202)
def apply_import(access: Access, import_id: int, body: Application) -> Queued:
    """Import a release that has been checked"""
    checked = get_object_or_404(access.project.imports, pk=import_id)
    return Queued(requests.apply_import(access, checked, skip_faults=body.skip_faults).pk)


def release_of(access: Access, number: int) -> models.Release:
    return get_object_or_404(access.project.releases, number=number)
