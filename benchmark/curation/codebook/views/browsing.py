"""Reading the codebook, in any of its versions."""

from itertools import pairwise
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.cache import cache_control

from accounts.access import Access, project_view
from annotation.review import validated_points
from benchmark.curation.codebook import usage
from benchmark.curation.codebook.files import Format, export_codebook
from taxonomy.difference import differences
from taxonomy.models import CodebookVersion
from taxonomy.outline import outline, reasons_matching
from taxonomy.versions import current_version, version_numbered

EXAMPLES_SHOWN = 9
VERSIONS_A_PAGE = 10


@project_view()
def codebook(request: HttpRequest, access: Access) -> HttpResponse:
    return render(request, "codebook/leaves.html", _contents(request, access))


@project_view()
def printable(request: HttpRequest, access: Access) -> HttpResponse:
    return render(request, "codebook/print.html", _contents(request, access))


def _contents(request: HttpRequest, access: Access) -> dict[str, Any]:
    project, version, search = access.project, _version(request, access), request.GET.get("q", "").strip()[:200]
    is_current = version == current_version(project)
    return {
        "version": version,
        "codebook": version.codebook,
        "is_current": is_current,
        "search": search,
        "sections": outline(version.codebook, search),
        "reasons": reasons_matching(version.codebook, search),
        "counts": dict(usage.count_by_label(validated_points(project))) if is_current else {},
        "examples": usage.latest_examples(project) if is_current else {},
    }


@project_view()
def leaf(request: HttpRequest, access: Access, leaf_key: str) -> HttpResponse:
    project, codebook = access.project, current_version(access.project).codebook
    if heir := codebook.merged_into.get(leaf_key):
        return redirect("leaf", project.slug, heir)
    if (shown := codebook.leaf_by_key.get(leaf_key)) is None:
        raise Http404
    points = validated_points(project).filter(leaf=leaf_key, reason="")
    context = {
        "leaf": shown,
        "axis": codebook.axis_by_key[shown.axis],
        "group": codebook.group_by_key.get(shown.group),
        "forebears": [former for former in codebook.former if leaf_key in former.successors],
        "points": points.count(),
        "papers": points.values("paper").distinct().count(),
        "examples": usage.examples_of(project, leaf_key, EXAMPLES_SHOWN),
    }
    return render(request, "codebook/leaf.html", context)


@project_view()
@cache_control(private=True, max_age=24 * 3600)  # Pages put the record's fingerprint in the address.
def example(request: HttpRequest, access: Access, point_id: int) -> HttpResponse:
    point = get_object_or_404(usage.showable_points(access.project).select_related("sheet__figure"), pk=point_id)
    return HttpResponse(usage.example_picture(point), content_type="image/webp")


@project_view()
def versions(request: HttpRequest, access: Access) -> HttpResponse:
    current = current_version(access.project)
    published = access.project.codebook_versions.select_related("published_by").order_by("-number")
    page = Paginator(published, VERSIONS_A_PAGE).get_page(request.GET.get("page"))
    shown = list(published[page.start_index() - 1 : page.end_index() + 1])
    changes = {new.number: differences(old.codebook, new.codebook) for new, old in pairwise(shown)}
    releases = list(access.project.releases.filter(is_imported=False)) if access.may_review else []
    rows = [
        (version, changes.get(version.number), [r for r in releases if r.summary.codebook_version == version.number])
        for version in shown[:VERSIONS_A_PAGE]
    ]
    counts = usage.count_by_label(usage.assigned_points(access.project))
    unplaced = usage.fit_of(counts, current.codebook).unplaced if access.may_review else 0
    context = {"rows": rows, "page": page, "current": current, "unplaced": unplaced}
    return render(request, "codebook/versions.html", context)


@project_view()
def export(request: HttpRequest, access: Access, format: Format) -> HttpResponse:
    version = _version(request, access)
    return HttpResponse(
        export_codebook(version.codebook, version.number, format),
        content_type="application/json",
        headers={"Content-Disposition": content_disposition_header(True, format.file_name)},
    )


def _version(request: HttpRequest, access: Access) -> CodebookVersion:
    number = request.GET.get("version", "")
    is_number = number.isdecimal() and len(number) < 9
    if (number and not is_number) or not (version := version_numbered(access.project, int(number) if number else None)):
        raise Http404
    return version
