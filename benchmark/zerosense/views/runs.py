import shutil
from typing import Any

import msgspec
from django.core.paginator import Paginator
from django.db.models import QuerySet, Sum
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from accounts.access import Access, project_view
from accounts.forms import checked
from accounts.models import Role
from accounts.navigation import back
from benchmark.zerosense import runs
from benchmark.zerosense.forms import BudgetForm, ModelReaderForm, ScoringForm, TranscriptionsForm, upload_of
from benchmark.zerosense.models import ReaderRun, Reading
from benchmark.zerosense.readers import PRESETS, Engine, ModelReader
from benchmark.zerosense.scoring.measures import Measure, difference, measured
from benchmark.zerosense.scoring.result import Result, Scoring, Status
from benchmark.zerosense.scoring.table import csv_of, series_of

READINGS_PER_PAGE = 15


@project_view(Role.ADMIN)
def new_run(request: HttpRequest, access: Access, suite_id: int) -> HttpResponse:
    suite = get_object_or_404(access.project.suites, pk=suite_id)
    preset = PRESETS.get(request.GET.get("preset", ""), PRESETS["general"])
    kind, started = request.POST.get("reader", ""), None
    form = ModelReaderForm(access, request.POST if kind == "model" else None, preset)
    upload = TranscriptionsForm(*((request.POST, request.FILES) if kind == "upload" else ()))
    if kind in list(Engine):
        started = runs.start_engine_run(access, suite, Engine(kind))
    elif form.is_valid():
        chosen = form.cleaned_data
        started = runs.start_model_run(access, suite, chosen["connection"], form.reader(), chosen["name"])
    elif upload.is_valid():
        chosen = upload.cleaned_data
        started = runs.upload_transcriptions(access, suite, upload_of(chosen["file"]), chosen["name"])
    if started:
        return redirect("reader_run", access.project.slug, started.pk)
    context = {
        "suite": suite,
        "form": form,
        "upload": upload,
        "presets": PRESETS,
        "preset": preset,
        "has_tesseract": shutil.which("tesseract"),
        "example": suite.recipe.page_id(1, "natural", suite.recipe.ordered_steps[0]),
    }
    return render(request, "zerosense/new_run.html", context)


@project_view(Role.REVIEWER)
def run(request: HttpRequest, access: Access, reader_run_id: int) -> HttpResponse:
    shown = get_object_or_404(_runs(access).select_related("suite", "job"), pk=reader_run_id)
    reader, result = shown.reader, shown.result
    measure = next((each for each in Measure if each == request.GET.get("measure")), Measure.ACCURACY)
    context: dict[str, Any] = {"run": shown, "suite": shown.suite, "reader": reader, "result": result}
    if isinstance(reader, ModelReader):
        sums = {name: Sum(name) for name in ("input_tokens", "output_tokens", "cost")}
        context["usage"] = shown.readings.aggregate(**{f"all_{name}": total for name, total in sums.items()})
        context["budget_form"] = BudgetForm(initial={"budget": reader.budget})
        context["settings"] = msgspec.json.encode(reader.model).decode()
    if result:
        context |= _scores(result, measure)
    return render(request, "zerosense/run.html", context | _listed_readings(request, shown))


@project_view(Role.REVIEWER)
def scores(request: HttpRequest, access: Access, reader_run_id: int, extension: str) -> HttpResponse:
    shown = get_object_or_404(_runs(access), pk=reader_run_id)
    if (result := shown.result) is None or extension not in {"csv", "json"}:
        raise Http404
    headers = {
        "Content-Disposition": content_disposition_header(True, f"{slugify(shown.name) or 'scores'}.{extension}")
    }
    if extension == "json":
        return JsonResponse(
            {"reader": shown.name, "settings": shown.reader_json, **result.as_record()}, headers=headers
        )
    return HttpResponse(csv_of(result), "text/csv; charset=utf-8", headers=headers)


