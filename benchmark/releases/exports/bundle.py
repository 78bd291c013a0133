"""A zip that is written as it goes. It is uncompressed and undated, so its bytes depend on its content alone."""

import hashlib
import zipfile
from collections.abc import Callable, Iterable
from typing import IO

import msgspec

from accounts.errors import RefusedError
from benchmark.releases.folder import MANIFEST, manifest_in_parts
from benchmark.releases.frozen import Summary
from papers import files


class Bundle:
    def __init__(self, target: IO[bytes], on_file: Callable[[int], None]) -> None:
        self._archive, self._on_file = zipfile.ZipFile(target, "w"), on_file
        self.hashes: dict[str, str] = {}

    def add(self, path: str, content: bytes | Iterable[bytes]) -> None:
        member, digest = zipfile.ZipInfo(path), hashlib.sha256()
        member.create_system, member.external_attr = 3, 0o644 << 16
        with self._archive.open(member, "w", force_zip64=not isinstance(content, bytes)) as file:
            for chunk in [content] if isinstance(content, bytes) else content:
                file.write(chunk)
                digest.update(chunk)
        self.hashes[path] = digest.hexdigest()
        self._on_file(len(self.hashes))

    def add_lines(self, path: str, records: Iterable[object]) -> None:
        self.add(path, (msgspec.json.encode(record) + b"\n" for record in records))

    def add_stored(self, path: str, file: str) -> None:
        """A file that several questions share goes in once."""
        if path not in self.hashes:
            self.add(path, files.read(file))
            if self.hashes[path] != files.sha256_of(file):
                raise RefusedError(f"The stored file {file} is damaged. Restore it from a backup.")

    def add_manifest(self, summary: Summary, omitted: dict[str, str]) -> None:
        self.add(MANIFEST, manifest_in_parts(summary, self.hashes, omitted))

    def close(self) -> None:
        self._archive.close()
