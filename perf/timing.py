"""The part of `perf.pages` that runs inside the application."""

import json
import random
import time
from collections import defaultdict
from importlib import import_module
from statistics import median

import msgspec
from django.db import connection
from django.test import Client

from accounts.models import Project, Role, User
from annotation.models import Sheet
from perf import large_project
from tests import factories
from tests.visionq_site.routes import grow, urls

PAGE_TARGET_MS = 200
PAGE_RUNS, EDITOR_RUNS = 4, 21
# A quarter of Label Studio's times at 15,000 figures, and a fiftieth for the filter.
TARGETS_MS = {"list": 20, "open": 16, "next": 11, "save": 19, "filter by leaf": 40}
FURTHER_PAGES = [
    "review/?q=spokes",
    "review/?person=annotator3&state=validated",
    "review/?paper=part+12",
    "review/?page=100",
    "papers/?q=part+12",
    "triage/?page=20",
    "codebook/leaves/blur/",
    "coverage/?of=submitted",
    "coverage/coverage_matrix.csv",
    "coverage/selective/?size=200&seed=1&untested_first=on",
]


def seed(figures: int) -> None:
    """Prints the values that routes need. Releases, runs and suites stay small: they have benchmarks of their own."""
    project = Project.objects.create(name="Lab", slug="lab")
    admin = factories.member(project, "admin", Role.ADMIN)
    values = grow(admin, factories.member(project, "author", Role.ANNOTATOR))
    User.objects.filter(username="admin").update(is_superuser=True)
    large_project.fill(admin, figures)
    print(repr(values))


class Stopwatch:
    def __init__(self, username: str) -> None:
        self.client, self.runs, self._queries = Client(SERVER_NAME="localhost"), defaultdict(list), 0
        self.client.force_login(User.objects.get(username=username))

    def request(self, name: str, method: str, url: str, body: object = None):
        data, self._queries = msgspec.json.encode(body) if body else b"", 0
        with connection.execute_wrapper(self._count):
            wall, cpu = time.perf_counter(), time.process_time()
            response = self.client.generic(method, url, data, "application/json")
            self.runs[name].append((time.perf_counter() - wall, time.process_time() - cpu, self._queries))
        return response

    def rows(self) -> list[dict]:
        """Medians, without the first run, which also compiles templates and fills caches."""
        return [
            {
                "name": name,
                "ms": round(1000 * median(run[0] for run in later), 1),
                "cpu_ms": round(1000 * median(run[1] for run in later), 1),
                "first_ms": round(1000 * first[0], 1),
                "queries": later[-1][2],
                "target_ms": TARGETS_MS.get(name, PAGE_TARGET_MS),
            }
            for name, (first, *later) in self.runs.items()
            if later
        ]

    def _count(self, execute, *arguments):
        self._queries += 1
        return execute(*arguments)


def time_pages(values: dict) -> list[dict]:
    """Every route that answers GET with a whole body. Streamed downloads grow with what they hold."""
    watch = Stopwatch("admin")
    for url in [*(f"/{url}" for url in urls(values)), *(f"/p/lab/{page}" for page in FURTHER_PAGES)]:
        response = watch.request(url, "GET", url)
        if response.status_code == 200 and not response.streaming:
            for _ in range(PAGE_RUNS - 1):
                watch.request(url, "GET", url)
    return watch.rows()


def time_editor() -> list[dict]:
    """An annotator takes a new figure each time, and a reviewer lists the records meanwhile."""
    annotator, reviewer, dice = Stopwatch("annotator1"), Stopwatch("admin"), random.Random(1)

    def answered(response):
        assert response.status_code < 400, response.text
        return response

    for _ in range(EDITOR_RUNS):
        answered(reviewer.request("list", "GET", "/api/v1/projects/lab/data-points/"))
        answered(reviewer.request("filter by leaf", "GET", "/api/v1/projects/lab/data-points/?leaf=blur"))
        page = answered(annotator.request("next", "GET", "/p/lab/annotate/"))["Location"]
        sheet = Sheet.objects.get(pk=page.split("/")[-2])
        api, content = f"/api/v1/sheets/{sheet.pk}/", large_project.finished(sheet.figure, dice)
        answered(annotator.request("open", "GET", api))
        for revision, name in enumerate(["first save, with four data points", "save"]):
            content.points[0].criterion += " again"
            body = {"content": content, "base_revision": revision, "save_id": str(revision)}
            answered(annotator.request(name, "PUT", f"{api}content/", body))
        answered(annotator.request("submit, and open the next", "POST", f"{api}submit/", {"revision": 2}))
        Sheet.objects.filter(author=sheet.author, state="draft").delete()
    return annotator.rows() + reviewer.rows()


def time_all(values: dict) -> None:
    import_module("visionq_site.wsgi")  # Sets the process up as the web server's are.
    print(json.dumps(time_editor() + time_pages(values)))
