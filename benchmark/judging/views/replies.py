"""A run's replies, each beside what the judge was shown."""

import json
from typing import Any

import numpy as np
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, QueryDict, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from accounts.access import Access, project_view
from accounts.models import Role
from annotation.blind.question import LETTERS
from benchmark.judging.catalogue import Catalogue, Mask, catalogue_of
from benchmark.judging.exchange import prediction_lines
from benchmark.judging.models import Run
from benchmark.judging.plan import STANDARD, Showing, asks_of, plan_for
from benchmark.judging.recipes import Condition
from benchmark.judging.replies import Picks, picks_of, replies_in
from benchmark.judging.results import spent_on
from benchmark.judging.scenes import NO_CRITERION, Stage, cyclic
from benchmark.judging.views.results import PAGE
from papers import files


def run_of(access: Access, run_id: int) -> Run:
    runs = Run.objects.select_related("release", "job").defer("release__papers", "release__codebook_json")
    return get_object_or_404(runs, release__project=access.project, pk=run_id)


@project_view(Role.REVIEWER)
def run(request: HttpRequest, access: Access, run_id: int) -> HttpResponse:
    shown = run_of(access, run_id)
    catalogue, showings = catalogue_of(shown.release), _showings(shown)
    showing = _showing_in(request.GET, showings)
    picks = _picks(shown, catalogue, showing)
    mask, filters = _filtered(request.GET, shown, catalogue, picks)
    kinds = {"": mask, "right": picks.correct, "wrong": picks.answered & ~picks.correct, "unanswered": ~picks.answered}
    show = request.GET.get("show", "") if request.GET.get("show") in kinds else ""
    page = Paginator(np.flatnonzero(mask & kinds[show]).tolist(), PAGE).get_page(request.GET.get("page"))
    replies = replies_in(shown, showing).filter(question__in=catalogue.ids[list(page)].tolist())
    context = {
        "run": shown,
        "release": shown.release,
        "spent": shown.result["spent"] if shown.result else spent_on(shown),
        "recipe_json": json.dumps(shown.recipe, indent=2, ensure_ascii=False),
        "showings": showings,
        "showing": showing,
        "filters": filters,
        "show": show,
        "kinds": [(name, int((mask & kind).sum())) for name, kind in kinds.items()],
        "page": page,
        "cards": sorted(
            (_card(reply, showing) for reply in replies.select_related("question").defer("question__source")),
            key=lambda card: card["question"].key,
        ),
    }
    return render(request, "judging/run.html", context)


@project_view(Role.REVIEWER)
def shown_image(request: HttpRequest, access: Access, run_id: int, key: str) -> HttpResponse:
    """Drawn again exactly as it was for the judge."""
    shown = run_of(access, run_id)
    catalogue, protocol = catalogue_of(shown.release), shown.parsed_recipe.protocol
    question = get_object_or_404(shown.release.questions.exclude(composite=""), key=key)
    showing, only = _showing_in(request.GET, _showings(shown)), catalogue.ids == question.pk
    if shown.kind != Run.Kind.MODEL or protocol is None:
        return HttpResponse(files.read(question.composite), "image/png")
    plan = {showing: plan_for(catalogue, only, shown.parsed_recipe.controls)[showing]}
    for _, ask in asks_of(catalogue, Stage(shown.release.summary, protocol, files.read), plan):
        return HttpResponse(ask.picture and ask.picture.png(), "image/png", headers={"Cache-Control": "private"})
    raise Http404


@project_view(Role.REVIEWER)
def predictions(request: HttpRequest, access: Access, run_id: int) -> StreamingHttpResponse:
    shown = run_of(access, run_id)
    if shown.result is None and shown.kind != Run.Kind.PERSON:
        raise Http404  # A part of a run would be scored as if it were whole.
    name = content_disposition_header(True, f"{slugify(shown.name)}_predictions.jsonl")
    return StreamingHttpResponse(prediction_lines(shown), "application/jsonl", headers={"Content-Disposition": name})


def _showings(run: Run) -> dict[Showing, str]:
    catalogue, recipe = catalogue_of(run.release), run.parsed_recipe
    names = {}
    for showing, mask in plan_for(catalogue, ~catalogue.nothing(), recipe.controls).items():
        if showing.condition != Condition.STANDARD:
            names[showing] = recipe.name_of(showing.condition)
        elif mask.any():
            names[showing] = f"Shifted by {showing.shift}" if showing.shift else "As released"
    return names


def _showing_in(query: QueryDict, showings: dict[Showing, str]) -> Showing:
    wanted = query.get("condition", STANDARD.condition), query.get("shift", "0")
    return next((each for each in showings if (each.condition, str(each.shift)) == wanted), STANDARD)


def _picks(run: Run, catalogue: Catalogue, showing: Showing = STANDARD) -> Picks:
    is_stored = run.result and showing == STANDARD
    return Picks(catalogue, run.result["picks"]) if is_stored else picks_of(run, catalogue, showing)


def _filtered(query: QueryDict, run: Run, catalogue: Catalogue, picks: Picks) -> tuple[Mask, list[str]]:
    """The questions that a cell stands for, and how to say which they are."""
    mask, words = picks.asked.copy(), []
    for name in ("within", "beats"):
        ids = [int(pk) for pk in query.getlist(name)[:2] if pk.isdecimal() and len(pk) < 16]
        for other in run.release.runs.filter(pk__in=ids) if ids else []:
            theirs = _picks(other, catalogue)
            kept = theirs.asked if name == "within" else picks.correct & theirs.asked & ~theirs.correct
            if (mask & ~kept).any():
                words.append(f"Put to {other}" if name == "within" else f"Right where {other} is wrong")
            mask &= kept
    for by, grouping in catalogue.by.items():
        if by in query:
            mask &= grouping.mask(str(query[by]))
            words.append(str(query[by]))
    if (chose := query.get("chose")) in [*LETTERS, "Last"]:
        mask &= picks.chose_last if chose == "Last" else picks.slots == LETTERS.index(str(chose))
        words.append("Chose the last option" if chose == "Last" else f"Chose {chose}")
    return mask, words


def _card(reply: Any, showing: Showing) -> dict[str, Any]:
    question = reply.question
    order = cyclic(len(question.methods), showing.shift)
    if showing.condition == Condition.CRITERION_REMOVED:
        question.text = NO_CRITERION
    question.methods, question.winner = [question.methods[option] for option in order], order.index(question.winner)
    return {"question": question, "reply": reply}
