"""What every command that uses the database does first."""

import os
from importlib import import_module

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.files.storage import default_storage

from accounts.errors import RefusedError
from jobs.outages import DATABASE_DAMAGED, DISK_FULL, is_database_away, is_disk_full


def load_settings() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "visionq_site.settings"
    try:
        import_module("visionq_site.settings")
    except ImproperlyConfigured as error:
        raise RefusedError(str(error)) from error


def start_django(*, migrate: bool) -> None:
    load_settings()
    django.setup()
    if settings.BUCKET:
        default_storage.require_reachable()  # type: ignore[attr-defined]
    if migrate:
        from visionq_site.upkeep.upgrading import upgrade  # It needs the apps to be loaded.

        upgrade()


def cause_of(error: Exception) -> str | None:
    """One line for a trouble of the machine's. A fault in the code has none, and keeps its traceback."""
    if is_disk_full(error):
        return DISK_FULL
    if is_database_away(error):
        return f"Cannot reach the database: {str(error).splitlines()[0]}"
    if getattr(error.__cause__, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return DATABASE_DAMAGED
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}."
    return None
