"""A PostgreSQL and a Redis server of the drill's own, on loopback, which it may kill."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import psutil
import psycopg
import redis

from tests.site import alive, free_port, wait_until


def kill_tree(pid: int) -> None:
    """As a power cut would: no process of it gets to clean up."""
    processes = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
    wait_until(lambda: not alive(processes))


class Server:
    def __init__(self, command: list, url: str, ask, **options) -> None:
        self.url, self._command, self._ask, self._options = url, list(map(str, command)), ask, options

    def start(self) -> None:
        self._process = subprocess.Popen(
            self._command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **self._options
        )
        wait_until(self._answers)

    def kill(self) -> None:
        kill_tree(self._process.pid)
        self._process.wait()

    def _answers(self) -> bool:
        try:
            self._ask(self.url)
        except (psycopg.OperationalError, redis.ConnectionError):
            return False
        return True


@contextlib.contextmanager
def team_servers() -> Iterator[tuple[Server, Server]]:
    """PostgreSQL has its default settings, so it syncs each commit."""
    initdb = Path(shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb")))
    owner = {"user": "postgres"} if os.geteuid() == 0 else {}  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as running:
        if owner:
            shutil.chown(folder, **owner)
        options, port, redis_port = {"cwd": folder, **owner}, free_port(), free_port()
        create = [initdb, "-D", "data", "-U", "visionq", "-A", "trust", "-E", "UTF8", "--locale", "C.UTF-8"]
        subprocess.run(create, check=True, stdout=subprocess.DEVNULL, **options)
        postgres = Server(
            [initdb.with_name("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", folder],
            f"postgres://visionq@127.0.0.1:{port}/postgres",
            lambda url: psycopg.connect(url).close(),
            **options,
        )
        broker = Server(
            ["redis-server", "--bind", "127.0.0.1", "--port", redis_port, "--save", ""],
            f"redis://127.0.0.1:{redis_port}/0",
            lambda url: redis.Redis.from_url(url).ping(),
            cwd=folder,
        )
        for server in (postgres, broker):
            server.start()
            running.callback(server.kill)
        yield postgres, broker
