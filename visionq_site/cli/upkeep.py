"""Commands that look after an installation's data. None of them upgrades the database before it reads it."""

from pathlib import Path

import click

from visionq_site.cli.shared import start_django

BACKUP = click.Path(exists=True, dir_okay=False, path_type=Path)
commands = click.Group()


@commands.command()
@click.argument("out", type=click.Path(path_type=Path), default=".")
@click.option("--files/--no-files", default=True, help="Leave the files out where they are kept safe in another way.")
def backup(out: Path, files: bool) -> None:
    """Write all records and files into one zip, even while running. OUT is a new file, or a folder."""
    start_django(migrate=False)
    from visionq_site.commands.upkeep import backup

    backup(out, with_files=files)


@commands.command()
@click.argument("backup", type=BACKUP)
@click.option("--replace", is_flag=True, help="Replace the records that are here. A copy of them is kept.")
def restore(backup: Path, replace: bool) -> None:
    """Load a backup into this installation, whichever database it came from."""
    start_django(migrate=False)
    from visionq_site.commands.upkeep import restore

    restore(backup, replace=replace)


@commands.command()
@click.option("--mend-from", type=BACKUP, metavar="BACKUP", help="Take missing and damaged files from a backup.")
def check(mend_from: Path | None) -> None:
    """Check that every stored file is there and matches its hash."""
    start_django(migrate=False)
    from visionq_site.commands.upkeep import check

    check(mend_from)


@commands.command()
@click.option("--delete", is_flag=True, help="Without it, they are only counted.")
def clean(delete: bool) -> None:
    """Find the stored files that no record uses."""
    start_django(migrate=False)
    from visionq_site.commands.upkeep import clean

    clean(delete=delete)
