from pathlib import Path

import click

from accounts.errors import RefusedError
from benchmark.releases.export import export_folder
from jobs.models import Queue
from visionq_site.commands.waiting import from_now_on, work_through
from visionq_site.demo.start import start_demo


def demo(export: Path | None) -> None:
    if export:
        export.mkdir(parents=True, exist_ok=True)
        if any(export.iterdir()):
            raise RefusedError(f"{export} is not empty. Choose a new or empty folder.")
    project = start_demo(None)
    if work_through(from_now_on(project.jobs.filter(created_by=None)), Queue.values):
        raise RefusedError("The demo could not be built; the cause is above.")
    release = project.releases.earliest("number")
    click.echo(f"The demo is ready, with {release.summary['questions']} questions. Run `visionq` to explore it.")
    if export:
        export_folder(release, export)
        click.echo(f"Its release is in {export}.")
