from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import include, path

from accounts.endpoints import Endpoints, anywhere, url_patterns
from annotation.editor import api as editor
from visionq_site.api import (
    codebooks,
    coverage,
    figures,
    jobs,
    openapi,
    papers,
    projects,
    releases,
    review,
    runs,
    sheets,
    suites,
    trainings,
)

GROUPS = [
    projects.site_api,
    projects.api,
    papers.api,
    figures.api,
    sheets.api,
    editor.api,
    review.api,
    codebooks.api,
    coverage.api,
    releases.api,
    runs.api,
    trainings.api,
    suites.api,
    jobs.api,
    jobs.site_api,
]
about = Endpoints("About", "", anywhere)


@about.get("openapi.json", name="api_schema")
@cache
def schema() -> dict[str, Any]:
    return openapi.document(GROUPS)


def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")


urlpatterns = [path("v1/", include(url_patterns([*GROUPS, about]))), path("docs/", docs, name="api_docs")]
