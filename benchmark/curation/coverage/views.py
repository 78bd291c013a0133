from statistics import fmean
from typing import Any

import msgspec
from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from accounts.access import Access, project_view
from accounts.errors import RefusedError
from accounts.models import Role
from accounts.navigation import back
from benchmark.curation.coverage import boosting, tables
from benchmark.curation.coverage.corpus import ENOUGH_PAPERS, ENOUGH_POINTS
from benchmark.curation.coverage.selective import Profile, profiles_of, sample_of
from benchmark.curation.coverage.sources import TABLE_NAMES, Coverage
from benchmark.curation.downloads import csv_download
from benchmark.curation.table import Table

PAPERS_A_PAGE = 25
SUBMITTED = "submitted"


class SampleForm(forms.Form):
    size = forms.IntegerField(label="Papers", min_value=1, max_value=10**6)
    seed = forms.IntegerField(min_value=0, max_value=10**9)
    untested_first = forms.BooleanField(label="Most untested first, as in the VisionQ paper", required=False)

    def draw(self, coverage: Coverage, profiles: list[Profile]) -> list[Profile]:
        asked = self.cleaned_data
        comparisons = coverage.comparisons() if asked["untested_first"] else None
        return sample_of(profiles, asked["size"], asked["seed"], comparisons)


@project_view(Role.REVIEWER)
def fields(request: HttpRequest, access: Access) -> HttpResponse:
    coverage = _coverage(request, access)
    rows = [
        (each, [(leaf, each.by_leaf[leaf] / each.points) for leaf in each.ranked[: tables.TOP_LEAVES]])
        for each in coverage.corpus.fields
    ]
    return _page(request, coverage, "fields", _tables(coverage, "task_by_axis"), rows=rows)


@project_view(Role.REVIEWER)
def leaves(request: HttpRequest, access: Access) -> HttpResponse:
    coverage = _coverage(request, access)
    thin = sorted((each for each in coverage.corpus.supports if each.shortfall), key=lambda each: -each.points)
    may_boost = not coverage.release and not coverage.with_submitted
    context = {
        "thin": thin,
        "may_boost": may_boost,
        "boosted": boosting.boosted_by_leaf(access.project) if may_boost else {},
        "job": access.project.jobs.filter(task=boosting.BOOST.name).order_by("pk").last(),
    }
    return _page(request, coverage, "leaves", _tables(coverage, "task_by_leaf", "leaves"), **context)


@project_view(Role.REVIEWER)
def papers(request: HttpRequest, access: Access) -> HttpResponse:
    coverage = _coverage(request, access)
    return _page(request, coverage, "papers", _tables(coverage, "task_types", "venues", "panels"))


@project_view(Role.REVIEWER)
def selective(request: HttpRequest, access: Access) -> HttpResponse:
    coverage = _coverage(request, access)
    profiles, search = profiles_of(coverage.corpus), request.GET.get("q", "").strip()
    form = SampleForm(request.GET if "size" in request.GET else None, initial={"size": 200, "seed": 0})
    listed = form.draw(coverage, profiles) if form.is_valid() else profiles
    found = [each for each in listed if search.casefold() in f"{each.paper.title} {each.field.name}".casefold()]
    context = {
        "profiles": len(profiles),
        "untyped": len(coverage.corpus.leaves_by_paper) - len(profiles),
        "in_small_fields": sum(each.field.is_small for each in profiles),
        "exactly_one": fmean(len(each.tested) == 1 for each in profiles) if profiles else None,
        "mean_untested": fmean(each.untested for each in profiles) if profiles else None,
        "form": form,
        "sampled": len(listed) if form.is_valid() else None,
        "search": search,
        "page": Paginator(found, PAPERS_A_PAGE).get_page(request.GET.get("page")),
    }
    return _page(request, coverage, "selective", {"selective_distribution": tables.distribution(profiles)}, **context)


@project_view(Role.REVIEWER)
def download(request: HttpRequest, access: Access, table_name: str) -> HttpResponse:
    coverage = _coverage(request, access)
    if table_name == "selective_sample":
        if not (form := SampleForm(request.GET)).is_valid():
            raise RefusedError("Give the sample's size and seed as whole numbers.")
        table = tables.papers(form.draw(coverage, profiles_of(coverage.corpus)))
    elif table_name in TABLE_NAMES:
        table = coverage.table(table_name)
    else:
        raise Http404
    return csv_download(f"{table_name}.csv", table)


@require_POST
@project_view(Role.REVIEWER)
def boost(request: HttpRequest, access: Access) -> HttpResponse:
    if "restore" in request.POST:
        boosting.clear_boosts(access)
    else:
        boosting.request_boost(access, request.POST.getlist("leaf"))
    return back(request)


def _coverage(request: HttpRequest, access: Access) -> Coverage:
    """`of` is a release's number, "submitted", or empty."""
    wanted = request.GET.get("of", "")
    if wanted in {"", SUBMITTED}:
        return Coverage(access, with_submitted=bool(wanted))
    if not wanted.isdecimal() or len(wanted) > 8:
        raise Http404
    return Coverage(access, get_object_or_404(access.project.releases, number=wanted))


def _tables(coverage: Coverage, *names: str) -> dict[str, Table]:
    return {name: coverage.table(name) for name in names}


def _page(request: HttpRequest, coverage: Coverage, name: str, shown: dict[str, Table], **context: Any) -> HttpResponse:
    releases = coverage.access.project.releases.all()
    context |= {
        "coverage": coverage,
        "corpus": coverage.corpus,
        "of": str(coverage.release.number) if coverage.release else SUBMITTED * coverage.with_submitted,
        "releases": [(str(each.number), each.summary.published_as) for each in releases],
        "tables": msgspec.to_builtins(shown),
        "enough": {"points": ENOUGH_POINTS, "papers": ENOUGH_PAPERS},
    }
    return render(request, f"coverage/{name}.html", context)