@project_view(Role.REVIEWER)
def reading(request: HttpRequest, access: Access, reading_id: int) -> HttpResponse:
    """With the pair's other twins at the same size."""
    held = Reading.objects.filter(run__in=_runs(access)).defer("page__twin__draws_json")
    chosen = get_object_or_404(held.select_related("run__suite", "page__twin__pair"), pk=reading_id)
    suite, pair = chosen.run.suite, chosen.page.twin.pair
    of_pair = list(held.filter(run=chosen.run, page__twin__pair=pair).select_related("page__twin").order_by("page_id"))
    context = {
        "run": chosen.run,
        "suite": suite,
        "pair": pair,
        "readings": [_compared(each) for each in of_pair if each.page.step == chosen.page.step],
        "steps": [
            (each.pk, suite.recipe.step_label(each.page.step), each == chosen)
            for each in of_pair
            if each.page.twin_id == chosen.page.twin_id
        ],
    }
    return render(request, "zerosense/reading.html", context)


@require_POST
@project_view(Role.ADMIN)
def rescore(request: HttpRequest, access: Access, reader_run_id: int) -> HttpResponse:
    shown = get_object_or_404(_runs(access), pk=reader_run_id)
    runs.rescore(access, shown, Scoring(**checked(ScoringForm(request.POST))))
    return back(request)


@require_POST
@project_view(Role.ADMIN)
def resume(request: HttpRequest, access: Access, reader_run_id: int) -> HttpResponse:
    shown = get_object_or_404(_runs(access), pk=reader_run_id)
    runs.resume_run(access, shown, checked(BudgetForm(request.POST))["budget"])
    return back(request)


@require_POST
@project_view(Role.ADMIN)
def delete(request: HttpRequest, access: Access, reader_run_id: int) -> HttpResponse:
    shown = get_object_or_404(_runs(access), pk=reader_run_id)
    runs.delete_run(access, shown)
    return redirect("suite", access.project.slug, shown.suite_id)


def _runs(access: Access) -> QuerySet[ReaderRun]:
    return ReaderRun.objects.filter(suite__project=access.project)


def _scores(result: Result, measure: Measure) -> dict[str, Any]:
    rows = list(zip(result.points, result.curves[measure].rows, strict=True))
    dots = [
        {"series": name, "x": point.x, **msgspec.structs.asdict(estimate)}
        for point, row in rows
        for name, estimate in series_of(row).items()
        if estimate
    ]
    chart = {"axis": result.axis_label, "byRatio": result.is_by_ratio, "measure": measure.label, "dots": dots}
    return {
        "measure": measure,
        "measures": list(Measure),
        "headings": list(series_of(rows[0][1])),
        "rows": [(point, series_of(row).values()) for point, row in rows],
        "chart": chart | {"sampler": result.sampler},
        "calibration": result.calibration_of(measure),
        "scoring_form": ScoringForm(
            initial={"axis": result.scoring.axis, "legible_em": f"{result.scoring.legible_em:g}"}
        ),
    }


def _listed_readings(request: HttpRequest, shown: ReaderRun) -> dict[str, Any]:
    recipe, listed, show = shown.suite.recipe, shown.readings.all(), request.GET.get("show", "")
    steps = {f"{step:g}": step for step in recipe.ordered_steps}
    if show in steps:
        listed = listed.filter(page__step=steps[show])
    elif show == "short":
        listed = listed.exclude(status=Status.READ)
    ids = listed.order_by("accuracy", "page_id").values_list("pk", flat=True)
    page = Paginator(ids, READINGS_PER_PAGE).get_page(request.GET.get("page"))
    rows = Reading.objects.filter(pk__in=list(page)).select_related("page__twin__pair").defer("page__twin__draws_json")
    return {
        "page": page,
        "readings": rows.order_by("accuracy", "page_id"),
        "show": show,
        "steps": {key: recipe.step_label(step) for key, step in steps.items()},
    }


def _compared(reading: Reading) -> dict[str, Any]:
    text, truth = reading.text, reading.page.twin.text
    if not Status(reading.status).is_scored:
        return {"reading": reading}
    return {"reading": reading, "scores": measured(text, truth).items(), "changes": difference(text, truth)}
