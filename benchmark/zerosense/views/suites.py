from typing import Any

import msgspec
from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import Count, Prefetch
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from accounts.access import Access, project_view
from accounts.errors import RefusedError
from accounts.models import Role
from accounts.navigation import back
from benchmark.zerosense.families import FAMILIES
from benchmark.zerosense.forms import FIRST_RECIPE, SuiteForm
from benchmark.zerosense.made import BINS_PER_DECADE
from benchmark.zerosense.models import Page, Pair, ReaderRun, Suite, Twin
from benchmark.zerosense.recipe import Condition
from benchmark.zerosense.scoring.measures import Measure
from benchmark.zerosense.scoring.result import Result
from benchmark.zerosense.suites import create_suite, delete_suite, request_export
from benchmark.zerosense.summary import Summary
from papers import files

SUITES_PER_PAGE, PAIRS_PER_PAGE, LEFT_OUT_PER_PAGE = 24, 6, 20


@project_view(Role.REVIEWER)
def suites(request: HttpRequest, access: Access) -> HttpResponse:
    listed = access.project.suites.select_related("job").annotate(readers=Count("runs")).order_by("-pk")
    page = Paginator(listed, SUITES_PER_PAGE).get_page(request.GET.get("page"))
    firsts = Page.objects.filter(
        twin__pair__suite__in=[suite.pk for suite in page],
        twin__pair__number=1,
        twin__condition__in=[Condition.NATURAL, Condition.ZEROSENSE],
    )
    covers: dict[int, dict[str, int]] = {}
    for suite_id, condition, page_id in firsts.values_list("twin__pair__suite", "twin__condition", "pk"):
        covers.setdefault(suite_id, {}).setdefault(condition, page_id)
    context = {
        "page": page,
        "suites": [(suite, covers.get(suite.pk, {}).values()) for suite in page],
        "working": any(suite.job.is_unfinished for suite in page),
    }
    return render(request, "zerosense/suites.html", context)


