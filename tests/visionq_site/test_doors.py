"""Every route, tried by everyone. A new route fails here until it has a rule."""

import json
import re
from collections import defaultdict

from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.models import Role
from tests import factories
from tests.visionq_site.areas import AREAS
from tests.visionq_site.routes import grow, urls

PEOPLE = ["anonymous", "outsider", "annotator", "reviewer", "admin", "site_admin"]
# The first rule that matches a route names the first of PEOPLE who may use it, or one for each method.
RULES = {
    **{rule: least for area in AREAS for rule, least in area.RULES.items()},
    r"healthz|login/|logout/|start/.*|join/.*": "anonymous",
    r"|password/|projects/new/|source/": "outsider",
    r"connections/.*|demo/": "site_admin",
    r"p/lab/(settings|invitations|members)/.*|p/lab/jobs/\d+/.*|p/lab/papers/\d+/opt-out/": "admin",
    r"p/lab/releases/(import|\d+/rebuild|\d+/exports/.*)/": "admin",
    r"p/lab/(review|releases|results)/.*|p/lab/annotate/\d+/": "reviewer",
    r"p/lab/(|papers/.*|triage/|figures/.*|documents/.*|annotate/|codebook/|jobs/)": "annotator",
}
METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]
BODIES = {
    "content/": {"content": {}, "base_revision": 0, "save_id": "a"},
    "submit/": {"revision": 0},
    "skip/": {"reason": "No"},
}


def answers(visitor, url):
    """By method, with whatever each did undone. A page takes any method, so its first stands for all."""
    body = json.dumps(next((body for ending, body in BODIES.items() if url.endswith(ending)), {}))
    for method in METHODS:
        with transaction.atomic():
            response = visitor.generic(method, f"/{url}", body, "application/json")
            transaction.set_rollback(True)
        if response.status_code != 405 and method in response.get("Allow", method):
            yield method, response
            if not url.startswith("api/v1/"):
                return


def least_for(url, method):
    rule = next((least for rule, least in RULES.items() if re.fullmatch(rule, url)), "missing")
    assert rule != "missing", f"No rule says who may use {url}"
    return rule[method] if isinstance(rule, dict) else rule


def is_shut(response):
    if response.status_code == 400 and b"Only your own sheet" in response.content:
        return True
    return response.status_code in {401, 403, 404} or response.get("Location", "").startswith("/login/")


def test_each_route_opens_to_those_whom_its_rule_names(request, admin, client, client_of, script_of):
    every_url = list(urls(grow(admin, factories.member(admin.project, "author", Role.ANNOTATOR))))
    wrong = []
    for who in PEOPLE:
        person = who != "anonymous" and request.getfixturevalue(who)
        browser, script = (client_of(person), script_of(person)) if person else (client, client)
        for url in every_url:
            is_api = url.startswith("api/v1/")
            if not is_api and least_for(url, "GET") == "anonymous":
                continue
            for method, response in answers(script if is_api else browser, url):
                least = least_for(url, method)
                if is_shut(response) == bool(least and PEOPLE.index(who) >= PEOPLE.index(least)):
                    wrong.append((who, method, url, response.status_code))
                assert "script-src 'self';" in response["Content-Security-Policy"] + ";", url
                if is_api and response.status_code >= 400:
                    assert set(response.json()["error"]) == {"code", "message"}, url
    assert wrong == []


def test_a_token_opens_no_page(site_admin, script_of):
    assert {script_of(site_admin).get(url).url[:7] for url in ("/", "/tokens/", "/people/")} == {"/login/"}


def test_another_projects_objects_cannot_be_reached_through_ones_own(admin, annotator, outsider, client_of):
    values = grow(admin, annotator) | {"slug": "other"}
    client = client_of(outsider)
    with_ids = [
        url
        for url in urls(values)
        if re.match(r"(p|api/v1/projects)/other/.*\d", url) and not re.search("withdraw|codebook/versions", url)
    ]
    statuses = {(method, url): response for url in with_ids for method, response in answers(client, url)}
    assert len(statuses) > 30
    # A body is checked before anything is looked up, so that refusal says nothing about the object.
    reached = [
        key for key, each in statuses.items() if each.status_code != 404 and b"missing required" not in each.content
    ]
    assert reached == []


def test_a_login_changes_nothing_without_its_csrf_token(admin):
    forger = Client(enforce_csrf_checks=True)
    forger.force_login(admin.user)
    for url in urls(defaultdict(lambda: 1, slug="lab")):
        assert {forger.generic(method, f"/{url}").status_code for method in ("POST", "PUT")} == {403}, url


def test_no_page_makes_more_queries_as_the_project_grows(admin, annotator, site_admin, client_of):
    pages = [
        url
        for url in urls(grow(admin, annotator))
        if re.match("p/|api/v1/pro|people|workers", url) and "annotate" not in url
    ]
    client = client_of(site_admin)

    def queries(url):
        with CaptureQueriesContext(connection) as made:
            client.get(f"/{url}")
        return len(made)

    before = {url: queries(url) for url in pages}
    for _ in range(3):
        grow(admin, annotator)
    assert {url: queries(url) for url in pages} == before
