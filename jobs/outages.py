"""Telling the machine's troubles from a fault in the work, for jobs and requests alike."""

import errno

from django.db import InterfaceError, OperationalError

DISK_FULL = "The disk is full. Nothing was damaged: free some space, and try again."
DATABASE_AWAY = "The database does not answer. Try again in a moment."
DATABASE_DAMAGED = "The database is damaged. Restore a backup with `visionq restore BACKUP --replace`."

_NO_SPACE = {errno.ENOSPC, errno.EDQUOT}
_POSTGRESQL_DISK_FULL = "53100"
_POSTGRESQL_AWAY = ("08", "57P")  # Connection faults, and shutdowns.


def is_disk_full(error: BaseException | None) -> bool:
    """Looks at its causes too, because cleaning up after a failed write often fails in another way."""
    return error is not None and (
        (isinstance(error, OSError) and error.errno in _NO_SPACE)
        or getattr(error, "sqlite_errorname", "") == "SQLITE_FULL"
        or getattr(error, "sqlstate", "") == _POSTGRESQL_DISK_FULL
        or is_disk_full(error.__cause__ or error.__context__)
    )


def is_database_away(error: BaseException) -> bool:
    if not isinstance(error, OperationalError | InterfaceError):
        return False
    cause = error.__cause__
    # A server that is gone sends no code. SQLite's errors have no such attribute.
    code = getattr(cause, "sqlstate", "")
    return code is None or code.startswith(_POSTGRESQL_AWAY) or getattr(cause, "sqlite_errorname", "") == "SQLITE_BUSY"
