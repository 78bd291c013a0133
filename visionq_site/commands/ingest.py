import tempfile
import textwrap
from pathlib import Path

import click

from accounts.access import Access
from accounts.errors import RefusedError
from jobs.models import Queue
from papers.files import scratch_folder
from papers.intake.kinds import Kind, is_hidden, kind_of
from papers.intake.uploads import INGEST, receive
from papers.intake.zips import zip_files
from papers.text import count_of
from visionq_site.commands.projects import project_named
from visionq_site.commands.waiting import from_now_on, work_through


def ingest(paths: list[Path], project: str | None) -> None:
    with scratch_folder() as scratch:
        files = [file for path in paths for file in _files_in(path, scratch)]
        access = project_named(project, may_create=True)
        jobs = from_now_on(access.project.jobs.filter(task=INGEST.name))
        # Tables go last, because they describe the papers.
        refused = sum(not _send(access, file) for file in sorted(files, key=lambda file: kind_of(file) == Kind.DETAILS))
    refused += len(work_through(jobs, [Queue.DEFAULT]))
    for upload in access.project.uploads.filter(job__in=jobs).exclude(note=""):
        click.echo(f"About {upload.name}:\n{textwrap.indent(upload.note, '  ')}", err=True)
    click.echo(f"“{access.project}” has {count_of(access.project.papers.count(), 'paper')}.")
    if refused:
        raise RefusedError(f"{count_of(refused, 'file')} could not be read; see above for why.")


def _send(access: Access, path: Path) -> bool:
    try:
        with path.open("rb") as content:
            if receive(access, path.name, content, path.stat().st_size) is None:
                click.echo(f"{path.name}: It is already in the project.", err=True)
    except (RefusedError, OSError) as error:
        click.echo(f"{path.name}: {error}", err=True)
        return False
    return True


def _files_in(path: Path, scratch: Path) -> list[Path]:
    """A folder's images travel as one archive, because their paths may say which method made them."""
    if not path.is_dir():
        return [path]
    inside = sorted(f for f in path.rglob("*") if kind_of(f) and f.is_file() and not is_hidden(f.relative_to(path)))
    if not inside:
        raise RefusedError(f"{path} holds no PDF, image, zip or CSV file.")
    files = [file for file in inside if kind_of(file) != Kind.IMAGE]
    if images := [file for file in inside if kind_of(file) == Kind.IMAGE]:
        files.append(zip_files(images, path, Path(tempfile.mkdtemp(dir=scratch), f"{path.resolve().name}.zip")))
    return files
