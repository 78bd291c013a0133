"""What every import shares: files under one root, and a report by file and line."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import TypeVar

import msgspec

from accounts.errors import RefusedError
from benchmark.releases.imports.report import Remark, Report
from jobs.attempts import Attempt
from papers import files
from papers.intake.zips import Archive

T = TypeVar("T")
MAX_LINE_BYTES = 2**20
MAX_REMARKS = 2000
FAULTY = "Its line had a fault"


class FaultError(Exception):
    """What is wrong with one line."""


class Reader:
    def __init__(self, attempt: Attempt, archive: Archive, *, dry_run: bool) -> None:
        self.attempt, self.archive, self.dry_run = attempt, archive, dry_run
        self.report = Report()

    def find(self, *endings: str) -> PurePosixPath | None:
        """The one file whose path ends in the first of these that any does."""
        for ending in endings:
            found = [path for path in self.archive.members if f"/{path}".endswith(f"/{ending}")]
            if len(found) > 1:
                raise RefusedError(f"It holds both {found[0]} and {found[1]}. Import one release at a time.")
            if found:
                return found[0]
        return None

    def lines(self, path: PurePosixPath, shape: type[T]) -> Iterator[tuple[int, T]]:
        """Blank lines and a byte-order mark are passed over; a broken line is reported."""
        with self.archive.open(path) as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
                if len(line) == MAX_LINE_BYTES:
                    raise RefusedError(f"{path}, line {number}, is over {MAX_LINE_BYTES // 2**20} MB long.")
                self.attempt.progress(file.tell(), self.archive.members[path].file_size, f"Reading {path.name}")
                try:
                    if line := line.removeprefix(BOM_UTF8).strip():
                        yield number, msgspec.json.decode(line, type=shape)
                except (msgspec.DecodeError, UnicodeDecodeError) as error:
                    self.fault(path, number, f"{error}.")

    def image(self, root: PurePosixPath, name: str) -> bytes:
        relative = PurePosixPath(name.replace("\\", "/"))
        if relative.is_absolute() or ".." in relative.parts or ":" in name:
            raise FaultError(f"The path {name} leaves the folder.")
        if root / relative not in self.archive.members:
            raise FaultError(f"The image {name} is missing.")
        return self.archive.read(root / relative)

    def store(self, png: bytes) -> str:
        return "unstored" if self.dry_run else files.store(png, ".png")

    def fault(self, path: PurePosixPath, line: int | None, message: str) -> None:
        self.report.faults += 1
        self.report.faults_by_file[str(path)] = 1 + self.report.faults_by_file.get(str(path), 0)
        self._remark(Remark(str(path), line, message, is_fault=True), self.report.faults)

    def note(self, path: PurePosixPath, line: int | None, message: str) -> None:
        self.report.notes += 1
        self._remark(Remark(str(path), line, message, is_fault=False), self.report.notes)

    def _remark(self, remark: Remark, count: int) -> None:
        if count <= MAX_REMARKS:
            remark.message = remark.message.replace("\0", "")[:500]
            self.report.remarks.append(remark)
