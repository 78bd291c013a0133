"""The results of a release, a tab at a time."""

from typing import Any

import numpy as np
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import Access, project_view
from accounts.models import Role
from accounts.navigation import back
from annotation.review import validated_points
from benchmark.judging import missed
from benchmark.judging.boards import Board, boards_of
from benchmark.judging.models import Run
from benchmark.judging.reports import comparison, controls, groups, ranking
from benchmark.judging.reports.links import Links
from benchmark.judging.views.tables import download
from papers.text import count_of

PAGE = 24
TABS = {
    "": "Leaderboard",
    "axes": "Axes",
    "leaves": "Leaves",
    "breakdown": "Choices, year, position",
    "cost": "Size and cost",
    "controls": "Controls",
    "compare": "Compare",
    "people": "People",
    "missed": "Missed by all",
    "runs": "Runs",
}
REPORTS = {
    "": ranking.leaderboard,
    "axes": groups.axes,
    "leaves": groups.leaves,
    "breakdown": groups.breakdown,
    "cost": ranking.size_and_cost,
    "controls": controls.controls,
}


@project_view(Role.REVIEWER)
def latest_results(request: HttpRequest, access: Access) -> HttpResponse:
    if release := access.project.releases.first():
        return redirect("release_results", access.project.slug, release.number)
    return render(request, "judging/no_release.html")


@project_view(Role.REVIEWER)
def results(request: HttpRequest, access: Access, number: int, tab: str = "") -> HttpResponse:
    release, slug = get_object_or_404(access.project.releases, number=number), access.project.slug
    if tab not in TABS:
        raise Http404
    boards = boards_of(release)
    board = next((each for each in boards if str(each.founder.run.pk) == request.GET.get("board")), None)
    board = board or next(iter(boards), None)
    runs = release.runs.select_related("job").order_by("-pk")
    listed = (
        runs if tab == "runs" else runs.filter(result__isnull=True, is_withdrawn=False).exclude(kind=Run.Kind.PERSON)
    )
    context: dict[str, Any] = {"tables": []}
    if board:
        context |= _tab_of(request, access, board, tab)
        about = f"{board} of {str(release).lower()}" + (f"; {board.protocol.name.lower()}" if board.protocol else "")
        if response := download(request, context["tables"], f"{slug}-release-{number}", about):
            return response
    context |= {
        "release": release,
        "releases": access.project.releases.all(),
        "tabs": TABS,
        "tab": tab,
        "boards": boards,
        "board": board,
        "runs": listed,
        "working": any(run.job and run.job.is_unfinished for run in listed),
    }
    return render(request, "judging/results.html", context)


@require_POST
@project_view(Role.REVIEWER)
def send_back(request: HttpRequest, access: Access, number: int) -> HttpResponse:
    release = get_object_or_404(access.project.releases, number=number)
    chosen = [int(pk) for pk in request.POST.getlist("question") if pk.isdecimal() and len(pk) < 16]
    if count := missed.send_back(access, release, chosen):
        messages.success(request, f"{count_of(count, 'record')} went back to review. This release stays as it is.")
    else:
        messages.warning(request, "Nothing was sent back. Tick the questions that should be reviewed again.")
    return back(request)


def _tab_of(request: HttpRequest, access: Access, board: Board, tab: str) -> dict[str, Any]:
    links = Links(access.project.slug, board.founder.run)
    if tab in REPORTS:
        return {"tables": REPORTS[tab](board, links)}
    if tab == "people":
        return {"tables": comparison.people(board, access.project.slug)}
    if tab == "compare" and len(board.entries) > 1:
        return _compared(request, board, links)
    return _missed(request, access, board) if tab == "missed" and board.models else {}


def _compared(request: HttpRequest, board: Board, links: Links) -> dict[str, Any]:
    sides = {str(entry.run.pk): comparison.Side(entry.run, entry.picks) for entry in board.entries}
    first = sides.get(request.GET.get("first", ""), next(iter(sides.values())))
    second = sides.get(request.GET.get("second", ""), next(side for side in sides.values() if side is not first))
    choices = {"": "Nothing", "choices": "Number of choices", "axis": "Axis", "leaf": "Leaf", "gold": "Position"}
    by = request.GET.get("by", "") if request.GET.get("by") in choices else ""
    pair = comparison.Pair(board.catalogue, board.mask, first, second)
    table = pair.table("comparison", f"{first.run} minus {second.run}", links, [by] if by else [], overall=True)
    return {"tables": [table], "first": first.run, "second": second.run, "by": by, "groupings": choices}


def _missed(request: HttpRequest, access: Access, board: Board) -> dict[str, Any]:
    catalogue = board.catalogue
    page = Paginator(np.flatnonzero(missed.missed_by_all(board)).tolist(), PAGE).get_page(request.GET.get("page"))
    questions = board.founder.run.release.questions.in_bulk(catalogue.ids[list(page)].tolist())
    held = validated_points(access.project).filter(pk__in=[each.data_point_id or 0 for each in questions.values()])
    validated, cards = set(held.values_list("pk", flat=True)), []
    for position in page:
        question, letters = questions[catalogue.ids[position]], [each.picks.text[position] for each in board.models]
        votes = [(letter, letters.count(letter)) for letter in question.letters if letter in letters]
        cards.append({"question": question, "votes": votes, "is_validated": question.data_point_id in validated})
    return {"page": page, "cards": cards, "may_send": bool(validated)}
