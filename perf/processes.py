"""What a process and its children cost."""

import contextlib
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import psutil

from tests.site import Site


@dataclass
class Cost:
    seconds: float = 0
    cpu_seconds: float = 0
    peak_mb: float = 0
    """Of the largest single process."""


def run(*arguments: object, env: dict[str, str] | None = None) -> Cost:
    """A Python process to its end, start-up included."""
    started = time.monotonic()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, env=env)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.monotonic() - started, usage.ru_utime + usage.ru_stime, megabytes)


@contextlib.contextmanager
def watching(parent: psutil.Process) -> Iterator[Cost]:
    """Running processes, while the body lasts."""
    processes, over, cost = [parent, *parent.children(recursive=True)], threading.Event(), Cost()

    def cpu() -> float:
        return sum(sum(each.cpu_times()[:2]) for each in processes)

    def watch() -> None:
        while not over.wait(0.02):
            cost.peak_mb = max(cost.peak_mb, *(each.memory_info().rss / 2**20 for each in processes))

    with ThreadPoolExecutor(1) as pool:
        started, before, watcher = time.monotonic(), cpu(), pool.submit(watch)
        try:
            yield cost
        finally:
            over.set()
    watcher.result()
    cost.seconds, cost.cpu_seconds = time.monotonic() - started, cpu() - before


def children_of(site: Site) -> dict[str, psutil.Process]:
    living = [child for child in psutil.Process(site.process.pid).children() if child.status() != psutil.STATUS_ZOMBIE]
    return {child.cmdline()[-1]: child for child in living}


def inside(site: Site, code: str) -> str:
    """Runs code in the application for as long as it takes, and returns the last line that it prints."""
    process = site.spawn("manage", "shell", "-v", "0", "-c", code, stdout=subprocess.PIPE, text=True)
    printed = process.communicate()[0]
    assert process.returncode == 0, code
    return printed.strip().rpartition("\n")[2]


def wait_for_jobs(site: Site, *tasks: str) -> None:
    """For those tasks, or for all."""
    unfinished = "SELECT task FROM jobs_job WHERE state IN ('queued', 'running')"
    while any(task in tasks or not tasks for (task,) in site.query(unfinished)):
        time.sleep(0.2)
    assert not (failed := site.query("SELECT task, message FROM jobs_job WHERE state = 'failed'")), failed
