"""Every route, tried by everyone. A new route fails here until it has a rule."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Role
from tests import factories
from tests.visionq_site.areas import AREAS
from tests.visionq_site.routes import grow, urls

PEOPLE = ["anonymous", "outsider", "annotator", "reviewer", "admin", "site_admin"]
# The first rule that matches a route names the first of PEOPLE who may use it.
RULES = {
    **{rule: least for area in AREAS for rule, least in area.RULES.items()},
    r"healthz|login/|logout/|start/.*|join/.*": "anonymous",
    r"|password/|projects/new/|source/": "outsider",
    r"connections/.*|demo/": "site_admin",
    r"p/lab/(settings|invitations|members)/.*|p/lab/jobs/\d+/.*|p/lab/papers/\d+/opt-out/": "admin",
    r"p/lab/releases/(import|\d+/rebuild|\d+/exports/.*)/|api/v1/projects/lab/imports/.*": "admin",
    r"api/v1/sheets/\d+/(content|submit|skip)/": None,  # Its author only.
    r"p/lab/(review|releases|results)/.*|p/lab/annotate/\d+/|api/v1/sheets/.*": "reviewer",
    r"p/lab/(|papers/.*|triage/|figures/.*|documents/.*|annotate/|codebook/|jobs/)|api/v1/projects/lab/.*": "annotator",
}
JSON = {"content_type": "application/json"}
METHODS = {"get": {}, "post": JSON, "put": JSON}
BODIES = {
    "content/": {"content": {}, "base_revision": 0, "save_id": "a"},
    "submit/": {"revision": 0},
    "skip/": {"reason": "No"},
}


@pytest.mark.parametrize("who", PEOPLE)
def test_each_route_opens_to_those_whom_its_rule_names(request, who, admin, client, client_of):
    values = grow(admin, factories.member(admin.project, "author", Role.ANNOTATOR))
    visitor = client if who == "anonymous" else client_of(request.getfixturevalue(who))
    wrong = []
    for url in urls(values):
        least = next(least for rule, least in RULES.items() if re.fullmatch(rule, url))
        if least == "anonymous":
            continue
        body = next((body for ending, body in BODIES.items() if url.endswith(ending)), {})
        answers = (getattr(visitor, method)(f"/{url}", body, **kind) for method, kind in METHODS.items())
        response = next(answer for answer in answers if answer.status_code != 405)
        is_shut = response.status_code in {401, 403, 404} or response.get("Location", "").startswith("/login/")
        if url.endswith("skip/"):
            is_shut |= "Only your own sheet" in response.text
        if is_shut == bool(least and PEOPLE.index(who) >= PEOPLE.index(least)):
            wrong.append((url, response.status_code))
    assert wrong == []


def test_another_projects_objects_cannot_be_reached_through_ones_own(admin, annotator, outsider, client_of):
    values = grow(admin, annotator) | {"slug": "other"}
    client = client_of(outsider)
    with_ids = [
        url for url in urls(values) if re.match(r"(p|api/v1/projects)/other/.*\d", url) and "withdraw" not in url
    ]
    statuses = {
        url: {getattr(client, method)(f"/{url}", **kind).status_code for method, kind in METHODS.items()}
        for url in with_ids
    }
    assert len(statuses) > 15
    assert {url: codes for url, codes in statuses.items() if not codes <= {404, 405}} == {}


def test_no_page_makes_more_queries_as_the_project_grows(admin, annotator, client_of):
    pages = [url for url in urls(grow(admin, annotator)) if url.startswith("p/") and "annotate" not in url]
    client = client_of(admin)

    def queries(url):
        with CaptureQueriesContext(connection) as made:
            client.get(f"/{url}")
        return len(made)

    before = {url: queries(url) for url in pages}
    for _ in range(3):
        grow(admin, annotator)
    assert {url: queries(url) for url in pages} == before
