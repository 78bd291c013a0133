"""Seeing jobs through from the command line, whether or not a server is running."""

import time
from collections.abc import Iterable

from accounts.errors import RefusedError
from jobs.models import Job, JobQuerySet
from visionq_site.commands.progress import progress_bar
from visionq_site.supervisor import Supervisor


def from_now_on(jobs: JobQuerySet) -> JobQuerySet:
    return jobs.exclude(pk__in=list(jobs.exclude(state__in=Job.UNFINISHED).values_list("pk", flat=True)))


def finish(job: Job) -> None:
    if job.state != Job.State.DONE and work_through(Job.objects.filter(pk=job.pk), [job.queue]):
        raise RefusedError(f"“{job}” did not finish; the cause is above.")


def work_through(jobs: JobQuerySet, queues: Iterable[str]) -> list[Job]:
    """Runs workers until `jobs`, which may grow, have ended. Prints each outcome; returns those that stopped."""
    reported: set[int] = set()
    stopped = []
    with Supervisor(queues if jobs.unfinished().exists() else []) as workers, progress_bar() as bar:
        task = bar.add_task("Starting", total=None)
        while True:
            states = dict(jobs.values_list("pk", "state"))
            ended = {pk for pk, state in states.items() if state not in Job.UNFINISHED}
            for job in Job.objects.filter(pk__in=ended - reported).order_by("finished_at"):
                cause = f"{job.get_state_display()}. " if job.is_stopped else ""
                bar.print(f"{job}: {cause}{job.message}")
                stopped += [job] if job.is_stopped else []
            reported |= ended
            if len(ended) == len(states):
                return stopped
            running = jobs.filter(state=Job.State.RUNNING).first()
            bar.update(task, completed=len(ended), total=len(states), description=str(running or "Waiting"))
            workers.revive()
            time.sleep(0.2)
