"""Reading a zip that a user has sent, within limits."""

import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from django.core.files.storage import default_storage

from accounts.errors import RefusedError
from papers.intake.kinds import MAX_ARCHIVE_BYTES, is_hidden
from papers.intake.uploads import admit

MAX_EXPANSION = 100
HARMLESS_BYTES = 100 * 10**6


class Archive:
    """Members are only ever copied to names of our own, so their paths cannot lead anywhere."""

    def __init__(self, file: zipfile.ZipFile, max_files: int) -> None:
        self._file = file
        listed = [member for member in file.infolist() if not member.is_dir()]
        expanded = sum(member.file_size for member in listed)
        if len(listed) > max_files:
            raise RefusedError(f"It holds {len(listed):,} files, and the limit is {max_files:,}. Split it.")
        if expanded > MAX_ARCHIVE_BYTES:
            raise RefusedError(f"It expands to more than the limit of {MAX_ARCHIVE_BYTES // 10**9} GB. Split it.")
        if expanded > max(HARMLESS_BYTES, MAX_EXPANSION * sum(member.compress_size for member in listed)):
            raise RefusedError(f"It expands more than {MAX_EXPANSION} times, which no set of papers does.")
        if any(member.flag_bits & 1 for member in listed):
            raise RefusedError("It is protected by a password. Zip the files again without one.")
        named = {PurePosixPath(member.filename.replace("\\", "/").lstrip("/")): member for member in listed}
        self.members = {path: member for path, member in sorted(named.items()) if not is_hidden(path)}

    @contextmanager
    def open(self, path: PurePosixPath) -> Iterator[IO[bytes]]:
        try:
            with self._file.open(self.members[path]) as member:
                yield member
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise RefusedError(f"{path} cannot be unpacked ({error}).") from None

    def read(self, path: PurePosixPath) -> bytes:
        admit(path.name, self.members[path].file_size)
        with self.open(path) as member:
            return member.read()

    def copy_out(self, path: PurePosixPath, target: Path) -> Path:
        admit(path.name, self.members[path].file_size)
        with self.open(path) as member, target.open("wb") as copy:
            shutil.copyfileobj(member, copy)
        return target


@contextmanager
def open_archive(file: str, max_files: int) -> Iterator[Archive]:
    with default_storage.open(file) as stored:
        try:
            opened = zipfile.ZipFile(stored)
        except (zipfile.BadZipFile, NotImplementedError):
            raise RefusedError("It is not a zip archive, or it is cut short.") from None
        with opened:
            yield Archive(opened, max_files)


def zip_files(paths: Iterable[Path], root: Path, target: Path) -> Path:
    """For commands, which send a folder to the workers as the browser does."""
    with zipfile.ZipFile(target, "w", strict_timestamps=False) as archive:
        for path in paths:
            archive.write(path, path.relative_to(root))
    return target
