"""The review pages."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import Access, project_view
from accounts.errors import RefusedError
from accounts.models import Role
from annotation import review
from annotation.checks import findings_of
from annotation.evidence import evidence_of
from annotation.models import DataPoint
from annotation.previews import preview_png, previews_of
from taxonomy.versions import current_version

LISTED_STATES = [state for state in DataPoint.State if state != DataPoint.State.DRAFT]


@project_view(Role.REVIEWER)
def review_list(request: HttpRequest, access: Access) -> HttpResponse:
    state = next((state for state in LISTED_STATES if state == request.GET.get("state")), DataPoint.State.SUBMITTED)
    points = access.project.data_points
    counts = dict(points.values_list("state").annotate(Count("pk")))
    listed = points.filter(state=state).order_by("pk" if state == DataPoint.State.SUBMITTED else "-reviewed_at")
    listed = listed.select_related("sheet__author", "sheet__figure__paper", "reviewer")
    page = Paginator(listed.defer("sheet__content", "sheet__figure__proposals"), 50).get_page(request.GET.get("page"))
    codebook = current_version(access.project).codebook
    entries = codebook.leaf_by_key | codebook.reason_by_key
    context = {
        "state": state,
        "tabs": [(tab, counts.get(tab, 0)) for tab in LISTED_STATES],
        "page": page,
        "rows": [(point, entries.get(point.leaf or point.reason)) for point in page],
        "first": review.waiting_for(access).first(),
        "submitted": counts.get(DataPoint.State.SUBMITTED, 0),
    }
    return render(request, "annotation/review_list.html", context)


@project_view(Role.REVIEWER)
def review_point(request: HttpRequest, access: Access, point_id: int) -> HttpResponse:
    point = _point(access, point_id)
    waiting = review.waiting_for(access).exclude(pk=point.pk)
    following = waiting.filter(pk__gt=point.pk).first() or waiting.first()
    note = request.POST.get("note", "").replace("\0", "")
    if request.POST.get("verdict") in review.OUTCOMES:
        try:
            review.review(
                access, point, review.Verdict(request.POST["verdict"]), request.POST.get("fingerprint", ""), note
            )
        except RefusedError as error:
            messages.error(request, str(error))  # Shown here, so that the note is not lost.
            point = _point(access, point_id)
        else:
            slug = access.project.slug
            return redirect("review_point", slug, following.pk) if following else redirect("review", slug)

    sheet, codebook = point.sheet, current_version(access.project).codebook
    evidence = evidence_of(sheet.parsed)[point.key]
    findings = [finding for finding in findings_of(sheet) if finding.point == point.key]
    leaf = codebook.leaf_by_key.get(point.leaf)
    left, top, right, bottom = sheet.figure.bounds
    context = {
        "point": point,
        "figure": sheet.figure,
        "figure_url": sheet.figure.file_url(access.project.slug, sheet.figure.image),
        "frame": {"x": left, "y": top, "width": right - left, "height": bottom - top},
        "evidence": evidence,
        "previews": previews_of(evidence, codebook),
        "leaf": leaf,
        "axis": leaf and codebook.axis_by_key[leaf.axis],
        "reason": codebook.reason_by_key.get(point.reason),
        "findings": findings,
        "blocked": any(finding.blocks for finding in findings),
        "may_review": review.reviewable(access).filter(pk=point.pk).exists(),
        "following": following,
        "others_waiting": waiting.count(),
        "note": note,
    }
    return render(request, "annotation/review.html", context)


@project_view(Role.REVIEWER)
def review_composite(request: HttpRequest, access: Access, point_id: int, fingerprint: str, index: int) -> HttpResponse:
    point = _point(access, point_id)
    evidence = evidence_of(point.sheet.parsed)[point.key]
    previews = previews_of(evidence, current_version(access.project).codebook)
    if fingerprint != point.fingerprint or index >= len(previews):
        raise Http404
    return HttpResponse(preview_png(point.sheet.figure, evidence, previews[index]), content_type="image/png")


def _point(access: Access, point_id: int) -> DataPoint:
    points = access.project.data_points.select_related("sheet__figure__paper", "sheet__author", "reviewer")
    return get_object_or_404(points, pk=point_id)
