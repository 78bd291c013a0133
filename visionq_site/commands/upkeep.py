"""The commands that back up, restore, check and clean."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from django.db import connection
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from accounts.errors import RefusedError
from jobs.outages import DATABASE_DAMAGED
from papers.text import count_of
from visionq_site.commands.progress import progress_bar
from visionq_site.upkeep import archive, backing_up, restoring, stored_files, tables
from visionq_site.upkeep.backing_up import Progress

MOST_FAULTS_SHOWN = 50


def backup(out: Path, *, with_files: bool) -> None:
    target = out / f"visionq-backup-{timezone.now():%Y-%m-%d-%H%M%S}.zip" if out.is_dir() else out
    with _progress() as progress:
        manifest = backing_up.back_up(target, progress, with_files=with_files)
    click.echo(f"{target} holds {_contents(manifest)} ({_size(target.stat().st_size)}).")
    if with_files and manifest.files_left_out:
        lost = count_of(len(manifest.files_left_out), "stored file")
        raise RefusedError(f"It can be restored, but lacks {lost}, missing or damaged here. Run `visionq check`.")


def restore(path: Path, *, replace: bool) -> None:
    with _progress() as progress:
        manifest, set_aside, missing = restoring.restore(path, progress, replace=replace)
    click.echo(f"Restored {_contents(manifest)}, as they were on {manifest.made_at:%Y-%m-%d at %H:%M} UTC.")
    if set_aside:
        click.echo(f"The records that were here are in {set_aside}.")
    if manifest.secret_fingerprint != archive.secret_fingerprint():
        click.echo("The secret key here is another, so any API key that was pasted into Connections is needed again.")
    if missing:
        raise RefusedError(f"Neither it nor this storage has {count_of(len(missing), 'file')}. Run `visionq check`.")


def check(mend_from: Path | None) -> None:
    with _progress() as progress:
        progress(0, 1, "Reading records")
        with tables.snapshot():
            _check_sqlite()
            used = stored_files.find_uses(stored_files.current_tables()).tables_by_name
        faults: dict[str, stored_files.Fault] = {}
        for done, (name, fault) in enumerate(stored_files.for_each(sorted(used), stored_files.fault_of)):
            progress(done, len(used), "Checking files")
            faults |= {name: fault} if fault else {}
    if faults and mend_from:
        with archive.opened(mend_from) as (zipped, manifest):
            for name in sorted(faults.keys() & manifest.files):
                restoring.put_file(zipped, name)
                click.echo(f"{name} {faults.pop(name)}: mended.")
    for name in list(faults)[:MOST_FAULTS_SHOWN]:
        click.echo(f"{name} {faults[name]} (named in {used[name]}).")
    if faults:
        remedy = "That backup lacks them." if mend_from else "`visionq check --mend-from BACKUP` puts them back."
        raise RefusedError(f"Missing or damaged: {len(faults):,} of {count_of(len(used), 'file')}. {remedy}")
    click.echo(f"Intact: {count_of(len(used), 'stored file')}, each checked against its hash.")


def clean(*, delete: bool) -> None:
    with _progress() as progress:
        progress(0, 1, "Looking for unused files")
        unused = stored_files.clean_up(delete=delete)
    amount = f"{count_of(len(unused), 'unused file')} ({_size(sum(file.size for file in unused))})"
    if not unused:
        click.echo("No file is both unused and more than a day old.")
    else:
        click.echo(f"Deleted {amount}." if delete else f"Found {amount}. Give --delete to delete them.")


def _check_sqlite() -> None:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            [verdict] = cursor.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise RefusedError(DATABASE_DAMAGED)


def _contents(manifest: archive.Manifest) -> str:
    projects = count_of(manifest.tables["accounts_project"].rows, "project")
    return f"{projects}, {count_of(manifest.rows, 'row')} and {count_of(len(manifest.files), 'file')}"


def _size(count: int) -> str:
    return filesizeformat(count).replace("\xa0", " ")


@contextmanager
def _progress() -> Iterator[Progress]:
    with progress_bar() as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda done, total, step: bar.update(task, completed=done, total=total, description=step)
