"""Every table's rows as lines of JSON, the same from either database.

Tables are described by the migrations that made them, and not by today's models. So a database can be read before it
is upgraded, and an old backup is loaded as it was and then upgraded like any database.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import msgspec
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Field, JSONField, Model, TextField
from django.db.models.functions import Cast

from accounts.errors import RefusedError

Migration = tuple[str, str]
Table = type[Model]
PASSING = {"django_session", "jobs_workerprocess"}
"""Tables whose rows mean nothing later or elsewhere."""
ROWS_AT_ONCE = 200
_NUL_IN_JSON = re.compile(r"(?<!\\)((?:\\\\)*)\\u0000")


def applied_migrations() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def require_known(migrations: Iterable[Migration], loader: MigrationLoader, what: str) -> None:
    if unknown := sorted(set(migrations) - set(loader.disk_migrations)):
        raise RefusedError(f"{what} is from a newer VisionQ Workbench (it has {'.'.join(unknown[0])}). Upgrade first.")


def tables_at(migrations: list[Migration], what: str = "The database") -> dict[str, Table]:
    loader = MigrationLoader(None)
    require_known(migrations, loader, what)
    models = loader.graph.make_state(migrations).apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if model._meta.db_table not in PASSING}


def holds_work() -> bool:
    present = connection.introspection.table_names()
    with connection.cursor() as cursor:
        return any(
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone()
            for table in ("accounts_user", "accounts_project")
            if table in present
        )


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads inside it see one moment, and hold up nobody who writes."""
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        connection.transaction_mode, usual = "DEFERRED", connection.transaction_mode  # type: ignore[attr-defined]
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            connection.transaction_mode = usual  # type: ignore[attr-defined]
        else:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield


def fields_of(table: Table) -> dict[str, Field[Any, Any]]:
    return {field.attname: field for field in table._meta.fields if not field.generated}


def lines_of(table: Table, **leaving_out: object) -> Iterator[bytes]:
    """JSON columns are taken as text: it is quicker, and keeps SQL's null apart from JSON's."""
    columns = [
        Cast(name, TextField()) if isinstance(field, JSONField) else name for name, field in fields_of(table).items()
    ]
    for row in table._base_manager.exclude(**leaving_out).order_by("pk").values_list(*columns).iterator(ROWS_AT_ONCE):
        yield msgspec.json.encode(row) + b"\n"


def load(table: Table, columns: list[str], lines: Iterable[bytes]) -> int:
    """Call it in a transaction, whose foreign keys are checked at its end. Returns the number of rows."""
    fields, quote = [fields_of(table)[name] for name in columns], connection.ops.quote_name
    name, listed = quote(table._meta.db_table), ", ".join(quote(field.column or "") for field in fields)
    insert = f"INSERT INTO {name} ({listed}) VALUES ({', '.join(['%s'] * len(fields))})"
    rows = ([_stored(*each) for each in zip(fields, msgspec.json.decode(line), strict=True)] for line in lines)
    count = 0
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {name}")  # Whatever a migration put there.
        while batch := list(islice(rows, ROWS_AT_ONCE)):
            cursor.executemany(insert, batch)
            count += len(batch)
        for statement in connection.ops.sequence_reset_sql(no_style(), [table]):
            cursor.execute(statement)
    return count


def _stored(field: Field[Any, Any], value: Any) -> Any:
    """SQLite takes the NUL character and PostgreSQL does not, so it becomes the replacement character there."""
    if value is None:
        return None
    is_strict = connection.vendor == "postgresql"
    if isinstance(field, JSONField):
        return _NUL_IN_JSON.sub(r"\1\\ufffd", value) if is_strict and r"\u0000" in value else value
    if is_strict and isinstance(value, str):
        value = value.replace("\0", "\ufffd")
    return field.get_db_prep_save(field.to_python(value), connection)
