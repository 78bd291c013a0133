"""Twenty annotators at work: first how fast they are served, then what survives as one part after another is killed.

python -m perf.drill [--team] [--only load|faults] [--json]

With --team it starts a PostgreSQL and a Redis of its own. It exits non-zero if anything was lost or done twice.
"""

import argparse
import contextlib
import itertools
import json
import statistics
import sys
import tempfile
import threading
import time
import uuid
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import msgspec
import psutil

from perf.servers import kill_tree, team_servers
from tests.model_server import ModelServer, completion
from tests.site import ON_SQLITE, Site, wait_until

ANNOTATORS = 20
SECONDS_OF_LOAD = 10
TARGET_A_SECOND = 5 * 39
FIGURES = {"load": 1200, "faults": 500}
RELEASED_FIGURES = 25
SAVES_A_SHEET, PAUSE = 10, 0.5
"""While parts are killed."""
PROJECT = "projects/lab/"
CLAIMS = [
    f"FineNet keeps the thin {what} that the other methods blur." for what in ("spokes", "wires", "twigs", "rails")
]


def seed(figures: int, model_url: str) -> None:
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
    for number in range(RELEASED_FIGURES + figures):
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
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)
        self.failures: Counter[str] = Counter()

    def __call__(self, method: str, path: str, body: object = None):
        deadline = time.monotonic() + 120
        while (started := time.monotonic()) < deadline:
            try:
                self._connection.request(method, f"/api/v1/{path}", msgspec.json.encode(body or {}), self._headers)
                response = self._connection.getresponse()
                content = response.read()
            except (OSError, HTTPException):
                self._connection.close()
                self.failures["no answer"] += 1
            else:
                if response.status < 500:
                    assert response.status < 300, (path, content)
                    self.seconds[path.split("/")[-2]].append(time.monotonic() - started)
                    return msgspec.json.decode(content)
                self.failures[str(response.status)] += 1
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


def annotate(call: Caller, stop: threading.Event, saves: int, pause: float) -> list[tuple[int, int, str]]:
    """Next sheet, save, submit, over and over. Returns the saves that were acknowledged."""
    acknowledged = []
    while not stop.is_set():
        sheet = call("POST", f"{PROJECT}sheets/next/")["next"]
        assert sheet, "The figures have run out."
        number, revision = int(sheet["urls"]["api"].split("/")[-2]), sheet["saved"]["revision"]
        content = finished(sheet["content"])
        for _ in range(saves):
            content["examples"][-1]["prompt"] = mark = uuid.uuid4().hex
            save = {"content": content, "base_revision": revision, "save_id": mark}
            revision = call("PUT", f"sheets/{number}/content/", save)["revision"]
            acknowledged.append((number, revision, mark))
            stop.wait(pause)
        call("POST", f"sheets/{number}/submit/", {"revision": revision})
    return acknowledged


@contextlib.contextmanager
def annotating(site: Site, tokens: list[str], ledger: list, saves: int, pause: float):
    callers, stop = [Caller(site.port, token) for token in tokens], threading.Event()
    with ThreadPoolExecutor(len(callers)) as pool:
        working = [pool.submit(annotate, caller, stop, saves, pause) for caller in callers]
        try:
            yield callers
        finally:
            stop.set()
    ledger += itertools.chain.from_iterable(each.result() for each in working)


def measure_load(site: Site, tokens: list[str], ledger: list) -> dict:
    with annotating(site, tokens, ledger, saves=1, pause=0):
        time.sleep(1)  # Each web process's first requests.
    web = [process for name, child in children_of(site).items() if name == "web" for process in child.children()]
    started, cpu = time.monotonic(), sum(sum(process.cpu_times()[:2]) for process in web)
    with annotating(site, tokens, ledger, saves=1, pause=0) as callers:
        time.sleep(SECONDS_OF_LOAD)
    elapsed, cpu = time.monotonic() - started, sum(sum(process.cpu_times()[:2]) for process in web) - cpu
    times = {step: [each for call in callers for each in call.seconds[step]] for step in ("next", "content", "submit")}
    requests = sum(map(len, times.values()))
    return {
        "requests_a_second": round(requests / elapsed, 1),
        "target": TARGET_A_SECOND,
        "web_cpu_ms_a_request": round(1000 * cpu / requests, 1),
        "median_ms": {step: round(1000 * statistics.median(each)) for step, each in times.items()},
        "slowest_ms": round(1000 * max(map(max, times.values()))),
        "failed_requests": sum(call.failures.total() for call in callers),
    }


