"""The data browser, and the results of running the gates."""

from itertools import groupby

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Window
from django.db.models.functions import RowNumber
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from accounts.access import Access, project_view
from accounts.models import Role, User
from accounts.navigation import back
from annotation import review
from annotation.gate_runs import RUN_GATES, request_gate_run
from annotation.gates import GATES
from annotation.models import Case, DataPoint, GateFailure
from annotation.records import STATES, Filters, as_csv, in_state, shown_state, with_details
from papers.text import count_of
from taxonomy.versions import current_version

FAILURES_SHOWN_PER_GATE = 10


@project_view(Role.REVIEWER)
def records(request: HttpRequest, access: Access) -> HttpResponse:
    codebook = current_version(access.project).codebook
    filters = Filters(request.GET, access, codebook)
    counts, ids = filters.counts_and_ids()
    paginator = Paginator(ids, 50)
    paginator.count = counts[state] if (state := request.GET.get("state")) else counts.total()
    page = paginator.get_page(request.GET.get("page"))
    points = with_details(DataPoint.objects.filter(pk__in=list(page))).order_by("pk")
    first = review.next_to_review(access)
    context = {
        "filters": filters,
        "is_filtered": any(value for name, value in request.GET.items() if name not in {"state", "page"}),
        "tabs": [(state, name, counts[state]) for state, name in STATES.items()],
        "total": sum(counts.values()),
        "page": page,
        "rows": [(point, shown_state(point), codebook.name_of(point.leaf or point.reason)) for point in points],
        "first": first,
        "others_must_review": not first and access.project.data_points.filter(in_state("submitted")).exists(),
        "disputed": access.project.cases.filter(state=Case.State.DISPUTED).count(),
        "reviewers": _reviewers(access),
    }
    return render(request, "annotation/records.html", context)


@project_view(Role.REVIEWER)
def export_records(request: HttpRequest, access: Access) -> StreamingHttpResponse:
    codebook = current_version(access.project).codebook
    lines = as_csv(Filters(request.GET, access, codebook).points(), codebook)
    disposition = content_disposition_header(True, f"{access.project.slug}-data-points.csv")
    return StreamingHttpResponse(
        lines, content_type="text/csv; charset=utf-8", headers={"Content-Disposition": disposition}
    )


@require_POST
@project_view(Role.REVIEWER)
def assign_records(request: HttpRequest, access: Access) -> HttpResponse:
    name = request.POST.get("reviewer", "").replace("\0", "")
    reviewer = get_object_or_404(_reviewers(access), username=name) if name else None
    matching = Filters(request.GET, access, current_version(access.project).codebook).points()
    count = review.assign(access, DataPoint.objects.filter(pk__in=matching.values("pk")), reviewer)
    messages.success(request, f"{count_of(count, 'submitted data point')} now with {reviewer or 'any reviewer'}.")
    return back(request)


def _reviewers(access: Access) -> QuerySet[User]:
    members = access.project.memberships.filter(role__gte=Role.REVIEWER).values("user")
    return User.objects.filter(Q(pk__in=members) | Q(is_superuser=True)).order_by("username")


@project_view(Role.REVIEWER)
def gates(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method == "POST":
        request_gate_run(access)
        return redirect(request.path)
    failures = GateFailure.objects.filter(Exists(review.visible_points(access).filter(pk=OuterRef("data_point"))))
    counts = dict(failures.values_list("gate").annotate(Count("pk")))
    first_few = failures.annotate(place=Window(RowNumber(), partition_by=F("gate"), order_by="pk"))
    shown = list(first_few.filter(place__lte=FAILURES_SHOWN_PER_GATE).order_by("gate", "pk"))
    points = with_details(DataPoint.objects.all()).in_bulk([failure.data_point_id for failure in shown])
    by_gate = {
        gate: [(failure, points[failure.data_point_id]) for failure in group]
        for gate, group in groupby(shown, key=lambda failure: failure.gate)
    }
    context = {
        "job": access.project.jobs.filter(task=RUN_GATES.name).order_by("pk").last(),
        "failing": [(gate, counts[gate.name], by_gate.get(gate.name, [])) for gate in GATES if gate.name in counts],
        "gates": GATES,
    }
    return render(request, "annotation/gates.html", context)
