"""What annotators wait for, beside Label Studio on the same PostgreSQL server. They take turns, request by request."""

import contextlib
import json
import statistics
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import msgspec
import numpy as np
import psutil

from perf.browser import chromium, first_load
from perf.label_studio import annotation, label_studio
from perf.processes import children_of, inside, watching
from perf.rows import Options, Row
from perf.servers import team_servers
from tests.site import Site

ANNOTATORS, TURNS, SECONDS_OF_LOAD, PAGE = 20, 15, 5, 30
RATIO_TARGETS = {"list": 4, "open": 4, "next": 4, "save": 4, "submit": None, "filter": 50}
SEED = """
import json
from django.test import Client
from accounts.models import Role
from accounts.tokens import create_token
from perf.large_project import fill
from tests import factories
fill(factories.member(Project.objects.create(name="Lab", slug="lab"), "admin", Role.ADMIN), {figures})
Membership.objects.filter(user__username="annotator0").update(role=Role.REVIEWER)
users, client = list(User.objects.exclude(username="admin").order_by("pk")), Client()
client.force_login(users[-1])
print(json.dumps([[create_token(user, "Timing") for user in users], client.cookies.output(header="").split(";")[0]]))
"""


class Client:
    def __init__(self, port: int, authorization: str) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=900)
        self._headers = {"Authorization": authorization, "Content-Type": "application/json"}
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)

    def __call__(self, name: str, method: str, path: str, body: object = None) -> bytes:
        content, started = msgspec.json.encode(body) if method != "GET" else None, time.perf_counter()
        self._connection.request(method, path, content, self._headers)
        response = self._connection.getresponse()
        answer = response.read()
        self.seconds[name].append(time.perf_counter() - started)
        assert response.status < 300, (path, answer[:500])
        return answer


class Ours:
    scheme, project = "Bearer", "/api/v1/projects/lab/"
    editor, ready = "/p/lab/annotate/", "document.querySelector('#picture img')?.naturalWidth"

    def browse(self, call: Client, figure: int) -> None:
        call("list", "GET", f"{self.project}data-points/?limit={PAGE}")
        assert b'"blur"' in call("filter", "GET", f"{self.project}data-points/?limit={PAGE}&leaf=blur")
        own = call("find", "GET", f"{self.project}sheets/?author=annotator0&after={figure}&limit=1")
        call("open", "GET", f"/api/v1/sheets/{json.loads(own)['results'][0]['id']}/")

    def annotate(self, call: Client) -> None:
        sheet = msgspec.json.decode(call("next", "POST", f"{self.project}sheets/next/", {}))["next"]
        content, api = sheet["content"], sheet["urls"]["api"]
        *rivals, winner = [each["key"] for each in content["methods"] if each["role"] in {"baseline", "proposed"}]
        choice = {"claim": "c1", "winner": winner, "rivals": rivals, "leaf": "detail", "confirmed": True}
        content["panels"] = [panel | {"origin": "confirmed"} for panel in content["panels"]]
        content["claims"] = [{"key": "c1", "text": "FineNet keeps the thin spokes that the other methods blur."}]
        content["points"] = [
            {"key": f"d{n}", "example": f"e{n}", "criterion": f"wheel {uuid.uuid4().hex}", **choice}
            for n in range(1, 5)
        ]
        call("save", "PUT", f"{api}content/", {"content": content, "base_revision": 0, "save_id": "first"})
        call("submit", "POST", f"{api}submit/", {"revision": 1})

    def export(self, call: Client) -> int:
        return call("export", "GET", f"{self.project}sheets.jsonl").count(b"\n")


