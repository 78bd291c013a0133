"""File storage in the data folder."""

import os
import uuid
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage

CHUNK_BYTES = 2**20


class AtomicFileSystemStorage(FileSystemStorage):
    """A file's name is its hash, so a writer that is killed must not leave part of a file under that name."""

    def __init__(self) -> None:
        super().__init__(allow_overwrite=True)

    def _save(self, name: str, content: File[bytes]) -> str:
        target = Path(self.path(name))
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f"{uuid.uuid4().hex}.draft")
        try:
            with draft.open("wb") as file:
                file.writelines(content.chunks(CHUNK_BYTES))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
        return name
