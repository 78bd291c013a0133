"""Commands that read papers."""

from pathlib import Path

import click

from visionq_site.cli.shared import EXISTING, FOLDER, project_option, start_django

commands = click.Group()


@commands.command()
@click.argument("paths", nargs=-1, required=True, type=EXISTING)
@project_option
def ingest(paths: tuple[Path, ...], project: str | None) -> None:
    """Add files or folders of papers to a project, which is created if it is new."""
    start_django(migrate=True)
    from visionq_site.commands.ingest import ingest

    ingest(list(paths), project)


@commands.command()
@click.argument("pdfs", nargs=-1, required=True, type=EXISTING)
@click.option("--out", type=FOLDER, required=True, help="Receives one <stem>.json for each PDF.")
def extract(pdfs: tuple[Path, ...], out: Path) -> None:
    """Write the figures, panels and claims of PDFs as JSON. Needs no database."""
    from visionq_site.commands.extract import extract

    extract(list(pdfs), out)
