"""The format of an exported release (docs/releases.md). Does not use Django."""

import hashlib
import zipfile
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import IO, Any

import msgspec

from accounts.errors import RefusedError
from papers.intake.kinds import is_hidden

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
MAX_FAULTS_SHOWN = 5


class Manifest(msgspec.Struct):
    files: dict[str, str]


def write_archive(target: IO[bytes], summary: dict[str, Any], members: Iterable[tuple[str, bytes]]) -> None:
    """Stored uncompressed and undated, so that the bytes depend on nothing but the content."""
    hashes = {}
    with zipfile.ZipFile(target, "w") as archive:

        def add(path: str, content: bytes) -> None:
            member = zipfile.ZipInfo(path)
            member.create_system, member.external_attr = 3, 0o644 << 16
            archive.writestr(member, content)

        for path, content in members:
            add(path, content)
            hashes[path] = hashlib.sha256(content).hexdigest()
        manifest = {"format_version": FORMAT_VERSION, **summary, "files": hashes}
        add(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


def verify_folder(folder: Path) -> int:
    """Returns the number of files checked."""
    try:
        listed = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest).files
    except FileNotFoundError:
        raise RefusedError(f"{folder} has no {MANIFEST}, so it is not an exported release.") from None
    except msgspec.DecodeError as error:
        raise RefusedError(f"{folder / MANIFEST} is damaged: {error}.") from None
    present = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    unlisted = present.keys() - listed.keys() - {MANIFEST}
    faults = [f"{name} is not in the manifest" for name in sorted(unlisted) if not is_hidden(PurePosixPath(name))]
    for name, expected in listed.items():
        if name not in present:
            faults.append(f"{name} is missing")
        elif hashlib.sha256(present[name].read_bytes()).hexdigest() != expected:
            faults.append(f"{name} has changed")
    if faults:
        more = f", and {len(faults) - MAX_FAULTS_SHOWN} more" if len(faults) > MAX_FAULTS_SHOWN else ""
        raise RefusedError(f"{'; '.join(faults[:MAX_FAULTS_SHOWN])}{more}.")
    return len(listed)
