import hashlib
import os
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

import msgspec
from django.utils import timezone

from accounts.errors import RefusedError
from papers.files import sha256_of
from visionq_site.storage import CHUNK_BYTES, storage
from visionq_site.templating import VERSION
from visionq_site.upkeep import archive, tables
from visionq_site.upkeep.archive import Manifest, TableEntry
from visionq_site.upkeep.stored_files import NAME, current_tables, find_uses

Progress = Callable[[int, int, str], None]


def back_up(target: Path, progress: Progress, *, with_files: bool) -> Manifest:
    """`target` appears only when it is whole, and only its owner can read it."""
    if target.exists():
        raise RefusedError(f"{target} exists. Choose another name.")
    if not target.parent.is_dir():
        raise RefusedError(f"There is no folder {target.parent}.")
    with tempfile.NamedTemporaryFile(dir=target.parent, prefix=target.name, suffix=".part", delete=False) as draft:
        try:
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
                manifest = _write(zipped, progress, with_files)
            os.fsync(draft.fileno())
            Path(draft.name).rename(target)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    return manifest


def _write(zipped: zipfile.ZipFile, progress: Progress, with_files: bool) -> Manifest:
    """Files never change, so they can be copied after the snapshot of the records has ended."""
    with tables.snapshot():
        made_at, migrations, known = timezone.now(), tables.applied_migrations(), current_tables()
        entries = {}
        for done, (name, table) in enumerate(known.items()):
            progress(done, len(known), "Writing records")
            entries[name] = _write_table(zipped, name, table)
        uses = find_uses(known)
    stored = (file.name for file in storage.listing() if NAME.fullmatch(file.name)) if with_files else ()
    wanted, held = sorted(filter(uses.keeps, stored)), []
    for done, name in enumerate(wanted):
        progress(done, len(wanted), "Copying files")
        if _write_file(zipped, name):
            held.append(name)
    manifest = Manifest(
        format_version=archive.FORMAT_VERSION,
        workbench=VERSION,
        made_at=made_at,
        secret_fingerprint=archive.secret_fingerprint(),
        migrations=migrations,
        tables=entries,
        files=held,
        files_left_out=sorted(uses.tables_by_name.keys() - held),
    )
    zipped.writestr(archive.MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))
    return manifest


def _write_table(zipped: zipfile.ZipFile, name: str, table: tables.Table) -> TableEntry:
    entry = TableEntry(list(tables.fields_of(table)), rows=0)
    with zipped.open(archive.table_member(name), "w", force_zip64=True) as member:
        for line in tables.lines_of(table):
            member.write(line)
            entry.rows += 1
    return entry


def _write_file(zipped: zipfile.ZipFile, name: str) -> bool:
    """Returns whether it was there and intact. Images and PDFs are compressed already."""
    digest = hashlib.sha256()
    try:
        content = storage.open(name)
    except FileNotFoundError:
        return False
    with content, zipped.open(zipfile.ZipInfo(archive.file_member(name)), "w", force_zip64=True) as member:
        for chunk in content.chunks(CHUNK_BYTES):
            digest.update(chunk)
            member.write(chunk)
    return digest.hexdigest() == sha256_of(name)
