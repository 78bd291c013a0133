"""Which stored files the records name, whether those are intact, and removing the rest."""

import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import timedelta
from enum import StrEnum
from itertools import islice
from typing import TypeVar

from django.db.models import Min
from django.utils import timezone

from accounts.errors import RefusedError
from papers.files import SUFFIX, hash_of, sha256_of
from visionq_site.storage import StoredFile, storage
from visionq_site.upkeep import tables

T = TypeVar("T")
NAME = re.compile(rf"[0-9a-f]{{2}}/[0-9a-f]{{64}}(?:{SUFFIX.pattern})?")
DRAFT = re.compile(r"[0-9a-f]{2}/[0-9a-f]{32}\.draft")
GRACE = timedelta(days=1)
FILES_AT_ONCE = 8
_NAME_OR_HASH = re.compile(rb"([0-9a-f]{2}/)?([0-9a-f]{64})(\.\w+)?")


class Fault(StrEnum):
    MISSING = "is missing"
    DAMAGED = "does not match its hash"


@dataclass
class Uses:
    """Found by reading every column of every table, so that no new model can be overlooked."""

    tables_by_name: dict[str, str] = field(default_factory=dict)
    hashes: set[str] = field(default_factory=set)
    """A bare hash keeps a file too, though a file need not exist for each."""

    def keeps(self, name: str) -> bool:
        return sha256_of(name) in self.hashes


def find_uses(known: dict[str, tables.Table]) -> Uses:
    uses = Uses()
    for name, table in known.items():
        # A job that is done never reads its upload again.
        for line in tables.lines_of(table, **({"state": "done"} if name == "jobs_job" else {})):
            for folder, digest, suffix in _NAME_OR_HASH.findall(line):
                uses.hashes.add(digest.decode())
                if folder == digest[:2] + b"/":
                    uses.tables_by_name.setdefault((folder + digest + suffix).decode(), name)
    return uses


def current_tables() -> dict[str, tables.Table]:
    """Refuses an empty database, which is most often the wrong one."""
    if not tables.holds_work():
        raise RefusedError("This installation has no account or project. Check VISIONQ_DATA_DIR and DATABASE_URL.")
    return tables.tables_at(tables.applied_migrations())


def fault_of(name: str) -> Fault | None:
    try:
        with storage.open(name) as content:
            return None if hash_of(content) == sha256_of(name) else Fault.DAMAGED
    except FileNotFoundError:
        return Fault.MISSING


def for_each(names: Iterable[str], work: Callable[[str], T]) -> Iterator[tuple[str, T]]:
    """Several at once, because the time goes on waiting for a disk or a bucket."""
    remaining = iter(names)
    with ThreadPoolExecutor(FILES_AT_ONCE) as pool:
        while batch := list(islice(remaining, 16 * FILES_AT_ONCE)):
            yield from zip(batch, pool.map(work, batch), strict=True)


def clean_up(*, delete: bool) -> list[StoredFile]:
    """Returns the files that nothing names, and that no work in progress can be about to name."""
    with tables.snapshot():
        known = current_tables()
        running = known["jobs_job"]._base_manager.filter(state="running").aggregate(since=Min("started_at"))
        before = (running["since"] or timezone.now()) - GRACE
        uses = find_uses(known)
    ours = (file for file in storage.listing() if NAME.fullmatch(file.name) or DRAFT.fullmatch(file.name))
    unused = [file for file in ours if file.stored_at < before and not uses.keeps(file.name)]
    return [file for file in unused if storage.delete_unless_renewed(file.name, before)] if delete else unused
