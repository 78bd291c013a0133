"""The part of `perf.scale` that runs inside the application."""

import random
import time
from collections import defaultdict
from importlib import import_module
from statistics import median

import msgspec
from django.db import connection, transaction
from django.test import Client

from accounts.models import Project, Role, User
from annotation.models import Sheet
from benchmark.releases.models import Release
from perf import judged, large_project
from perf.results import JUDGES, TABS
from perf.rows import Row
from tests import factories
from tests.visionq_site.routes import grow, urls

PAGE_TARGET_MS = 200
PAGE_RUNS, EDITOR_RUNS = 4, 21
QUESTIONS_PER_FIGURE = 3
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
    """Prints the values that routes need. Release 2 and its runs grow with the project; suites stay small."""
    project = Project.objects.create(name="Lab", slug="lab")
    admin = factories.member(project, "admin", Role.ADMIN)
    values = grow(admin, factories.member(project, "author", Role.ANNOTATOR))
    User.objects.filter(username="admin").update(is_superuser=True)
    image = Release.objects.first().questions.first().composite
    with transaction.atomic():
        release = judged.generated_release(admin, QUESTIONS_PER_FIGURE * figures, lambda _: image)
        judged.generated_runs(admin, release, JUDGES)
    large_project.fill(admin, figures)
    large = {"number": release.number, "run_id": release.runs.first().pk, "key": release.questions.first().key}
    print(repr([values, values | large]))


class Stopwatch:
    def __init__(self, username: str) -> None:
        self.client, self.runs, self._queries = Client(SERVER_NAME="localhost"), defaultdict(list), 0
        self.client.force_login(User.objects.get(username=username))

    def request(self, name: str, method: str, url: str, body: object = None):
        data, self._queries = msgspec.json.encode(body) if body else b"", 0
        with connection.execute_wrapper(self._count):
            started = time.perf_counter()
            response = self.client.generic(method, url, data, "application/json")
            self.runs[name].append((1000 * (time.perf_counter() - started), self._queries))
        return response

    def rows(self) -> list[Row]:
        """Medians, without the first run, which also compiles templates and fills caches."""
        return [
            Row(
                name,
                "ms",
                median(ms for ms, _ in later),
                bound=PAGE_TARGET_MS,
                remark=f"first {first:.0f}; {queries} queries",
            )
            for name, ((first, queries), *later) in self.runs.items()
            if later
        ]

    def _count(self, execute, *arguments):
        self._queries += 1
        return execute(*arguments)


def time_pages(small: dict, large: dict) -> list[Row]:
    """Every route that answers GET with a whole body. Streamed downloads grow with what they hold."""
    watch = Stopwatch("admin")
    further = [*FURTHER_PAGES, *(f"results/{large['number']}/{tab}" for tab in TABS)]
    for url in dict.fromkeys(f"/{url}" for url in [*urls(small), *urls(large), *(f"p/lab/{page}" for page in further)]):
        response = watch.request(url, "GET", url)
        if response.status_code == 200 and not response.streaming:
            for _ in range(PAGE_RUNS - 1):
                watch.request(url, "GET", url)
    return watch.rows()


def time_editor() -> list[Row]:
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


def time_all(values: list[dict]) -> None:
    import_module("visionq_site.wsgi")  # Sets the process up as the web server's are.
    print(msgspec.json.encode(time_editor() + time_pages(*values)).decode())
