"""What every command that uses the database does first."""

import os

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.files import locks
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from accounts.errors import RefusedError


def start_django(*, migrate: bool) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "visionq_site.settings"
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise RefusedError(str(error)) from error
    if migrate:
        _migrate()


def _migrate() -> None:
    with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        try:
            connection.ensure_connection()
        except OperationalError as error:
            raise RefusedError(f"Cannot reach the database: {str(error).splitlines()[0]}") from error
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)