@project_view(Role.ADMIN)
def new_suite(request: HttpRequest, access: Access) -> HttpResponse:
    wanted = request.GET.get("like", "")
    like = get_object_or_404(access.project.suites, pk=wanted[:18]) if wanted.isdecimal() else None
    form = SuiteForm(request.POST or None, request.FILES or None, like=like.recipe if like else FIRST_RECIPE)
    if form.is_valid():
        try:
            chosen = form.cleaned_data
            made = create_suite(access, chosen["name"], form.recipe(), chosen["uploads"], files_of=like)
            return redirect("suite", access.project.slug, made.pk)
        except RefusedError as error:
            form.add_error(None, f"{error}{' Choose your files again, too.' if request.FILES else ''}")
    context = {
        "form": form,
        "kept": like.sources.filter(paper=None) if like else [],
        "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    }
    return render(request, "zerosense/new_suite.html", context)


@project_view(Role.REVIEWER)
def suite(request: HttpRequest, access: Access, suite_id: int) -> HttpResponse:
    shown = get_object_or_404(access.project.suites.select_related("job", "export_job"), pk=suite_id)
    runs = [(run, run.result) for run in shown.runs.select_related("job")]
    context = {
        "suite": shown,
        "page": Paginator(shown.left_out.all(), LEFT_OUT_PER_PAGE).get_page(request.GET.get("page")),
        "pairs": _with_twins(shown.pairs.all()[:1], shown.recipe.ordered_steps[0]),
        "runs": runs,
        "readers_chart": _readers_chart(runs),
        "reading": any(run.job.is_unfinished for run, _ in runs),
        "has_opt_out": shown.has_opt_out,
    }
    if summary := shown.summary:
        context |= {"summary": summary, "families": _families(shown, summary), **_distribution(shown, summary)}
        context["steps"] = [(shown.recipe.step_label(step.step), step) for step in summary.steps]
    return render(request, "zerosense/suite.html", context)


@project_view(Role.REVIEWER)
def twins(request: HttpRequest, access: Access, suite_id: int) -> HttpResponse:
    shown = get_object_or_404(access.project.suites, pk=suite_id)
    steps = {f"{step:g}": step for step in shown.recipe.ordered_steps}
    step = steps.get(request.GET.get("step", ""), shown.recipe.ordered_steps[0])
    page = Paginator(shown.pairs.all(), PAIRS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "suite": shown,
        "page": page,
        "pairs": _with_twins(page.object_list, step),
        "steps": [(key, shown.recipe.step_label(each), each == step) for key, each in steps.items()],
    }
    return render(request, "zerosense/twins.html", context)


@project_view(Role.REVIEWER)
def image(request: HttpRequest, access: Access, page_id: int) -> FileResponse:
    return files.respond(get_object_or_404(Page, twin__pair__suite__project=access.project, pk=page_id).image)


@project_view(Role.ADMIN)
def export(request: HttpRequest, access: Access, suite_id: int) -> HttpResponse | FileResponse:
    """POST has it made; GET downloads it."""
    shown = get_object_or_404(access.project.suites, pk=suite_id)
    if request.method == "POST":
        request_export(access, shown)
        return back(request)
    if not shown.export_file or shown.has_opt_out:
        raise Http404
    return files.respond(shown.export_file, download_as=f"{slugify(shown.name) or 'suite'}.zip")


@require_POST
@project_view(Role.ADMIN)
def delete(request: HttpRequest, access: Access, suite_id: int) -> HttpResponse:
    delete_suite(access, get_object_or_404(access.project.suites, pk=suite_id))
    return redirect("suites", access.project.slug)


def _with_twins(pairs: Any, step: float) -> list[Pair]:
    twins = Twin.objects.defer("draws_json").prefetch_related(Prefetch("pages", Page.objects.filter(step=step)))
    return list(pairs.prefetch_related(Prefetch("twins", twins)))


def _readers_chart(runs: list[tuple[ReaderRun, Result | None]]) -> list[dict[str, Any]]:
    """Pixels per em are the one axis that every reader has."""
    return [
        {
            "series": run.name,
            "x": point.em,
            "natural": row.scores[Condition.NATURAL].value,
            **msgspec.structs.asdict(row.scores[Condition.ZEROSENSE]),
        }
        for run, result in runs
        if result
        for point, row in zip(result.points, result.curves[Measure.ACCURACY].rows, strict=True)
    ]


def _families(suite: Suite, summary: Summary) -> list[dict[str, Any]]:
    return [
        {
            "name": family.name,
            "tokenizer": suite.recipe.tokenizers.get(key),
            "text_tokens": [summary.text_tokens[condition][key] for condition in suite.recipe.conditions],
            "steps": [(step.vision_tokens[key], step.ratios[key]) for step in summary.steps],
        }
        for key, family in FAMILIES.items()
    ]


def _distribution(suite: Suite, summary: Summary) -> dict[str, Any]:
    conditions = [each for each in (Condition.NATURAL, Condition.ZEROSENSE) if each in summary.bins]
    totals = {each: sum(summary.bins[each].values()) for each in conditions}
    bars = [
        {
            "series": each.label,
            "from": at / BINS_PER_DECADE,
            "to": (at + 1) / BINS_PER_DECADE,
            "share": n / totals[each],
        }
        for each in conditions
        for at, n in summary.bins[each].items()
    ]
    decades = sorted({at // BINS_PER_DECADE for each in conditions for at in summary.bins[each]}, reverse=True)
    rows = [
        (
            decade,
            [sum(n for at, n in summary.bins[each].items() if at // BINS_PER_DECADE == decade) for each in conditions],
        )
        for decade in decades
    ]
    return {"distribution": {"bars": bars, "tau": suite.recipe.tau}, "binned": conditions, "decades": rows}
