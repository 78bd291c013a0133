"""The kinds of file that a suite can be made from."""

from enum import Enum, auto
from pathlib import Path, PurePath

from accounts.errors import RefusedError
from papers.intake.kinds import MAX_ARCHIVE_BYTES, MAX_FILE_BYTES

MAX_TEXT_BYTES = 20 * 10**6
Files = dict[str, Path]
"""By the names that their owner knows, with forward slashes."""


class Input(Enum):
    RECORDS = auto()
    IMAGE = auto()
    PDF = auto()
    TEXT = auto()
    FONT = auto()
    ARCHIVE = auto()


INPUT_BY_SUFFIX = {
    ".json": Input.RECORDS,
    **dict.fromkeys([".png", ".jpg", ".jpeg", ".webp"], Input.IMAGE),
    ".pdf": Input.PDF,
    ".txt": Input.TEXT,
    **dict.fromkeys([".ttf", ".otf", ".ttc"], Input.FONT),
    ".zip": Input.ARCHIVE,
}


def input_of(name: str | PurePath) -> Input | None:
    return INPUT_BY_SUFFIX.get(PurePath(name).suffix.lower())


def admit_input(name: str, size: int) -> None:
    kind = input_of(name)
    if kind is None:
        raise RefusedError(f"{name} is not a kind of file that makes pages. Use {', '.join(INPUT_BY_SUFFIX)}.")
    if size > (limit := {Input.TEXT: MAX_TEXT_BYTES, Input.ARCHIVE: MAX_ARCHIVE_BYTES}.get(kind, MAX_FILE_BYTES)):
        raise RefusedError(f"{name} is {size / 1e6:,.0f} MB, and the limit for such a file is {limit / 1e6:,.0f} MB.")


def own_font(files: Files) -> Path | None:
    fonts = [name for name in files if input_of(name) is Input.FONT]
    if len(fonts) > 1:
        raise RefusedError(f"A suite has one font, and there are {len(fonts)}: {', '.join(fonts)}.")
    return files[fonts[0]] if fonts else None
