import os
import shutil
from pathlib import Path

import pytest
from django.core.cache import caches
from django.core.servers.basehttp import WSGIRequestHandler
from django.db import connection
from django.test import Client
from hypothesis import settings as property_settings

from accounts.models import Project, Role, User
from accounts.tokens import create_token
from jobs import isolation
from tests import factories
from tests.model_server import ModelServer
from tests.site import Site

property_settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
property_settings.load_profile("quick")

NEEDS = {
    "browser": {"VISIONQ_TEST_BROWSER": "Chromium's name or path"},
    "team": {"VISIONQ_TEST_DATABASE_URL": "a PostgreSQL address", "VISIONQ_TEST_REDIS_URL": "a Redis address"},
    "ml": {"VISIONQ_TEST_ML": "1, with the ml extra installed"},
    "realdata": {"VISIONQ_TEST_DATA": "the folder of real papers and fixtures"},
}
DATABASE_FIXTURES = {"db", "transactional_db", "site", "new_site", "migrated_site"}


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail the selected tests that would be skipped")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "django_db" in item.keywords or DATABASE_FIXTURES & set(item.fixturenames):
            item.add_marker("database")


def pytest_runtest_setup(item):
    for marker, variables in NEEDS.items():
        if item.get_closest_marker(marker) and not all(map(os.environ.get, variables)):
            how = " and ".join(f"{name} to {meaning}" for name, meaning in variables.items())
            stop = pytest.fail if item.config.getoption("--no-skips") else pytest.skip
            stop(f"{marker}: set {how}")


def pytest_terminal_summary(terminalreporter):
    causes = [report.longrepr[2].removeprefix("Skipped: ") for report in terminalreporter.stats.get("skipped", [])]
    for cause in sorted(set(causes)):
        terminalreporter.write_line(f"Skipped {causes.count(cause)} marked {cause}")


def pytest_sessionfinish():
    isolation.stop()


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """Between tests SQLite is emptied with DELETE, which the audit log refuses. Its own test uses a real site."""
    with django_db_blocker.unblock(), connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DROP TRIGGER audit_no_delete")


@pytest.fixture(autouse=True)
def _no_remembered_attempts():
    for cache in caches.all():
        cache.clear()


@pytest.fixture(scope="session")
def real_data():
    return Path(os.environ["VISIONQ_TEST_DATA"]).resolve()


@pytest.fixture
def project(db):
    return Project.objects.create(name="Lab", slug="lab")


@pytest.fixture
def admin(project):
    """This and the next two are each an `Access`."""
    return factories.member(project, "admin", Role.ADMIN)


@pytest.fixture
def reviewer(project):
    return factories.member(project, "reviewer", Role.REVIEWER)


@pytest.fixture
def annotator(project):
    return factories.member(project, "annotator", Role.ANNOTATOR)


@pytest.fixture
def outsider(db):
    """An admin, but of another project."""
    return factories.member(Project.objects.create(name="Other", slug="other"), "outsider", Role.ADMIN)


@pytest.fixture
def site_admin(db):
    return User.objects.create_superuser("root", password=factories.PASSWORD)


@pytest.fixture
def client_of():
    def logged_in(who):
        client = Client()
        client.force_login(getattr(who, "user", who))
        return client

    return logged_in


@pytest.fixture
def script_of():
    """A client that has an API token, and no login."""

    def with_token(who):
        token = create_token(getattr(who, "user", who), "Tests")
        return Client(headers={"Authorization": f"Bearer {token}"}, enforce_csrf_checks=True)

    return with_token


@pytest.fixture
def model_server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def new_site(tmp_path):
    """The real application, before its first start."""
    with Site(tmp_path / "data") as installation:
        yield installation


@pytest.fixture(scope="session")
def migrated_site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("migrated") / "data") as installation:
        installation.succeed("manage", "migrate")
        yield installation


@pytest.fixture
def site(tmp_path, migrated_site):
    """With its tables, which take seconds to make, and not yet started."""
    with Site(tmp_path / "data", like=migrated_site) as installation:
        yield installation


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    # Playwright keeps an event loop running in this thread, which Django mistakes for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which(os.environ["VISIONQ_TEST_BROWSER"]))
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Opens a page in a profile of its own. A script error or a breach of the security policy fails the test."""
    contexts, errors = [], []

    def open_page(**options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page_of(live_server, new_page, client_of, monkeypatch):
    """A page in a browser profile of its own, logged in."""

    # Django's test server otherwise waits 40 ms between the head and the body of each of the editor's modules.
    monkeypatch.setattr(WSGIRequestHandler, "disable_nagle_algorithm", True)

    def open_page(access, *, first_time=False, **options):
        page = new_page(base_url=live_server.url, **options)
        if not first_time:
            page.context.add_init_script("location.host && localStorage.setItem('visionq.guide-seen', '1')")
        page.set_default_timeout(15_000)
        cookies = client_of(access).cookies.items()
        page.context.add_cookies(
            [{"name": name, "value": each.value, "url": live_server.url} for name, each in cookies]
        )
        opened.append(page.context)
        return page

    opened = []
    yield open_page
    # A save that arrived later would race the emptying of the database.
    for context in opened:
        context.close()
