from typing import Any

import numpy as np
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from accounts.access import Access, project_view
from accounts.errors import RefusedError
from accounts.models import Role
from accounts.navigation import back
from benchmark.judging.boards import Entry
from benchmark.judging.catalogue import catalogue_of
from benchmark.judging.reports.comparison import Pair, Side
from benchmark.judging.reports.links import Links
from benchmark.judging.reports.tables import Table
from benchmark.judging.views.tables import download
from benchmark.releases.models import Release
from benchmark.training import downloads, requests
from benchmark.training.folder import NO_SPLIT
from benchmark.training.forms import ORDERS, TrainingForm
from benchmark.training.lessons import lessons_at, splits_of
from benchmark.training.models import Training
from benchmark.training.pairs import Orders, balance_of, orders_of

PAGE = 6
SURVEYED = 100


@project_view(Role.REVIEWER)
def trainings(request: HttpRequest, access: Access, number: int | None = None) -> HttpResponse:
    releases = access.project.releases
    release = get_object_or_404(releases, number=number) if number else releases.first()
    form = TrainingForm(request.POST or None)
    if release and form.is_valid():
        made = requests.request_training(access, release, *form.recipe(), form.cleaned_data["name"])
        return redirect("training", access.project.slug, made.pk)
    listed = _of(access).select_related("job").defer("curve").order_by("-pk")
    context = {
        "release": release,
        "releases": releases.all(),
        "form": form,
        "obstacle": release and requests.obstacle_to(release, *NO_SPLIT),
        "trainings": listed,
        "working": any(each.job and each.job.is_unfinished for each in listed),
    }
    return render(request, "training/list.html", context)


@project_view(Role.REVIEWER)
def training(request: HttpRequest, access: Access, training_id: int) -> HttpResponse:
    shown = get_object_or_404(_of(access).select_related("job", "pairs__job", "base_run", "tuned_run"), pk=training_id)
    runs = [run for run in (shown.tuned_run, shown.base_run) if run]
    tables = _report(access, shown)
    if response := download(request, tables, slugify(shown.name), f"The test side of {str(shown.release).lower()}"):
        return response
    jobs = [job for job in (shown.pairs and shown.pairs.job, shown.job) if job and job.state != "done"]
    context = {
        "training": shown,
        "release": shown.release,
        "recipe": shown.parsed_recipe,
        "jobs": jobs,
        "runs": [run for run in runs if not run.result],
        "working": any(job and job.is_unfinished for job in [*jobs, *(run.job for run in runs)]),
        "curves": {"points": shown.curve, "chosen": shown.chosen_step},
        "checkpoints": [point for point in shown.curve if point["split"] == "validation"],
        "tables": tables,
    }
    return render(request, "training/training.html", context)


@project_view(Role.REVIEWER)
def pairs(request: HttpRequest, access: Access, number: int) -> HttpResponse:
    release, orders = get_object_or_404(access.project.releases, number=number), _orders_in(request)
    context: dict[str, Any] = {"release": release, "obstacle": requests.obstacle_to(release, "train")}
    if not context["obstacle"]:
        context |= _preview(release, orders, request.GET.get("page"))
    return render(request, "training/pairs.html", context | {"orders": orders, "all_orders": ORDERS})


@project_view(Role.REVIEWER)
def pair_image(request: HttpRequest, access: Access, number: int, key: str) -> HttpResponse:
    release = get_object_or_404(access.project.releases, number=number)
    question = get_object_or_404(release.questions.exclude(composite=""), key=key)
    (lesson,) = lessons_at(release, [catalogue_of(release).position_of[question.pk]])
    ask, _ = lesson.in_order(release, orders_of(key, len(question.methods), _orders_in(request))[-1])
    return HttpResponse(ask.picture and ask.picture.png(), "image/png")


@project_view(Role.ADMIN)
def export(request: HttpRequest, access: Access, number: int) -> HttpResponse | FileResponse:
    """POST has it made; GET downloads it."""
    release, orders = get_object_or_404(access.project.releases, number=number), _orders_in(request)
    if request.method == "POST":
        requests.request_pairs(access, release, orders)
        return back(request)
    return downloads.pairs_zip(access, release, orders)


@project_view(Role.ADMIN)
def adapter(request: HttpRequest, access: Access, training_id: int) -> FileResponse:
    return downloads.adapter_zip(access, training_id)


@require_POST
@project_view(Role.ADMIN)
def upload_adapter(request: HttpRequest, access: Access, number: int) -> HttpResponse:
    release = get_object_or_404(access.project.releases, number=number)
    for file in request.FILES.getlist("adapter"):
        return redirect("training", access.project.slug, requests.receive_adapter(access, release, file).pk)
    raise RefusedError("Choose the adapter.zip that `visionq train` wrote.")


def _of(access: Access) -> QuerySet[Training]:
    own = Training.objects.filter(release__project=access.project)
    return own.select_related("release").defer("release__papers", "release__codebook_json")


def _orders_in(request: HttpRequest) -> Orders:
    return Orders(request.GET["orders"]) if request.GET.get("orders") in ORDERS else Orders.CYCLIC


def _preview(release: Release, orders: Orders, page_number: str | None) -> dict[str, Any]:
    catalogue, mask = catalogue_of(release), splits_of(release)["train"]
    positions = np.flatnonzero(mask).tolist()
    keys = (catalogue.keys[position] for position in positions)
    questions = zip(keys, catalogue.choices[mask].tolist(), catalogue.winners[mask].tolist(), strict=True)
    balance = release.remembered(f"balance-{orders}", lambda: balance_of(questions, orders))
    made = release.pair_sets.select_related("job").filter(orders=orders).first()
    if made and made.counts:
        surveyed, with_evidence = made.counts["questions"], made.counts["with_evidence"]
    else:
        drawn = release.remembered("survey", lambda: catalogue.shuffled(mask, "survey")[:SURVEYED])
        sample = list(lessons_at(release, drawn))
        surveyed, with_evidence = len(sample), sum(bool(lesson.evidence) for lesson in sample)
    page, cards = Paginator(positions, PAGE).get_page(page_number), []
    for lesson in lessons_at(release, list(page)):
        copies = orders_of(lesson.key, len(lesson.material.crops), orders)
        ask, shown = lesson.in_order(release, copies[-1])
        cards.append({"lesson": lesson, "prompt": ask.text, "pairs": shown, "copies": len(copies)})
    return {
        "balance": balance,
        "pair_count": sum(chosen for row in balance for chosen, _ in row.by_letter),
        "surveyed": surveyed,
        "bare_share": 1 - with_evidence / surveyed,
        "made": made,
        "page": page,
        "cards": cards,
    }


def _report(access: Access, shown: Training) -> list[Table]:
    runs = [run for run in (shown.tuned_run, shown.base_run) if run and run.result]
    if len(runs) < 2:
        return []
    catalogue = catalogue_of(shown.release)
    tuned, base = (Side(run, Entry.of(run, catalogue).picks) for run in runs)
    pair, links = Pair(catalogue, tuned.picks.asked, tuned, base), Links(access.project.slug)
    return [
        pair.table("report", "The tuned judge minus its base", links, ["choices", "gold"], overall=True),
        pair.table("leaves", "By leaf", links, ["leaf"], overall=False),
    ]