class LabelStudio:
    scheme, result = "Token", annotation("detail")
    editor, ready = "/projects/1/data?task=1", "document.querySelector('.konvajs-content canvas')"
    blur = {"filter": "filter:tasks:annotations_results", "operator": "contains", "type": "String", "value": "blur"}

    def browse(self, call: Client, figure: int) -> None:
        tasks = f"/api/tasks/?project=1&page=1&page_size={PAGE}"
        call("list", "GET", tasks)
        query = urlencode({"query": json.dumps({"filters": {"conjunction": "and", "items": [self.blur]}})})
        assert json.loads(call("filter", "GET", f"{tasks}&{query}"))["tasks"]
        call("open", "GET", f"/api/tasks/{figure}/?project=1")

    def annotate(self, call: Client) -> None:
        task = msgspec.json.decode(call("next", "GET", "/api/projects/1/next/"))["id"]
        draft = msgspec.json.decode(call("save", "POST", f"/api/tasks/{task}/drafts", {"result": self.result}))["id"]
        call("submit", "POST", f"/api/tasks/{task}/annotations/", {"result": self.result, "draft_id": draft})

    def export(self, call: Client) -> int:
        return call("export", "GET", "/api/projects/1/export?exportType=JSON").count(b'"inner_id"')


class Server(NamedTuple):
    tool: Ours | LabelStudio
    port: int
    tokens: list[str]
    cookie: str
    process: psutil.Process

    def clients(self) -> list[Client]:
        return [Client(self.port, f"{self.tool.scheme} {token}") for token in self.tokens]


def requests_a_second(annotate: Callable[[Client], None], clients: list[Client], most: int) -> float:
    """It ends early rather than use up the waiting figures."""
    started, turns = time.monotonic(), iter(range(most))

    def work(call: Client) -> int:
        done = 0
        while time.monotonic() < started + SECONDS_OF_LOAD and next(turns, None) is not None:
            annotate(call)
            done += 3
        return done

    with ThreadPoolExecutor(len(clients)) as pool:
        return sum(pool.map(work, clients)) / (time.monotonic() - started)


def first_loads(servers: list[Server]) -> Iterator[Row]:
    with chromium() as browser:
        turns = [
            [
                first_load(browser, f"http://127.0.0.1:{each.port}{each.tool.editor}", each.cookie, each.tool.ready)
                for each in servers
            ]
            for _ in range(5)
        ]
    times, scripts = np.median(turns, axis=0).T.tolist()
    yield Row("The editor's first load, nothing cached", "ms", *times, ratio_target=4)
    yield Row("Its JavaScript on the wire", "kB", *scripts, bound=150)


def measure(options: Options) -> Iterator[Row]:
    figures = max(options.figures)
    with contextlib.ExitStack() as stack:
        postgres, redis = stack.enter_context(team_servers())
        folder, waiting = Path(stack.enter_context(tempfile.TemporaryDirectory())), figures // 20
        site = stack.enter_context(Site(folder / "data", DATABASE_URL=postgres.url, REDIS_URL=redis.url))
        site.succeed("manage", "migrate")
        servers = []
        with ThreadPoolExecutor(1) as pool:
            seeding = pool.submit(inside, site, SEED.format(figures=figures))
            if options.label_studio:
                theirs = label_studio(options.label_studio, postgres.url, folder, (figures, waiting, ANNOTATORS))
                servers.append(Server(LabelStudio(), *stack.enter_context(theirs)))
        site.start()
        servers.insert(0, Server(Ours(), site.port, *json.loads(seeding.result()), children_of(site)["web"]))
        time.sleep(5)  # The workers are still starting.

        clients = [server.clients()[0] for server in servers]
        for turn in range(TURNS):
            for server, call in zip(servers, clients, strict=True):
                server.tool.browse(call, 1 + turn * figures // (TURNS + 2))
                server.tool.annotate(call)
        for step, target in RATIO_TARGETS.items():
            medians = (1000 * statistics.median(call.seconds[step]) for call in clients)
            yield Row(f"{step.capitalize()}, at {figures:,} figures", "ms", *medians, ratio_target=target)
        yield from first_loads(servers)
        costs = []
        for server in servers:
            with watching(server.process) as cost:
                assert server.tool.export(server.clients()[0]) >= figures
            costs.append(cost)
        yield Row("Export as JSON", "CPU s", *(cost.cpu_seconds for cost in costs), ratio_target=5)
        yield Row("Export as JSON, peak memory", "MB", *(cost.peak_mb for cost in costs), bound=300)
        rates = [
            requests_a_second(each.tool.annotate, each.clients(), waiting - 4 * ANNOTATORS) for each in servers[::-1]
        ]
        yield Row(f"{ANNOTATORS} annotators, no pause", "req/s", *rates[::-1], ratio_target=5, more_is_better=True)
