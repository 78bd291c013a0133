"""Commands that make, move and check releases."""

from pathlib import Path

import click

from visionq_site.cli.shared import EXISTING, EXISTING_FOLDER, FOLDER, project_option, start_django

EXPORT_FORMATS = ["folder", "imagefolder", "parquet", "visionq", "coco", "blind", "annotations"]
commands = click.Group()


@commands.command()
@project_option
@click.option("--test", type=click.IntRange(0, 100), help="The percentage of questions for testing (20).")
@click.option("--validation", type=click.IntRange(0, 100), help="The percentage for validation (10).")
@click.option("--leaf-cap", type=click.IntRange(1), help="The most training questions of one leaf (300).")
@click.option("--seed", type=click.IntRange(0, 2**31))
@click.option("--layout", type=click.Choice(["default", "bench", "judge"]))
@click.option("--new-split", is_flag=True, help="Let papers change sides.")
@click.option("--dry-run", is_flag=True, help="Only say what it would hold, and what would be left out.")
@click.option("--export", type=FOLDER, help="An empty or new folder that receives the release.")
def release(project: str | None, new_split: bool, dry_run: bool, export: Path | None, **settings: object) -> None:
    """Freeze the validated data points into a release. Settings that are not given are those of the last one."""
    start_django(migrate=True)
    from visionq_site.commands.projects import project_named
    from visionq_site.commands.releases import release

    changes = {name: value for name, value in settings.items() if value is not None}
    release(project_named(project, may_create=False), changes, new_split=new_split, dry_run=dry_run, out=export)


@commands.command()
@click.argument("number", type=click.IntRange(1), required=False)
@project_option
@click.option("--format", type=click.Choice(EXPORT_FORMATS), default="folder", show_default=True)
@click.option("--out", type=FOLDER, required=True, help="An empty or new folder.")
def export(number: int | None, project: str | None, format: str, out: Path) -> None:
    """Write a release, by default the latest, into a folder."""
    start_django(migrate=True)
    from visionq_site.commands.projects import project_named
    from visionq_site.commands.releases import export

    export(project_named(project, may_create=False), number, format, out)


@commands.command("import")
@click.argument("path", type=EXISTING)
@project_option
@click.option("--dry-run", is_flag=True, help="Only print the report.")
@click.option("--skip-faults", is_flag=True, help="Leave faulty lines out, and record that in the release.")
def import_(path: Path, project: str | None, dry_run: bool, skip_faults: bool) -> None:
    """Import a Workbench export or the public VisionQ release, from a folder or a zip."""
    start_django(migrate=True)
    from visionq_site.commands.projects import project_named
    from visionq_site.commands.releases import import_release

    import_release(project_named(project, may_create=True), path, dry_run=dry_run, skip_faults=skip_faults)


@commands.command()
@click.argument("folder", type=EXISTING_FOLDER)
@click.option("--pdfs", type=EXISTING, multiple=True, required=True, help="A folder of the papers, under any names.")
@click.option("--out", type=FOLDER, required=True, help="An empty or new folder.")
def rebuild(folder: Path, pdfs: tuple[Path, ...], out: Path) -> None:
    """Make the images of an annotations-only export from the PDFs. Needs no database."""
    from visionq_site.commands.rebuild import rebuild

    rebuild(folder, list(pdfs), out)


@commands.command()
@click.argument("folder", type=EXISTING_FOLDER)
def verify(folder: Path) -> None:
    """Check an exported release against its manifest. Needs no database."""
    from benchmark.releases.folder import verify_folder

    click.echo(f"{folder} is intact: {len(verify_folder(folder).files):,} files match the manifest.")
