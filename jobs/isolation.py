"""Runs a pure function in a child process, so that a hang or a crash fails only the job that caused it.

PyMuPDF needs this in any case, because it is not thread-safe.
"""

import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import wait
from functools import cache
from typing import TypeVar

from django.conf import settings
from pebble import ProcessExpired, ProcessPool

from accounts.errors import RefusedError
from jobs.attempts import SECONDS_BETWEEN_REPORTS, Attempt
from jobs.lifeline import work_in_background

T = TypeVar("T")
CALLS_PER_CHILD = 50  # A fresh child now and then returns the memory that parsers keep.

_creating = threading.Lock()


def isolated(attempt: Attempt, call: Callable[[], T], *, seconds: float) -> T:
    """`call` is a `partial` of a module-level function that does not use Django. Cancelling the job ends it."""
    with _creating:
        future = _pool().schedule(call, timeout=seconds)
    try:
        while not wait([future], timeout=SECONDS_BETWEEN_REPORTS).done:
            attempt.check()
        result: T = future.result()
    except TimeoutError:
        raise RefusedError(f"Reading it took more than {seconds:g} seconds, so it was stopped.") from None
    except ProcessExpired:
        raise RefusedError("It crashed the program that reads it. Try saving the file again from a viewer.") from None
    finally:
        future.cancel()
    return result


def stop() -> None:
    if _pool.cache_info().currsize:
        _pool().stop()
        _pool().join()
        _pool.cache_clear()


@cache
def _pool() -> ProcessPool:
    context = multiprocessing.get_context("spawn")
    return ProcessPool(
        settings.CORES,
        max_tasks=CALLS_PER_CHILD,
        initializer=work_in_background,
        initargs=[os.getpid()],
        context=context,
    )
