"""The kinds of file that can be added to a project, and how large they may be."""

from enum import StrEnum
from pathlib import PurePath

MAX_FILE_BYTES = 500 * 10**6
MAX_ARCHIVE_BYTES = 10 * 10**9
MAX_ARCHIVE_FILES = 20_000
MAX_TABLE_BYTES = 20 * 10**6
MAX_IMAGE_PIXELS = 64 * 10**6
MAX_NAME_LENGTH = 200


class Kind(StrEnum):
    """Each value is the suffix that such a file is stored with."""

    PDF = ".pdf"
    IMAGE = ".image"
    ARCHIVE = ".zip"
    DETAILS = ".csv"


_KIND_BY_SUFFIX = {
    ".pdf": Kind.PDF,
    ".zip": Kind.ARCHIVE,
    **dict.fromkeys([".csv", ".tsv"], Kind.DETAILS),
    **dict.fromkeys([".png", ".jpg", ".jpeg", ".webp"], Kind.IMAGE),
}


def kind_of(name: str | PurePath) -> Kind | None:
    return _KIND_BY_SUFFIX.get(PurePath(name).suffix.lower())


def size_limit(kind: Kind) -> int:
    return {Kind.ARCHIVE: MAX_ARCHIVE_BYTES, Kind.DETAILS: MAX_TABLE_BYTES}.get(kind, MAX_FILE_BYTES)


SIZE_LIMIT_BY_SUFFIX = {suffix: size_limit(kind) for suffix, kind in _KIND_BY_SUFFIX.items()}


def clean_name(name: str) -> str:
    return "".join(filter(str.isprintable, name))[-MAX_NAME_LENGTH:]


def is_hidden(path: PurePath) -> bool:
    """What operating systems leave in folders and archives."""
    parts = set(path.parts) - {".."}
    return any(part.startswith(".") for part in parts) or bool(parts & {"__MACOSX", "Thumbs.db", "desktop.ini"})
