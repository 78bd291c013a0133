"""The application as a user starts it: `visionq`, with its web server and workers, on a folder and port of its own."""

import contextlib
import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
import uuid
from urllib.parse import urlsplit

import psutil
import psycopg
import redis

ON_SQLITE = {"DATABASE_URL": "", "REDIS_URL": ""}


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)
    return result


def alive(processes):
    return [process for process in processes if process.is_running() and process.status() != psutil.STATUS_ZOMBIE]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _tell(server, statement):
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(statement)


class Site:
    """Uses PostgreSQL and Redis when the tests do. Its database is new, or a copy of that of the site `like`."""

    def __init__(self, data_dir, like=None, **variables):
        self.data_dir, self._like = data_dir, like
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {
            **os.environ,
            "VISIONQ_DATA_DIR": str(data_dir),
            "VISIONQ_PORT": str(self.port),
            "VISIONQ_CORES": "2",
            **variables,
        }
        self.process = None
        self._log = data_dir.with_suffix(".log")
        self._cleanup = contextlib.ExitStack()

    def __enter__(self):
        if server := self.env.get("DATABASE_URL"):
            name = self._database = f"site_{uuid.uuid4().hex}"
            _tell(server, f"CREATE DATABASE {name}" + (f" TEMPLATE {self._like._database}" if self._like else ""))
            self._cleanup.callback(_tell, server, f"DROP DATABASE {name} WITH (FORCE)")
            self.env["DATABASE_URL"] = urlsplit(server)._replace(path=f"/{name}").geturl()
        elif self._like:
            shutil.copytree(self._like.data_dir, self.data_dir)
        if broker := self.env.get("REDIS_URL"):
            self._cleanup.callback(redis.Redis.from_url(broker).delete, "default", "models", "training")
        return self

    def __exit__(self, *error):
        if self.process and self.process.poll() is None:
            self.stop()
        self._cleanup.close()

    @property
    def output(self):
        return self._log.read_text()

    @property
    def setup_link(self):
        return wait_until(lambda: re.search(r"http://\S+/start/\S+", self.output)).group()

    def start(self, *arguments):
        self._log.write_text("")
        with self._log.open("a") as log:
            self.process = self.spawn(*arguments, stdout=log, stderr=log)
        wait_until(lambda: "is running at" in self.output or self.process.poll() is not None)
        assert self.process.poll() is None, self.output
        return self

    def stop(self):
        """As Ctrl-C does."""
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(30)

    def spawn(self, *arguments, **options):
        return subprocess.Popen([sys.executable, "-m", "visionq_site", *map(str, arguments)], env=self.env, **options)

    def start_worker(self, *arguments):
        """It is stopped with the site."""
        with self._log.open("a") as log:
            worker = self.spawn(*arguments, stdout=log, stderr=log)
        self._cleanup.callback(worker.wait, 30)
        self._cleanup.callback(worker.terminate)
        return worker

    def run(self, *arguments):
        """A `visionq` command, to its end."""
        command = [sys.executable, "-m", "visionq_site", *map(str, arguments)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=300, check=False)

    def succeed(self, *arguments):
        result = self.run(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def query(self, sql):
        server = self.env.get("DATABASE_URL")
        connection = (
            psycopg.connect(server) if server else sqlite3.connect(self.data_dir / "visionq.sqlite3", timeout=20)
        )
        with contextlib.closing(connection), connection:
            return connection.execute(sql).fetchall()

    def shell(self, code):
        """Runs Python against this installation's database, with the models imported, and returns what it prints."""
        return self.succeed("manage", "shell", "-v", "0", "-c", code)
