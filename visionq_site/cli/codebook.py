"""Commands for the codebook and its coverage."""

from pathlib import Path

import click

from visionq_site.cli.shared import FOLDER, project_option, start_django

commands = click.Group()


@commands.group()
def codebook() -> None:
    """Export or import a project's codebook."""


@codebook.command("export")
@click.option("--format", type=click.Choice(["workbench", "visionq"]), default="workbench", show_default=True)
@click.option("--version", "number", type=click.IntRange(1, 10**6), help="The current one, unless given.")
@project_option
def export_codebook(format: str, number: int | None, project: str | None) -> None:
    """Print the codebook as JSON: ours, or the VisionQ authors' taxonomy_codebook.json."""
    start_django(migrate=True)
    from visionq_site.commands.codebook import print_codebook

    print_codebook(project, number, format)


@codebook.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--publish", is_flag=True, help="Also make it the next version.")
@project_option
def import_codebook(file: Path, publish: bool, project: str | None) -> None:
    """Make a JSON or TOML file the project's draft, and list what it changes."""
    start_django(migrate=True)
    from visionq_site.commands.codebook import load_codebook

    load_codebook(project, file, publish=publish)


@commands.command()
@click.option("--out", type=FOLDER, required=True, help="Receives one CSV file for each analysis.")
@click.option("--release", "number", type=click.IntRange(1, 10**6), help="Count this release, and not the records.")
@project_option
def coverage(out: Path, number: int | None, project: str | None) -> None:
    """Write what each task type tests and leaves untested, with the VisionQ authors' two coverage tables."""
    start_django(migrate=True)
    from visionq_site.commands.codebook import write_coverage

    write_coverage(project, number, out)
