"""Starts child processes, starts them again if they die, and stops them all together."""

import contextlib
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterable
from typing import Self

from django.conf import settings

from accounts.errors import RefusedError

logger = logging.getLogger(__name__)
SECONDS_TO_STOP = 6
SECONDS_BETWEEN_STARTS = 2
SECONDS_TO_SETTLE = 30
MAX_FALSE_STARTS = 3


class Child:
    def __init__(self, name: str, false_starts: int = 0) -> None:
        self.name = name
        self.false_starts = false_starts
        self.started_at = time.monotonic()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "visionq_site.child", str(os.getpid()), name],
            # Elsewhere, a user's own `benchmark.py` could shadow our package.
            cwd=settings.DATA_DIR,
            env={**os.environ, "VISIONQ_DATA_DIR": str(settings.DATA_DIR)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,  # Only banners go there; logs go to stderr.
            # Ctrl-C reaches only the supervisor, and the child's own children can be ended with it.
            start_new_session=True,
        )

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class Supervisor:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = list(names)
        self._children: list[Child] = []

    def __enter__(self) -> Self:
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(stop) != signal.SIG_IGN or stop != signal.SIGHUP:  # Under nohup, keep running.
                signal.signal(stop, signal.default_int_handler)
        self.add(self._names)
        return self

    def add(self, names: Iterable[str]) -> None:
        self._children += [Child(name) for name in names]

    def revive(self) -> None:
        for index, child in enumerate(self._children):
            status, age = child.process.poll(), time.monotonic() - child.started_at
            if status is None or age < SECONDS_BETWEEN_STARTS:
                continue
            # A negative status is a signal from outside, which says nothing about the next start.
            false_starts = child.false_starts + 1 if status >= 0 and age < SECONDS_TO_SETTLE else 0
            if false_starts >= MAX_FALSE_STARTS:
                raise RefusedError(f"The {child.name} process cannot start; the cause is above.")
            logger.warning("The %s process ended with status %s; starting it again", child.name, status)
            child.kill()
            self._children[index] = Child(child.name, false_starts)

    def __exit__(self, *error: object) -> None:
        deadline = time.monotonic() + SECONDS_TO_STOP
        with contextlib.suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
            for child in self._children:
                child.process.terminate()
            for child in self._children:
                child.process.wait(deadline - time.monotonic())
        for child in self._children:
            child.kill()
