"""Loading a backup. Until its last step, a failure leaves the present records as they were."""

import sqlite3
import zipfile
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import DatabaseError, DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from accounts.errors import RefusedError
from papers.files import hash_of, scratch_folder, sha256_of
from visionq_site.storage import storage
from visionq_site.upkeep import archive, tables
from visionq_site.upkeep.archive import Manifest
from visionq_site.upkeep.backing_up import Progress, back_up
from visionq_site.upkeep.stored_files import fault_of, for_each
from visionq_site.upkeep.upgrading import copy_path, upgrade

RUNNING = "VisionQ Workbench is running on this database. Stop its web server and workers first."


class Restored(NamedTuple):
    manifest: Manifest
    set_aside: Path | None
    """Where the records that it replaced are."""
    missing: list[str]


def restore(path: Path, progress: Progress, *, replace: bool) -> Restored:
    with archive.opened(path) as (zipped, manifest):
        known = tables.tables_at(manifest.migrations, str(path))
        described = {name: set(tables.fields_of(table)) for name, table in known.items()}
        if described != {name: set(entry.columns) for name, entry in manifest.tables.items()}:
            raise RefusedError(f"The tables in {path} are not those of its migrations. Use the code that made it.")
        is_occupied = _is_occupied()
        if is_occupied and not replace:
            raise RefusedError(
                "This installation has accounts or projects already. Restore into a new data folder or database, "
                "or give --replace."
            )
        _require_stopped()
        for done, _ in enumerate(for_each(manifest.files, partial(put_file, zipped))):
            progress(done, len(manifest.files), "Copying files")
        swap = _swap_sqlite if connection.vendor == "sqlite" else _swap_postgresql
        try:
            set_aside = swap(partial(_load, zipped, manifest, known, progress), is_occupied, progress)
        except IntegrityError as error:
            raise RefusedError(f"The records in {path} do not fit together: {str(error).splitlines()[0]}") from error
    upgrade(copy_first=False)
    missing = [name for name, exists in for_each(manifest.files_left_out, storage.exists) if not exists]
    return Restored(manifest, set_aside, missing)


def put_file(zipped: zipfile.ZipFile, name: str) -> None:
    """Mends a stored file that is damaged, too."""
    if fault_of(name) is None and storage.renew(name):
        return
    member = zipped.getinfo(archive.file_member(name))
    with zipped.open(member) as content:
        file = File(content)
        file.size = member.file_size
        if hash_of(file) != sha256_of(name):
            raise RefusedError(f"The backup is damaged: {name} does not match its hash.")
        storage.save(name, file)


def _load(zipped: zipfile.ZipFile, manifest: Manifest, known: dict[str, tables.Table], progress: Progress) -> None:
    executor = MigrationExecutor(connection)
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    executor.migrate(
        manifest.migrations, [step for step in plan if (step[0].app_label, step[0].name) in manifest.migrations]
    )
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":  # Migrations make some immediate, for the rest of the transaction.
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        for done, (name, entry) in enumerate(manifest.tables.items()):
            progress(done, len(known), "Loading records")
            with zipped.open(archive.table_member(name)) as lines:
                try:
                    rows = tables.load(known[name], entry.columns, lines)
                except (DataError, ValidationError, ValueError) as error:
                    raise RefusedError(f"A row of {name} cannot be loaded: {str(error).splitlines()[0]}") from error
            if rows != entry.rows:
                raise RefusedError(f"The backup is damaged: {name} has {rows:,} rows, and should have {entry.rows:,}.")


def _is_occupied() -> bool:
    try:
        return tables.holds_work()
    except DatabaseError:  # Too damaged to tell.
        return True


def _require_stopped() -> None:
    if connection.vendor == "postgresql":
        others = "datname = current_database() AND application_name = 'visionq' AND pid <> pg_backend_pid()"
        with connection.cursor() as cursor:
            if cursor.execute(f"SELECT 1 FROM pg_stat_activity WHERE {others}").fetchone():
                raise RefusedError(RUNNING)
        return
    connection.close()
    try:  # Only a lone connection may leave WAL mode. Doing so also puts everything into the one file.
        with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0)) as database:
            database.execute("PRAGMA journal_mode=DELETE")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname == "SQLITE_BUSY":
            raise RefusedError(RUNNING) from error


def _swap_sqlite(load: partial[None], keep_old: bool, progress: Progress) -> Path | None:
    live = Path(connection.settings_dict["NAME"])
    with scratch_folder() as scratch:
        connection.settings_dict["NAME"] = scratch / live.name
        try:
            load()
        finally:
            connection.close()
            connection.settings_dict["NAME"] = live
        _require_stopped()
        old = copy_path("before-restore", ".sqlite3") if keep_old else scratch / "old"
        for ending in ("", "-wal", "-shm"):  # A damaged database keeps the last two.
            if (part := Path(f"{live}{ending}")).exists():
                part.rename(f"{old}{ending}")
        (scratch / live.name).rename(live)
    return old if keep_old else None


def _swap_postgresql(load: partial[None], keep_old: bool, progress: Progress) -> Path | None:
    """One transaction, which in PostgreSQL takes in dropping and creating tables. Others' tables are left alone."""
    old = copy_path("before-restore", ".zip") if keep_old else None
    if old:
        back_up(old, progress, with_files=False)
    ours = [*tables.tables_at(tables.applied_migrations()), *tables.PASSING, "django_migrations"]
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(
            "SELECT DISTINCT tgfoid::regprocedure::text FROM pg_trigger "
            "WHERE NOT tgisinternal AND tgrelid::regclass::text = ANY(%s)",
            [ours],
        )
        for (function,) in cursor.fetchall():
            cursor.execute(f"DROP FUNCTION {function} CASCADE")
        cursor.execute(f"DROP TABLE IF EXISTS {', '.join(map(connection.ops.quote_name, ours))} CASCADE")
        load()
    return old
