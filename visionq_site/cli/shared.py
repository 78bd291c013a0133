"""What the commands have in common."""

from pathlib import Path

import click

EXISTING = click.Path(exists=True, path_type=Path)
EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
project_option = click.option("--project", metavar="NAME", help="Needed only where there are several projects.")


def start_django(*, migrate: bool) -> None:
    from visionq_site.commands.startup import start_django

    start_django(migrate=migrate)
