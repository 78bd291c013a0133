from pathlib import Path

import click
from django.conf import settings
from django.core.files import locks
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from visionq_site.upkeep.tables import require_known


def upgrade(*, copy_first: bool = True) -> None:
    """Brings the database up to this code. One from newer code is refused, because this code could spoil it."""
    with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        executor = MigrationExecutor(connection)
        applied = executor.loader.applied_migrations
        require_known(applied, executor.loader, "The database")
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if copy_first and applied and connection.vendor == "sqlite":
            click.echo(f"Upgrading the database. A copy of it as it was is in {_copy_sqlite()}.", err=True)
        call_command("migrate", verbosity=0, skip_checks=True)


def copy_path(occasion: str, suffix: str) -> Path:
    folder = settings.DATA_DIR / "copies"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"{occasion}-{timezone.now():%Y-%m-%d-%H%M%S}{suffix}"


def _copy_sqlite() -> Path:
    copy = copy_path("before-upgrade", ".sqlite3")
    draft = copy.with_suffix(".part")
    try:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(draft)])
        return draft.rename(copy)
    finally:
        draft.unlink(missing_ok=True)
