"""File storage in the data folder. `bucket` is its twin on S3."""

import errno
import os
import shutil
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, cast

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage

CHUNK_BYTES = 2**20
RESERVED_BYTES = 50 * 10**6


class StoredFile(NamedTuple):
    name: str
    size: int
    stored_at: datetime


class AtomicFileSystemStorage(FileSystemStorage):
    """A file's name is its hash, so a writer that is killed must not leave part of a file under that name."""

    def __init__(self) -> None:
        super().__init__(allow_overwrite=True)

    def renew(self, name: str) -> bool:
        """Marks a file as just stored, which keeps the clean-up off it. False if it must be saved."""
        try:
            os.utime(self.path(name))
        except (FileNotFoundError, PermissionError):
            return False
        return True

    def listing(self) -> Iterator[StoredFile]:
        for path in Path(self.location).glob("*/*"):
            try:
                facts = path.stat()
            except FileNotFoundError:  # A draft that has just been given its name.
                continue
            name = path.relative_to(self.location).as_posix()
            yield StoredFile(name, facts.st_size, datetime.fromtimestamp(facts.st_mtime, UTC))

    def delete_unless_renewed(self, name: str, since: datetime) -> bool:
        """It is moved before its date is read, so whoever stores it meanwhile has either renewed it or saves it."""
        path = Path(self.path(name))
        try:
            aside = path.rename(_draft_beside(path))
        except FileNotFoundError:
            return False
        if aside.stat().st_mtime >= since.timestamp():
            aside.replace(path)
            return False
        aside.unlink()
        return True

    def _save(self, name: str, content: File[bytes]) -> str:
        target = Path(self.path(name))
        # Files stop short of filling the disk, so that the database can still take people's work.
        if shutil.disk_usage(self.location).free - content.size < RESERVED_BYTES:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(self.location))
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = _draft_beside(target)
        try:
            with draft.open("wb") as file:
                file.writelines(content.chunks(CHUNK_BYTES))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
        return name


storage = cast(AtomicFileSystemStorage, default_storage)
"""Or its twin, which has the same methods."""


def _draft_beside(path: Path) -> Path:
    return path.with_name(f"{uuid.uuid4().hex}.draft")
