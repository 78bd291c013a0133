from datetime import datetime
from typing import Annotated

import msgspec
from django.db.models import F
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.text import slugify
from msgspec import Meta
from rest_framework.request import Request

from accounts.access import Access
from accounts.endpoints import Endpoints, Png, Upload, Zip, decoded
from accounts.models import Role
from benchmark.zerosense import models, runs, suites
from benchmark.zerosense.forms import ModelReaderForm
from benchmark.zerosense.readers import PRESETS, Engine, Reader
from benchmark.zerosense.recipe import Condition, Recipe, Source
from benchmark.zerosense.scoring.result import Result, Scoring, Status
from benchmark.zerosense.summary import Summary
from papers import files
from papers.api import uploaded_body
from visionq_site.api.jobs import Queued
from visionq_site.api.runs import ModelChoice
from visionq_site.api.shared import Body, Listing, Page, filtered, page_of, shown, valid

api = Endpoints("ZeroSense")
USUAL = PRESETS["general"]


class Suite(msgspec.Struct):
    """`summary` is null until its job has rendered it."""

    id: int
    name: str
    job_id: int
    created_at: datetime
    recipe: Recipe
    summary: Summary | None


class NewSuite(Body):
    name: str = ""
    recipe: Recipe = msgspec.field(default_factory=Recipe)


class SuiteFromFile(Body):
    suite_name: str = ""
    recipe: Annotated[str, Meta(description="As JSON. Its source is taken to be `files`.")] = "{}"


class SuitePage(msgspec.Struct):
    """`text` is exactly what is drawn. Transcriptions name a page by its `key`."""

    id: int
    key: str
    pair: int
    condition: Condition
    step: float
    side: int
    em: float
    text: str


class PageFilters(Listing):
    condition: Condition | None = None


class ReaderRun(msgspec.Struct):
    """`result` is null until its job is done."""

    id: int
    suite_id: int
    name: str
    job_id: int
    reader: Reader
    result: Result | None


class ByEngine(Body, tag="engine", tag_field="kind"):
    engine: Engine


class ByModel(ModelChoice, kw_only=True, tag="model", tag_field="kind"):
    name: str = ""
    prompt: str = USUAL.prompt
    max_tokens: int | None = USUAL.max_tokens
    budget: float | None = None
    fresh: bool = False


class Reading(msgspec.Struct):
    page_id: int
    status: Status
    text: str
    accuracy: float


class ReadingFilters(Listing):
    status: Status | None = None


@api.get("suites/", Role.REVIEWER)
def list_suites(request: Request, access: Access, query: Listing) -> Page[Suite]:
    """Suites of twin pages"""
    return page_of(request, query, access.project.suites.all(), _shown)


@api.add("POST", "suites/", Role.ADMIN, status=202)
def create_suite(access: Access, body: NewSuite) -> Suite:
    """Render a suite from the built-in prose, or from the project's PDFs"""
    return _shown(suites.create_suite(access, body.name, body.recipe))


@api.add("PUT", "suites/uploads/<str:name>", Role.ADMIN, status=202)
def create_suite_from_file(access: Access, name: str, query: SuiteFromFile, upload: Upload) -> Suite:
    """Render a suite from a file of your own, or a zip of several"""
    recipe = msgspec.structs.replace(decoded(query.recipe.encode(), Recipe), source=Source.FILES)
    with uploaded_body(upload, name) as (content, size):
        return _shown(suites.create_suite(access, query.suite_name, recipe, [suites.Upload(name, content, size)]))


@api.get("suites/<int:suite_id>/", Role.REVIEWER)
def get_suite(access: Access, suite_id: int) -> Suite:
    """A suite"""
    return _shown(_suite(access, suite_id))


@api.get("suites/<int:suite_id>/pages/", Role.REVIEWER)
def list_suite_pages(request: Request, access: Access, suite_id: int, query: PageFilters) -> Page[SuitePage]:
    """Its pages, with their true text"""
    rows = models.Page.objects.filter(twin__pair__suite=_suite(access, suite_id))
    rows = rows.annotate(pair=F("twin__pair__number"), condition=F("twin__condition"), text=F("twin__text"))
    return page_of(request, query, filtered(rows, query), SuitePage)


