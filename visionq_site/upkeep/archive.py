"""A backup's format: a zip of `backup.json`, `tables/NAME.jsonl` and `files/NAME`."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated

import msgspec
from django.utils.crypto import salted_hmac

from accounts.errors import RefusedError
from visionq_site.upkeep.stored_files import NAME
from visionq_site.upkeep.tables import Migration

FORMAT_VERSION = 1
MANIFEST = "backup.json"
FileName = Annotated[str, msgspec.Meta(pattern=rf"^{NAME.pattern}\Z")]


class Versioned(msgspec.Struct):
    format_version: int


class TableEntry(msgspec.Struct):
    columns: list[str]
    rows: int


class Manifest(Versioned):
    workbench: str
    made_at: datetime
    secret_fingerprint: str
    migrations: list[Migration]
    tables: dict[str, TableEntry]
    files: list[FileName]
    """Those that it holds intact."""
    files_left_out: list[FileName]
    """Named by its records, but not asked for, or already missing or damaged."""

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.tables.values())


def secret_fingerprint() -> str:
    """Tells whether two installations have one secret key, which is never in a backup."""
    return salted_hmac("backup", "", algorithm="sha256").hexdigest()[:16]


@contextmanager
def opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, Manifest]]:
    """Damage that is met while it is read becomes a refusal too."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = set(archive.namelist())
            if MANIFEST not in members:
                raise RefusedError(
                    f"{path} is not a backup: it has no {MANIFEST}. For a release, use `visionq import`."
                )
            content = archive.read(MANIFEST)
            if (version := msgspec.json.decode(content, type=Versioned).format_version) != FORMAT_VERSION:
                raise RefusedError(f"{path} has the backup format {version}, from a newer Workbench. Upgrade first.")
            manifest = msgspec.json.decode(content, type=Manifest)
            listed = {*map(table_member, manifest.tables), *map(file_member, manifest.files)}
            if absent := listed - members:
                raise RefusedError(f"{path} is damaged: it lacks {min(absent)}.")
            yield archive, manifest
    except (zipfile.BadZipFile, zlib.error, EOFError, msgspec.DecodeError) as error:
        raise RefusedError(f"{path} is damaged, cut short or not a backup: {error}.") from error


def table_member(name: str) -> str:
    return f"tables/{name}.jsonl"


def file_member(name: str) -> str:
    return f"files/{name}"
