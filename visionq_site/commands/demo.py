from pathlib import Path

import click

from accounts.access import system_access
from accounts.errors import RefusedError
from benchmark.releases.models import Export
from jobs.models import Queue
from visionq_site.commands.folders import require_empty
from visionq_site.commands.releases import export
from visionq_site.commands.waiting import from_now_on, work_through
from visionq_site.demo.start import start_demo


def demo(out: Path | None) -> None:
    if out:
        require_empty(out)
    project = start_demo(None)
    if work_through(from_now_on(project.jobs.filter(created_by=None)), [Queue.DEFAULT, Queue.MODELS]):
        raise RefusedError("The demo could not be built; the cause is above.")
    click.echo("The demo is ready. Run `visionq` to explore it.")
    if out:
        export(system_access(project), 1, Export.Format.FOLDER, out)
