"""Twenty annotators at work, and what survives as one part after another is killed; on both set-ups."""

import contextlib
import itertools
import json
import tempfile
import threading
import time
import uuid
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import msgspec

from perf.processes import children_of, inside
from perf.rows import Options, Row
from perf.servers import kill_tree, team_servers
from tests.model_server import ModelServer, completion
from tests.site import ON_SQLITE, Site, wait_until

ANNOTATORS = 20
FIGURES, RELEASED_FIGURES = 500, 25
SAVES_A_SHEET, PAUSE = 10, 0.5
PROJECT = "projects/lab/"
CLAIMS = [
    f"FineNet keeps the thin {what} that the other methods blur." for what in ("spokes", "wires", "twigs", "rails")
]


def seed(model_url: str) -> None:
    """Runs inside the application. Each figure has 25 panels, and a picture and a rival of its own."""
    from accounts.models import Project, Role
    from accounts.tokens import create_token
    from benchmark.providers.models import Connection
    from papers.proposals import Role as MethodRole
    from papers.text import letters
    from tests import factories

    project = Project.objects.create(name="Lab", slug="lab")
    admin = factories.member(project, "admin", Role.ADMIN)
    people = [factories.member(project, f"annotator{number}", Role.ANNOTATOR) for number in range(ANNOTATORS)]
    for number in range(RELEASED_FIGURES + FIGURES):
        figure = factories.figure(project, methods={f"Net{number}": MethodRole.BASELINE} | factories.METHODS, rows=5)
        if number < RELEASED_FIGURES:
            factories.approve(admin, factories.submitted_sheet(people[0], figure))
    project.documents.update(letters=letters(" ".join(CLAIMS)))
    factories.release(admin)
    judge = factories.judge(admin, Connection.objects.create(name="Loopback", base_url=model_url, concurrency=4))
    print(json.dumps([judge.pk, [create_token(access.user, "Drill") for access in (admin, *people)]]))


class Caller:
    """Like the editor, it sends a request again until the server has answered it."""

    def __init__(self, port: int, token: str) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=30)
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def __call__(self, method: str, path: str, body: object = None):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline:
            try:
                self._connection.request(method, f"/api/v1/{path}", msgspec.json.encode(body or {}), self._headers)
                response = self._connection.getresponse()
                content = response.read()
            except (OSError, HTTPException):
                self._connection.close()
            else:
                if response.status < 500:
                    assert response.status < 300, (path, content)
                    return msgspec.json.decode(content)
            time.sleep(0.3)
        raise TimeoutError(path)


def finished(content: dict) -> dict:
    *rivals, winner = [method["key"] for method in content["methods"] if method["role"] != "input"]
    choice = {"winner": winner, "rivals": rivals, "leaf": "detail", "confirmed": True}
    return content | {
        "panels": [panel | {"origin": "confirmed"} for panel in content["panels"]],
        "claims": [{"key": f"c{n}", "text": text} for n, text in enumerate(CLAIMS, 1)],
        "points": [{"key": f"d{n}", "example": f"e{n}", "claim": f"c{n}", **choice} for n in range(1, len(CLAIMS) + 1)],
    }


def annotate(call: Caller, stop: threading.Event) -> list[tuple[int, int, str]]:
    """Next sheet, save, submit, over and over. Returns the saves that were acknowledged."""
    acknowledged = []
    while not stop.is_set():
        sheet = call("POST", f"{PROJECT}sheets/next/")["next"]
        assert sheet, "The figures have run out."
        number, revision = int(sheet["urls"]["api"].split("/")[-2]), sheet["saved"]["revision"]
        content = finished(sheet["content"])
        for _ in range(SAVES_A_SHEET):
            content["examples"][-1]["prompt"] = mark = uuid.uuid4().hex
            save = {"content": content, "base_revision": revision, "save_id": mark}
            revision = call("PUT", f"sheets/{number}/content/", save)["revision"]
            acknowledged.append((number, revision, mark))
            stop.wait(PAUSE)
        call("POST", f"sheets/{number}/submit/", {"revision": revision})
    return acknowledged


@contextlib.contextmanager
def annotating(site: Site, tokens: list[str], ledger: list):
    callers, stop = [Caller(site.port, token) for token in tokens], threading.Event()
    with ThreadPoolExecutor(len(callers)) as pool:
        working = [pool.submit(annotate, caller, stop) for caller in callers]
        try:
            yield
        finally:
            stop.set()
    ledger += itertools.chain.from_iterable(each.result() for each in working)


def answer_after(seconds: float, request: dict):
    time.sleep(seconds)
    return completion("Answer: A")


