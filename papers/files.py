"""Stored files. A file's name is its SHA-256, so equal files are kept once and a name's content never changes."""

import hashlib
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.http import FileResponse

SUFFIX = re.compile(r"\.[0-9A-Za-z_]{1,12}")


def store(content: bytes | IO[bytes], suffix: str) -> str:
    file = File(BytesIO(content) if isinstance(content, bytes) else content)
    digest = hash_of(file)
    # A suffix can come from a user's file name, and backups find names by their shape.
    name = f"{digest[:2]}/{digest}{suffix if SUFFIX.fullmatch(suffix) else ''}"
    return name if default_storage.renew(name) else default_storage.save(name, file)  # type: ignore[attr-defined]


def hash_of(file: File[bytes]) -> str:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    return digest.hexdigest()


def store_path(path: Path) -> str:
    with path.open("rb") as file:
        return store(file, path.suffix)


def read(name: str) -> bytes:
    with default_storage.open(name) as file:
        content: bytes = file.read()
    return content


def sha256_of(name: str) -> str:
    return PurePosixPath(name).stem


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=settings.TEMP_DIR, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def copy_into(folder: Path, name: str) -> Path:
    """For libraries that need a path, which a storage need not offer."""
    path = folder / PurePosixPath(name).name
    with default_storage.open(name) as source, path.open("wb") as target:
        shutil.copyfileobj(source, target)
    return path


def unzip(name: str, folder: Path) -> None:
    """For zips that Workbench wrote, or has checked."""
    with default_storage.open(name) as file, zipfile.ZipFile(file) as archive:
        archive.extractall(folder)


def respond(name: str, *, download_as: str = "", url_has_hash: bool = False) -> FileResponse:
    """Browsers may keep the answer only where the URL can never come to mean another file."""
    response = FileResponse(default_storage.open(name), as_attachment=bool(download_as), filename=download_as)
    response.block_size = 2**18
    response["Cache-Control"] = "private, max-age=31536000, immutable" if url_has_hash else "private, no-cache"
    return response
