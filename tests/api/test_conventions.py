"""What holds for every endpoint."""

import errno

import pytest
from django.db import OperationalError
from django.test import Client
from playwright.sync_api import expect
from psycopg import OperationalError as NoServerError

from accounts import projects
from accounts.models import ApiToken
from papers.models import Paper
from tests import factories
from tests.visionq_site.routes import routes
from visionq_site.api import urls


def test_following_next_misses_no_row_while_a_script_changes_them(api, project):
    figures = [factories.figure(project).pk for _ in range(5)]
    seen, address = [], "figures/?triage=comparison&limit=2"
    assert api(f"GET {address}")["count"] == 5
    while address:
        page = api(f"GET {address}")
        for figure in page["results"]:
            api(f"PUT figures/{figure['id']}/triage/", {"triage": "other"})
            seen.append(figure["id"])
        address = page["next"]
    assert seen == figures


@pytest.mark.parametrize(
    ("request_line", "body", "status", "code", "words"),
    [
        ("GET papers/?titel=x", None, 400, "invalid", "unknown field `titel`"),
        ("GET papers/?limit=5000", None, 400, "invalid", "<= 1000"),
        ("GET data-points/?leaf=sharpnes", None, 400, "refused", "leaf: Select a valid choice"),
        ("POST releases/", {"tests": 5}, 400, "invalid", "unknown field `tests`"),
        ("POST releases/", b"{'test': 5}", 400, "invalid", "JSON is malformed"),
        ("POST /api/v1/projects/", b'{"name": "\xff"}', 400, "invalid", "UTF-8"),
        ("POST releases/", b" " * 10_000_001, 413, "too_large", "10 MB"),
        ("POST releases/", None, 400, "refused", "nothing to release"),
        (f"GET papers/{10**30}/", None, 404, "not_found", "nothing at this address"),
        ("GET nowhere/", None, 404, "not_found", "nothing at this address"),
        ("POST releases/", b"\xef\xbb\xbf{}\r\n", 400, "refused", "nothing to release"),
        ("POST releases", None, 404, "not_found", "needs a slash"),
        ("DELETE papers/", None, 405, "method_not_allowed", "DELETE"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_every_failure_has_one_shape_and_names_its_cause(api, request_line, body, status, code, words):
    error = api(request_line, body, status=status)["error"]
    assert (error["code"], words in error["message"]) == (code, True), error


@pytest.mark.parametrize(("depth", "cause"), [(30, "Select a valid"), (31, "32 levels"), (100_000, "32 levels")])
def test_json_may_be_nested_only_so_deep(api, depth, cause):
    body = rb'{"connection": 1, "model": "[[\"[[", "extra": {"a": %s}}' % (b"[" * depth + b"]" * depth)
    assert cause in api.refusal("POST judges/", body)


def test_a_revoked_token_says_where_to_get_another(api):
    ApiToken.objects.all().delete()
    assert "/tokens/" in api.refusal("GET papers/", status=401)


def test_one_persons_flood_is_refused_and_holds_up_nobody_else(api, api_of, annotator, settings):
    settings.API_REQUESTS_A_MINUTE = 3
    responses = [api.client.get("/api/v1/projects/") for _ in range(4)]
    assert [response.status_code for response in responses] == [200, 200, 200, 429]
    assert 0 < int(responses[-1]["Retry-After"]) <= 60
    api_of(annotator)("GET papers/")


def test_a_login_can_post_with_its_csrf_token(admin, settings):
    client = Client(enforce_csrf_checks=True)
    client.force_login(admin.user)
    client.get("/")
    token = {"X-CSRFToken": client.cookies[settings.CSRF_COOKIE_NAME].value}
    made = client.post("/api/v1/projects/", {"name": "Second"}, "application/json", headers=token)
    assert (made.status_code, made.json()["slug"]) == (201, "second")


def lost_database():
    error = OperationalError("server closed the connection")
    error.__cause__ = NoServerError()
    return error


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [(OSError(errno.ENOSPC, "No space"), 507, "disk is full"), (lost_database(), 503, "does not answer")],
)
def test_an_outage_is_named_by_the_api_and_by_pages(api, admin, client_of, monkeypatch, error, status, words):
    def fail(*arguments, **options):
        raise error

    monkeypatch.setattr(projects, "create_project", fail)
    assert words in api.refusal("POST /api/v1/projects/", {"name": "Second"}, status=status)
    page = client_of(admin).post("/projects/new/", {"name": "Second", "mode": "team"})
    assert (page.status_code, words in page.text) == (status, True)


def test_the_schema_describes_every_route(api):
    paths = api("GET /api/v1/openapi.json")["paths"]
    assert len(paths) == len([route for route in routes(urls.urlpatterns) if route.startswith("v1/")]) - 1
    operations = [operation for methods in paths.values() for operation in methods.values()]
    assert all(operation["summary"] for operation in operations)
    assert len({operation["operationId"] for operation in operations}) == len(operations)


@pytest.mark.browser
def test_the_reference_works_offline_under_the_script_policy(page_of, admin):
    page, hosts = page_of(admin), set()
    page.on("request", lambda request: request.url.startswith("http") and hosts.add(request.url.split("/")[2]))
    paper = factories.figure(admin.project).paper
    page.goto("/api/docs/")
    page.get_by_text("Change a paper's details").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_placeholder("slug").fill("lab")
    page.get_by_placeholder("paper_id").fill(str(paper.pk))
    page.locator("textarea").fill('{"venue": "ECCV"}')
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text(paper.key)
    assert (Paper.objects.get().venue, len(hosts)) == ("ECCV", 1)