@api.get("suites/<int:suite_id>/pages/<int:page_id>.png", Role.REVIEWER)
def download_suite_page(access: Access, suite_id: int, page_id: int) -> Png:
    """The image that a reader sees"""
    return files.respond(get_object_or_404(models.Page, twin__pair__suite=_suite(access, suite_id), pk=page_id).image)


@api.add("POST", "suites/<int:suite_id>/export/", Role.ADMIN, status=202)
def export_suite(access: Access, suite_id: int) -> Queued:
    """Have a suite written as a zip"""
    return Queued(suites.request_export(access, _suite(access, suite_id)).pk)


@api.get("suites/<int:suite_id>/export.zip", Role.ADMIN)
def download_suite(access: Access, suite_id: int) -> Zip:
    """That zip, once its job is done"""
    suite = _suite(access, suite_id)
    if not suite.export_file or suite.has_opt_out:
        raise Http404
    return files.respond(suite.export_file, download_as=f"{slugify(suite.name) or 'suite'}.zip")


@api.get("suites/<int:suite_id>/runs/", Role.REVIEWER)
def list_reader_runs(request: Request, access: Access, suite_id: int, query: Listing) -> Page[ReaderRun]:
    """Its runs, with their results"""
    return page_of(request, query, _suite(access, suite_id).runs.all(), ReaderRun)


@api.add("POST", "suites/<int:suite_id>/runs/", Role.ADMIN, status=202)
def start_reader_run(access: Access, suite_id: int, body: ByEngine | ByModel) -> ReaderRun:
    """Have an OCR engine or a model read a suite"""
    suite = _suite(access, suite_id)
    if isinstance(body, ByEngine):
        return shown(ReaderRun, runs.start_engine_run(access, suite, body.engine))
    form = valid(ModelReaderForm(access, body.as_form_data(), USUAL))
    return shown(
        ReaderRun, runs.start_model_run(access, suite, form.cleaned_data["connection"], form.reader(), body.name)
    )


@api.add("PUT", "suites/<int:suite_id>/transcriptions/<str:name>", Role.ADMIN, status=202)
def upload_transcriptions(access: Access, suite_id: int, name: str, upload: Upload) -> ReaderRun:
    """Score transcriptions that were made elsewhere"""
    suite = _suite(access, suite_id)
    with uploaded_body(upload, name) as (content, size):
        return shown(ReaderRun, runs.upload_transcriptions(access, suite, suites.Upload(name, content, size)))


@api.get("reader-runs/<int:reader_run_id>/", Role.REVIEWER)
def get_reader_run(access: Access, reader_run_id: int) -> ReaderRun:
    """A reader's run"""
    return shown(ReaderRun, _run(access, reader_run_id))


@api.get("reader-runs/<int:reader_run_id>/readings/", Role.REVIEWER)
def list_readings(request: Request, access: Access, reader_run_id: int, query: ReadingFilters) -> Page[Reading]:
    """What it made of each page"""
    return page_of(request, query, filtered(_run(access, reader_run_id).readings.all(), query), Reading)


@api.add("POST", "reader-runs/<int:reader_run_id>/rescore/", Role.ADMIN, status=202)
def rescore_reader_run(access: Access, reader_run_id: int, body: Scoring) -> Queued:
    """Score it again, without reading any page again"""
    return Queued(runs.rescore(access, _run(access, reader_run_id), body).pk)


def _suite(access: Access, suite_id: int) -> models.Suite:
    return get_object_or_404(access.project.suites, pk=suite_id)


def _run(access: Access, run_id: int) -> models.ReaderRun:
    return get_object_or_404(models.ReaderRun, suite__project=access.project, pk=run_id)


def _shown(suite: models.Suite) -> Suite:
    return Suite(suite.pk, suite.name, suite.job_id, suite.created_at, suite.recipe, suite.summary)