def children_of(site: Site) -> dict[str, psutil.Process]:
    living = [child for child in psutil.Process(site.process.pid).children() if child.status() != psutil.STATUS_ZOMBIE]
    return {child.cmdline()[-1]: child for child in living}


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
    with annotating(site, tokens, ledger, SAVES_A_SHEET, PAUSE) as callers:
        for part in ["default", "models", "web", *servers, "everything"]:
            model.answer = partial(answer_after, 2)
            [run] = admin("POST", f"{PROJECT}releases/1/runs/", {"judges": [judge], "fresh": True})
            wait_until(lambda job=run["job_id"]: admin("GET", f"{PROJECT}jobs/{job}/")["done"])
            jobs, struck = [release_under_way(), run["job_id"]], time.monotonic()
            model.answer = partial(answer_after, 0.1)
            strike(part)
            wait_until(lambda jobs=jobs: not {"queued", "running"} & set(map(state_of, jobs)), seconds=180)
            recovery[part] = round(time.monotonic() - struck, 1)
    return {
        "seconds_until_both_jobs_ended": recovery,
        "requests_sent_again": dict(sum((call.failures for call in callers), Counter())),
    }


def audit(site: Site, ledger: list, blows: int) -> dict:
    """Every count but the first must be zero."""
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
        "acknowledged_saves": len(ledger),
        "saves_lost": (Counter(ledger) - stored).total(),
        "saves_applied_twice": (stored - Counter(ledger)).total(),
        "submissions_lost": sum(submitted[sheet] != revision for sheet, revision in latest.items()),
        "jobs_not_done": site.query("SELECT count(*) FROM jobs_job WHERE state <> 'done'")[0][0],
        "releases_wrong": abs(len(sizes) - builds) + sum(size != sizes[1] for size in sizes.values()),
        "runs_wrong": abs(len(replies) - blows) + sum(count != sizes[1] for (count,) in replies),
        "stored_files_faulty": site.run("check").returncode,
    }


def drill(team: bool, phases: list[str]) -> dict:
    with contextlib.ExitStack() as stack:
        variables, servers = ON_SQLITE, {}
        if team:
            servers = dict(zip(("postgresql", "redis"), stack.enter_context(team_servers()), strict=True))
            variables = {"DATABASE_URL": servers["postgresql"].url, "REDIS_URL": servers["redis"].url}
        model = stack.enter_context(ModelServer())
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        site = stack.enter_context(Site(folder / "data", VISIONQ_JOB_STALE_SECONDS="5", **variables))
        site.env["PYTHONPATH"] = str(Path(__file__).resolve().parent.parent)
        del site.env["VISIONQ_CORES"]
        site.succeed("manage", "migrate")
        figures = sum(FIGURES[phase] for phase in phases)
        judge, (admin, *tokens) = json.loads(site.shell(f"from perf.drill import seed; seed({figures}, {model.url!r})"))
        site.start()
        wait_until(lambda: len(site.query("SELECT 1 FROM jobs_workerprocess")) == 3)
        report, ledger = {"database": "postgresql" if team else "sqlite"}, []
        if "load" in phases:
            report["load"] = measure_load(site, tokens, ledger)
        if "faults" in phases:
            report["faults"] = kill_in_turn(site, Caller(site.port, admin), judge, model, tokens, ledger, servers)
        blows = len(report.get("faults", {}).get("seconds_until_both_jobs_ended", ()))
        return report | {"audit": audit(site, ledger, blows)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--team", action="store_true")
    parser.add_argument("--only", choices=FIGURES)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    report = drill(options.team, [options.only] if options.only else list(FIGURES))
    if options.json:
        print(json.dumps(report, indent=2))
    else:
        print(f"On {report['database']}")
        for name, value in (report.get("load", {}) | report.get("faults", {}) | report["audit"]).items():
            print(f"  {name.replace('_', ' '):32} {value}")
    sys.exit(any(count for name, count in report["audit"].items() if name != "acknowledged_saves"))


if __name__ == "__main__":
    main()
