"""How well the codebook fits, and the leaves that the corpus suggests."""

from collections import Counter
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.access import Access, project_view
from accounts.errors import RefusedError
from accounts.models import Role
from accounts.navigation import back
from benchmark.curation.codebook import construction as actions
from benchmark.curation.codebook import usage
from benchmark.curation.codebook.drafts import draft_of
from benchmark.curation.codebook.forms import LeafForm
from benchmark.curation.codebook.naming import request_wording
from benchmark.curation.downloads import csv_download
from benchmark.curation.models import Construction, Proposal
from benchmark.providers.choosing import ModelChoiceForm
from taxonomy.versions import current_version

Source = Construction.Source
PROPOSALS_A_PAGE = 25
MISFITS_SHOWN = 10
STATES = ("open", "accepted", "rejected")


class ConstructionForm(forms.Form):
    source = forms.TypedChoiceField(choices=Source.choices, coerce=Source)
    fewest_papers = forms.IntegerField(min_value=1, max_value=1000)


@project_view(Role.REVIEWER)
def fit(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    measured = usage.fit_of(usage.count_by_label(usage.assigned_points(project)), current_version(project).codebook)
    misfits = actions.misfits_of(project).values("claim").annotate(count=Count("*"), latest=Max("pk"))
    context = {"fit": measured, "misfits": misfits.order_by("-latest")[:MISFITS_SHOWN]}
    return render(request, "codebook/fit.html", context | _proposals(access, Source.MISFITS, request.GET))


@project_view(Role.REVIEWER)
def export_fit(request: HttpRequest, access: Access) -> HttpResponse:
    counts = usage.count_by_label(usage.assigned_points(access.project))
    return csv_download("fit.csv", usage.fit_table(counts, current_version(access.project).codebook))


@project_view(Role.REVIEWER)
def construction(request: HttpRequest, access: Access) -> HttpResponse:
    source = Source.ANNOTATED if request.GET.get("source") == Source.ANNOTATED else Source.CORPUS
    return render(request, "codebook/construction.html", _proposals(access, source, request.GET))


def _proposals(access: Access, source: Source, query: QueryDict) -> dict[str, Any]:
    found = access.project.constructions.select_related("job").filter(source=source).first()
    codebook, wanted = draft_of(access).codebook, query.get("state", "open")
    listed = found.proposals.only("construction", "is_rejected", "accepted_as", "accepted_cues") if found else []
    states = {proposal.pk: proposal.state_in(codebook) for proposal in listed}
    page = Paginator([pk for pk in states if states[pk] == wanted], PROPOSALS_A_PAGE).get_page(query.get("page"))
    rows = [
        (each, codebook.axis_by_key.get(each.axis), codebook.leaf_by_key.get(each.accepted_as or each.nearest_leaf))
        for each in Proposal.objects.filter(pk__in=list(page)).select_related("decided_by")
    ]
    counts = Counter(states.values())
    tabs = [(state, counts[state]) for state in STATES]
    return {"source": source, "construction": found, "state": wanted, "tabs": tabs, "page": page, "rows": rows}


@require_POST
@project_view(Role.REVIEWER)
def construct(request: HttpRequest, access: Access) -> HttpResponse:
    form = ConstructionForm(request.POST)
    if not form.is_valid():
        raise RefusedError("Give the fewest papers as a whole number from 1 to 1,000.")
    actions.request_construction(access, **form.cleaned_data)
    return back(request)


@project_view(Role.ADMIN)
def naming(request: HttpRequest, access: Access, construction_id: int) -> HttpResponse:
    found = get_object_or_404(access.project.constructions, pk=construction_id)
    form = ModelChoiceForm(access, request.POST or None)
    if form.is_valid():
        request_wording(access, found, form.cleaned_data["connection"], form.settings())
        return redirect(_list_of(found))
    return render(request, "codebook/naming.html", {"form": form, "list_url": _list_of(found)})


@project_view(Role.REVIEWER)
def proposal(request: HttpRequest, access: Access, proposal_id: int) -> HttpResponse:
    shown, codebook = _proposal(access, proposal_id), draft_of(access).codebook
    initial = {**vars(shown), "place": shown.axis, "cues": ", ".join(shown.phrases)}
    form = LeafForm(request.POST or None, codebook, None, initial)
    if form.is_valid():
        try:
            actions.accept(access, shown, form.change())
        except RefusedError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, f"{form.cleaned_data['name']} is in the draft.")
            return redirect(_list_of(shown.construction))
    context = {"proposal": shown, "form": form, "codebook": codebook, "state": shown.state_in(codebook)}
    return render(request, "codebook/proposal.html", context | {"list_url": _list_of(shown.construction)})


@require_POST
@project_view(Role.REVIEWER)
def decide(request: HttpRequest, access: Access, proposal_id: int) -> HttpResponse:
    shown = _proposal(access, proposal_id)
    if "leaf" in request.POST:
        actions.accept_as_cues(access, shown, request.POST.get("leaf", ""))
        messages.success(request, f"The phrases of {shown} are cues in the draft.")
    elif "accept" in request.POST:
        actions.accept(access, shown)
        messages.success(request, f"{shown} is in the draft.")
    else:
        actions.reject(access, shown, undo="reopen" in request.POST)
    return redirect(_list_of(shown.construction))


def _proposal(access: Access, proposal_id: int) -> Proposal:
    return get_object_or_404(Proposal, construction__project=access.project, pk=proposal_id)


def _list_of(found: Construction) -> str:
    source, slug = found.source, found.project.slug
    if source == Source.MISFITS:
        return reverse("fit", args=[slug])
    return reverse("construction", args=[slug], query={"source": source})