def kill_in_turn(
    site: Site, admin: Caller, judge: int, model: ModelServer, tokens: list[str], ledger: list, servers: dict
) -> dict:
    """Each blow falls while a release is being built and a judge is being run."""

    def state_of(job: int) -> str:
        return admin("GET", f"{PROJECT}jobs/{job}/")["state"]

    def strike(part: str) -> None:
        if part in servers:
            servers[part].kill()
            time.sleep(3)
            servers[part].start()
        elif part == "everything":
            kill_tree(site.process.pid)
            site.start()
        else:  # The supervisor starts it again.
            kill_tree(children_of(site)[part].pid)

    def release_under_way() -> int:
        """One that ends before it is seen running is no use, so another is asked for."""
        for _ in range(5):
            job = admin("POST", f"{PROJECT}releases/", {"seed": next(seeds)})["job"]
            if wait_until(lambda job=job: (state := state_of(job)) != "queued" and state) == "running":
                return job
        raise AssertionError("No release was seen running.")

    recovery, seeds = {}, itertools.count(1)
    with annotating(site, tokens, ledger):
        for part in ["default", "models", "web", *servers, "everything"]:
            model.answer = partial(answer_after, 2)
            [run] = admin("POST", f"{PROJECT}releases/1/runs/", {"judges": [judge], "fresh": True})
            wait_until(lambda job=run["job_id"]: admin("GET", f"{PROJECT}jobs/{job}/")["done"])
            jobs, struck = [release_under_way(), run["job_id"]], time.monotonic()
            model.answer = partial(answer_after, 0.1)
            strike(part)
            wait_until(lambda jobs=jobs: not {"queued", "running"} & set(map(state_of, jobs)), seconds=180)
            recovery[part] = round(time.monotonic() - struck, 1)
    return recovery


def audit(site: Site, ledger: list, blows: int) -> dict:
    wait_until(lambda: not site.query("SELECT 1 FROM jobs_job WHERE state IN ('queued', 'running')"), seconds=180)
    rows = site.query(
        "SELECT sheet_id, number, save_id, CAST(content AS text) FROM annotation_revision WHERE number > 0"
    )
    stored = Counter(
        (sheet, number, json.loads(content)["examples"][-1]["prompt"])
        for sheet, number, save_id, content in rows
        if not save_id.startswith("save-")  # The seed's.
    )
    latest = {sheet: revision for sheet, revision, _ in ledger}
    submitted = dict(site.query("SELECT id, submitted_revision FROM annotation_sheet"))
    sizes = dict(site.query("SELECT release_id, count(*) FROM releases_question GROUP BY release_id"))
    [(builds,)] = site.query("SELECT count(*) FROM jobs_job WHERE task = 'releases.build'")
    replies = site.query("SELECT count(*) FROM judging_reply GROUP BY run_id")
    return {
        "saves_lost": (Counter(ledger) - stored).total(),
        "saves_applied_twice": (stored - Counter(ledger)).total(),
        "submissions_lost": sum(submitted[sheet] != revision for sheet, revision in latest.items()),
        "jobs_not_done": site.query("SELECT count(*) FROM jobs_job WHERE state <> 'done'")[0][0],
        "releases_wrong": abs(len(sizes) - builds) + sum(size != sizes[1] for size in sizes.values()),
        "runs_wrong": abs(len(replies) - blows) + sum(count != sizes[1] for (count,) in replies),
        "stored_files_faulty": site.run("check").returncode,
    }


def drill(name: str, variables: dict[str, str], servers: dict) -> Iterator[Row]:
    with (
        ModelServer() as model,
        tempfile.TemporaryDirectory() as folder,
        Site(Path(folder, "data"), VISIONQ_JOB_STALE_SECONDS="5", **variables) as site,
    ):
        site.succeed("manage", "migrate")
        judge, (admin, *tokens) = json.loads(inside(site, f"from perf.drill import seed; seed({model.url!r})"))
        site.start()
        wait_until(lambda: len(site.query("SELECT 1 FROM jobs_workerprocess")) == 3)
        ledger = []
        recovery = kill_in_turn(site, Caller(site.port, admin), judge, model, tokens, ledger, servers)
        for part, seconds in recovery.items():
            yield Row(f"{name}: both jobs done after killing {part}", "s", seconds)
        yield Row(f"{name}: acknowledged saves", "", len(ledger))
        for fault, count in audit(site, ledger, len(recovery)).items():
            yield Row(f"{name}: {fault.replace('_', ' ')}", "", count, bound=0)


def measure(options: Options) -> Iterator[Row]:
    yield from drill("SQLite", ON_SQLITE, {})
    with team_servers() as (postgres, redis):
        variables = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        yield from drill("Team", variables, {"postgresql": postgres, "redis": redis})
