from pathlib import Path

import click

from accounts.errors import RefusedError
from benchmark.curation.codebook.drafts import import_codebook
from benchmark.curation.codebook.files import MAX_BYTES, Format, export_codebook
from benchmark.curation.codebook.publishing import impact_of, publish_draft
from benchmark.curation.coverage.sources import TABLE_NAMES, Coverage
from papers.text import count_of
from taxonomy.versions import version_numbered
from visionq_site.commands.projects import project_named


def print_codebook(project: str | None, number: int | None, format: str) -> None:
    version = version_numbered(project_named(project, may_create=False).project, number)
    if version is None:
        raise RefusedError(f"The codebook has no version {number}.")
    click.echo(export_codebook(version.codebook, version.number, Format(format)), nl=False)


def load_codebook(project: str | None, path: Path, *, publish: bool) -> None:
    access = project_named(project, may_create=True)
    with path.open("rb") as file:
        draft = import_codebook(access, path.name, file.read(MAX_BYTES + 1))
    impact = impact_of(access, draft)
    for each in impact.differences:
        click.echo(f"{each.kind} {each.name}: {each.what}")
    if not impact.differences:
        click.echo(f"It is the same as version {draft.base.number}.")
        return
    click.echo(f"{count_of(impact.carried, 'record')} to carry over, {impact.to_review:,} to send to review.")
    if publish:
        click.echo(f"{publish_draft(access, f'Imported {path.name}', draft.step)} is published.")
    else:
        click.echo("It is the draft now. Publish it on the Codebook page, or run this again with --publish.")


def write_coverage(project: str | None, number: int | None, folder: Path) -> None:
    access = project_named(project, may_create=False)
    release = access.project.releases.filter(number=number).first() if number else None
    if number and release is None:
        raise RefusedError(f"There is no release {number}.")
    coverage = Coverage(access, release)
    folder.mkdir(parents=True, exist_ok=True)
    for name in TABLE_NAMES:
        (folder / f"{name}.csv").write_bytes(coverage.table(name).as_csv().encode())
    click.echo(f"{len(TABLE_NAMES)} tables of {count_of(coverage.corpus.points, 'data point')} are in {folder}.")
