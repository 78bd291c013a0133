from typing import Any

import msgspec
from django import forms
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import Access, project_view
from accounts.models import Role
from benchmark.judging.models import Reply, Run
from benchmark.judging.results import Result
from benchmark.judging.runs import queue_baseline, queue_model
from benchmark.providers.models import Connection
from benchmark.releases.models import Release

SMALL_CELL = 30
BASELINES = [Run.Kind.RANDOM, Run.Kind.SHARPNESS]
REPLY_FILTERS = {
    "right": Q(correct=True),
    "wrong": Q(correct=False, status=Reply.Status.ANSWERED),
    "unanswered": ~Q(status=Reply.Status.ANSWERED),
}


class ModelRunForm(forms.Form):
    connection = forms.ModelChoiceField(Connection.objects.all(), empty_label=None)
    model = forms.CharField(max_length=200, help_text="Its name at that service. It must accept images.")
    temperature = forms.FloatField(
        required=False, min_value=0, max_value=2, initial=0, help_text="Leave it empty for models that refuse one."
    )


@project_view(Role.REVIEWER)
def latest_results(request: HttpRequest, access: Access) -> HttpResponse:
    if release := access.project.releases.first():
        return redirect("release_results", access.project.slug, release.number)
    return render(request, "judging/no_release.html")


@project_view(Role.REVIEWER)
def results(request: HttpRequest, access: Access, number: int) -> HttpResponse:
    release = get_object_or_404(access.project.releases, number=number)
    form = ModelRunForm(request.POST or None)
    if request.POST.get("baseline") in BASELINES:
        queue_baseline(access, release, Run.Kind(request.POST["baseline"]))
        return redirect(request.path)
    if form.is_valid():
        queue_model(access, release, **form.cleaned_data)
        return redirect(request.path)
    runs = list(release.runs.select_related("job").order_by("pk"))
    context = {
        "release": release,
        "releases": access.project.releases.all(),
        "form": form,
        "has_connections": Connection.objects.exists(),
        "baselines": [kind for kind in BASELINES if not any(r.kind == kind and not r.job.is_stopped for r in runs)],
        "unfinished": [run for run in runs if run.result is None],
        "working": any(run.job.is_unfinished for run in runs),
        **_leaderboard(release, runs),
    }
    return render(request, "judging/results.html", context)


def _leaderboard(release: Release, runs: list[Run]) -> dict[str, Any]:
    finished = [(run, msgspec.convert(run.result, Result)) for run in runs if run.result is not None]
    if not finished:
        return {}
    finished.sort(key=lambda entry: -entry[1].overall.accuracy)
    best = finished[0][1]
    axes = [axis.name for axis in release.codebook.axes if axis.name in best.by_axis]
    return {
        "overall": best.overall,
        "axes": [(axis, best.by_axis[axis]) for axis in axes],
        "small_cell": SMALL_CELL,
        "rows": [
            {
                "run": run,
                "score": result.overall,
                "unanswered": sum(result.unanswered.values()),
                "by_axis": [(axis, result.by_axis[axis]) for axis in axes],
            }
            for run, result in finished
        ],
        "chart": [
            {"judge": run.name, "baseline": run.is_baseline, **msgspec.to_builtins(result.overall)}
            for run, result in finished
        ],
    }


@project_view(Role.REVIEWER)
def run(request: HttpRequest, access: Access, run_id: int) -> HttpResponse:
    shown = get_object_or_404(Run.objects.select_related("release", "job"), release__project=access.project, pk=run_id)
    axis, show = request.GET.get("axis", "").replace("\0", ""), request.GET.get("show", "")
    replies = shown.replies.filter(question__axis=axis) if axis else shown.replies.all()
    listed = replies.filter(REPLY_FILTERS.get(show, Q())).select_related("question").order_by("question__key")
    context = {
        "run": shown,
        "release": shown.release,
        "axis": axis,
        "show": show,
        "total": replies.count(),
        "tabs": [(name, replies.filter(condition).count()) for name, condition in REPLY_FILTERS.items()],
        "page": Paginator(listed, 24).get_page(request.GET.get("page")),
    }
    return render(request, "judging/run.html", context)
