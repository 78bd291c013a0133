"""The web processes load while the database is brought up to date, and answer nobody until it is."""

from typing import IO

from django.conf import settings
from django.core.files import locks


def hold_web() -> IO[str]:
    """Until the file that it returns is closed."""
    return _locked(locks.LOCK_EX)


def wait_until_released() -> None:
    _locked(locks.LOCK_SH).close()


def _locked(kind: int) -> IO[str]:
    file: IO[str] = (settings.DATA_DIR / "starting.lock").open("w")
    locks.lock(file, kind)
    return file
