"""The web processes load while the database is brought up to date, and answer nobody until it is."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.conf import settings
from django.core.files import locks


@contextmanager
def loading_for_good() -> Iterator[None]:
    """What is loaded meanwhile stays for good, so no collection need walk it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def hold_web() -> IO[str]:
    """Until the file that it returns is closed."""
    return _locked(locks.LOCK_EX)


def wait_until_released() -> None:
    _locked(locks.LOCK_SH).close()


def _locked(kind: int) -> IO[str]:
    file: IO[str] = (settings.DATA_DIR / "starting.lock").open("w")
    locks.lock(file, kind)
    return file
