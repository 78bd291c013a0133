"""Saving judges, starting runs and steering them."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import Access, project_view
from accounts.errors import RefusedError
from accounts.models import Role
from accounts.navigation import back
from benchmark.judging import exchange, runs, steering
from benchmark.judging.forms import BudgetForm, JudgeForm, RunForm
from benchmark.judging.judges import save_judge
from benchmark.judging.models import Judge
from benchmark.judging.views.replies import run_of
from benchmark.releases.models import Release

ACTIONS = {
    "pause": steering.pause,
    "withdraw": steering.withdraw,
    "retry": steering.retry_failures,
    "rescore": steering.rescore,
}


@project_view(Role.ADMIN)
def new_runs(request: HttpRequest, access: Access, number: int) -> HttpResponse:
    """GET estimates what POST would start."""
    release = get_object_or_404(access.project.releases, number=number)
    judges = access.project.judges
    unrun = judges.exclude(pk__in=release.runs.filter(is_withdrawn=False).exclude(judge=None).values("judge"))
    first_visit = {"judges": list(unrun.values_list("pk", flat=True)), "baselines": ["random", "sharpness"], "seed": 0}
    form = RunForm(access, release, request.POST or request.GET or first_visit)
    estimates, obstacle = [], ""
    if form.is_valid():
        chosen, order = form.cleaned_data["judges"], form.order()
        baselines = [kind for kind in form.cleaned_data["baselines"] if kind in form.open_baselines]
        try:
            if not chosen and not baselines:
                raise RefusedError("Tick a judge or a baseline.")
            estimates = runs.estimates(release, list(chosen), order)
            if request.method == "POST":
                with transaction.atomic():
                    runs.queue_judges(access, release, chosen, order)
                    for kind in baselines:
                        runs.queue_baseline(access, release, kind)
                return redirect("release_results", access.project.slug, number)
        except RefusedError as error:
            obstacle = str(error)
    context = {
        "release": release,
        "form": form,
        "ticked": [str(value) for name in ("judges", "baselines") for value in form[name].value() or []],
        "estimates": estimates,
        "calls": sum(each.calls for each in estimates),
        "cost": sum(each.cost or 0 for each in estimates),
        "is_priced": all(each.cost is not None for each in estimates),
        "obstacle": obstacle,
        "assumed": runs.ASSUMED_TOKENS,
    }
    return render(request, "judging/new_runs.html", context)


@project_view(Role.ADMIN)
def judge(request: HttpRequest, access: Access, number: int, judge_id: int | None = None) -> HttpResponse:
    release = get_object_or_404(access.project.releases, number=number)
    edited = get_object_or_404(access.project.judges, pk=judge_id) if judge_id else Judge()
    onward = redirect("new_runs", access.project.slug, number)
    if edited.pk and "delete" in request.POST:
        edited.delete()
        return onward
    form = JudgeForm(access, request.POST or None, edited)
    if form.is_valid():
        for name in ("name", "billions", "connection"):
            setattr(edited, name, form.cleaned_data[name])
        try:
            save_judge(access, edited, form.settings())
        except RefusedError as error:
            form.add_error("name", str(error))
        else:
            return onward
    return render(request, "judging/judge.html", {"release": release, "form": form, "judge": edited})


@require_POST
@project_view(Role.ADMIN)
def steer(request: HttpRequest, access: Access, run_id: int) -> HttpResponse:
    run, action = run_of(access, run_id), request.POST.get("action", "")
    if action in ACTIONS:
        ACTIONS[action](access, run)
    elif action != "resume":
        raise RefusedError("Choose what to do with the run.")
    elif (form := BudgetForm(request.POST)).is_valid():
        steering.resume(access, run, form.cleaned_data["budget"] if "budget" in request.POST else run.budget)
    else:
        raise RefusedError("Give the budget as a number of dollars, or leave it empty for none.")
    return back(request)


@require_POST
@project_view(Role.ADMIN)
def import_predictions(request: HttpRequest, access: Access, number: int) -> HttpResponse:
    release: Release = get_object_or_404(access.project.releases, number=number)
    if not request.FILES.getlist("files"):
        raise RefusedError("Choose one or more prediction files.")
    for file in request.FILES.getlist("files"):
        try:
            exchange.request_import(access, release, str(file.name), file)
        except RefusedError as error:
            messages.error(request, str(error))
    return back(request)
