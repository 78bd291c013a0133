"""The `visionq` command.

Each command imports what it needs when it runs, so that `--help` is quick and `extract` and `verify` need no database.
"""

from pathlib import Path
from typing import Any

import click

from accounts.errors import RefusedError

EXISTING = click.Path(exists=True, path_type=Path)
EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
EXPORT_FORMATS = ["folder", "imagefolder", "parquet", "visionq", "coco", "blind", "annotations"]
project_option = click.option("--project", metavar="NAME", help="Needed only where there are several projects.")


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RefusedError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            if error.filename is None:
                raise
            raise click.ClickException(f"{error.filename}: {error.strerror}.") from error


@click.group(cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="visionq-workbench")
@click.pass_context
def main(context: click.Context) -> None:
    """Build and run criterion-conditioned benchmarks of vision-language judges.

    With no command, starts everything. VISIONQ_DATA_DIR sets the data folder (~/.visionq) and VISIONQ_PORT the port
    (8000).
    """
    if context.invoked_subcommand is None:
        context.invoke(serve)


@main.command()
@click.option("--workers/--no-workers", default=True, help="Leave the workers out where they run elsewhere.")
def serve(workers: bool) -> None:
    """Start the web server and the workers."""
    _start_django(migrate=True)
    from visionq_site.commands.serve import serve

    serve(with_workers=workers)


@main.command()
@click.option("--queue", type=click.Choice(["default", "models"]), default="default", show_default=True)
def worker(queue: str) -> None:
    """Run one worker. The default queue reads papers and builds releases; the other calls models."""
    _start_django(migrate=False)
    from jobs.worker import Worker

    Worker(queue).start()


@main.command()
@click.argument("paths", nargs=-1, required=True, type=EXISTING)
@project_option
def ingest(paths: tuple[Path, ...], project: str | None) -> None:
    """Add files or folders of papers to a project, which is created if it is new."""
    _start_django(migrate=True)
    from visionq_site.commands.ingest import ingest

    ingest(list(paths), project)


@main.command()
@click.option("--export", type=FOLDER, help="An empty or new folder that receives the demo's release.")
def demo(export: Path | None) -> None:
    """Build the demo project, from synthetic papers to a judged release."""
    _start_django(migrate=True)
    from visionq_site.commands.demo import demo

    demo(export)


@main.command()
@click.argument("pdfs", nargs=-1, required=True, type=EXISTING)
@click.option("--out", type=FOLDER, required=True, help="Receives one <stem>.json for each PDF.")
def extract(pdfs: tuple[Path, ...], out: Path) -> None:
    """Write the figures, panels and claims of PDFs as JSON. Needs no database."""
    from visionq_site.commands.extract import extract

    extract(list(pdfs), out)


@main.command()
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
    _start_django(migrate=True)
    from visionq_site.commands.projects import project_named
    from visionq_site.commands.releases import release

    changes = {name: value for name, value in settings.items() if value is not None}
    release(project_named(project, may_create=False), changes, new_split=new_split, dry_run=dry_run, out=export)


@main.command()
@click.argument("number", type=click.IntRange(1), required=False)
@project_option
@click.option("--format", type=click.Choice(EXPORT_FORMATS), default="folder", show_default=True)
@click.option("--out", type=FOLDER, required=True, help="An empty or new folder.")
def export(number: int | None, project: str | None, format: str, out: Path) -> None:
    """Write a release, by default the latest, into a folder."""
    _start_django(migrate=True)
    from visionq_site.commands.projects import project_named
    from visionq_site.commands.releases import export

    export(project_named(project, may_create=False), number, format, out)


@main.command("import")
@click.argument("path", type=EXISTING)
@project_option
@click.option("--dry-run", is_flag=True, help="Only print the report.")
@click.option("--skip-faults", is_flag=True, help="Leave faulty lines out, and record that in the release.")
def import_(path: Path, project: str | None, dry_run: bool, skip_faults: bool) -> None:
    """Import a Workbench export or the public VisionQ release, from a folder or a zip."""
    _start_django(migrate=True)
    from visionq_site.commands.projects import project_named
    from visionq_site.commands.releases import import_release

    import_release(project_named(project, may_create=True), path, dry_run=dry_run, skip_faults=skip_faults)


@main.command()
@click.argument("folder", type=EXISTING_FOLDER)
@click.option("--pdfs", type=EXISTING, multiple=True, required=True, help="A folder of the papers, under any names.")
@click.option("--out", type=FOLDER, required=True, help="An empty or new folder.")
def rebuild(folder: Path, pdfs: tuple[Path, ...], out: Path) -> None:
    """Make the images of an annotations-only export from the PDFs. Needs no database."""
    from visionq_site.commands.rebuild import rebuild

    rebuild(folder, list(pdfs), out)


@main.command()
@click.argument("folder", type=EXISTING_FOLDER)
def verify(folder: Path) -> None:
    """Check an exported release against its manifest. Needs no database."""
    from benchmark.releases.folder import verify_folder

    click.echo(f"{folder} is intact: {len(verify_folder(folder).files):,} files match the manifest.")


@main.command(context_settings={"ignore_unknown_options": True, "help_option_names": []})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    """Run one of Django's commands, such as `changepassword NAME`."""
    _start_django(migrate=False)
    from django.core.management import execute_from_command_line

    execute_from_command_line(["visionq manage", *arguments])


def _start_django(*, migrate: bool) -> None:
    from visionq_site.commands.startup import start_django

    start_django(migrate=migrate)
