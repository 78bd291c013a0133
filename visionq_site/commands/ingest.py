from pathlib import Path

import click

from accounts.errors import RefusedError
from jobs.models import Queue
from papers.intake.kinds import Kind, is_hidden, kind_of
from papers.intake.uploads import INGEST, receive
from papers.text import count_of
from visionq_site.commands.projects import project_for_adding
from visionq_site.commands.waiting import from_now_on, work_through


def ingest(paths: list[Path], project: str | None) -> None:
    files = [file for path in paths for file in _files_in(path)]
    access = project_for_adding(project)
    ours = from_now_on(access.project.jobs.filter(task=INGEST.name))
    refused = 0
    for path in files:
        try:
            with path.open("rb") as content:
                if receive(access, path.name, content, path.stat().st_size) is None:
                    click.echo(f"{path.name}: It is already in the project.", err=True)
        except (RefusedError, OSError) as error:
            click.echo(f"{path.name}: {error}", err=True)
            refused += 1
    refused += len(work_through(ours, [Queue.DEFAULT]))
    click.echo(f"“{access.project}” has {count_of(access.project.papers.count(), 'paper')}.")
    if refused:
        raise RefusedError(f"{count_of(refused, 'file')} could not be read; the causes are above.")


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    inside = sorted(file for file in path.rglob("*") if file.is_file() and not is_hidden(file.relative_to(path)))
    if found := [file for file in inside if kind_of(file) == Kind.PDF]:
        return found
    raise RefusedError(f"There are no PDFs in {path}.")
