"""Starting, cancelling and retrying jobs. This side knows tasks by name only, so the web process imports none."""

import logging
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models.functions import Now
from kombu.exceptions import OperationalError

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.models import Role
from jobs.celery import WAKE, app
from jobs.models import Job, Queue

logger = logging.getLogger(__name__)


class Task(NamedTuple):
    """A kind of job. Its name is stored with each job, so it must not change."""

    name: str
    queue: Queue = Queue.DEFAULT
    urgent: bool = False
    """Short work that someone is waiting for goes ahead of a backlog."""


@transaction.atomic
def enqueue(access: Access, task: Task, title: str, *, after: Iterable[Job] = (), **arguments: Any) -> Job:
    """The job starts once every job in `after` has ended, in whatever way."""
    job = Job.objects.create(
        project=access.project,
        created_by=access.user,
        task=task.name,
        queue=task.queue,
        urgent=task.urgent,
        title=title,
        arguments=arguments,
    )
    job.after.add(*after)
    transaction.on_commit(partial(wake, job.queue))
    return job


def may_control(access: Access, job: Job) -> bool:
    return access.is_admin or (access.user is not None and job.created_by_id == access.user.pk)


def cancel(access: Access, job: Job) -> None:
    """Takes effect at once: from here on the job's worker can write nothing, and it stops at its next step."""
    _require_control(access, job)
    if not Job.objects.filter(pk=job.pk).unfinished().update(state=Job.State.CANCELLED, message="", finished_at=Now()):
        raise RefusedError(f"“{job}” had already ended.")
    for queue in set(Job.objects.ready().filter(after=job).values_list("queue", flat=True)):
        transaction.on_commit(partial(wake, queue))


def retry(access: Access, job: Job) -> None:
    _require_control(access, job)
    stopped = Job.objects.filter(pk=job.pk, state__in=Job.STOPPED)
    if not stopped.update(state=Job.State.QUEUED, message="", crashes=0, started_at=None, finished_at=None):
        raise RefusedError(f"“{job}” has not failed or been cancelled, so there is nothing to retry.")
    transaction.on_commit(partial(wake, job.queue))


def wake(queue: str) -> None:
    try:
        app.send_task(WAKE, queue=queue)
    except (OperationalError, OSError) as error:
        logger.warning("Could not wake a worker (%s). The job starts when the broker is back.", error)


def _require_control(access: Access, job: Job) -> None:
    if not may_control(access, job):
        access.require(Role.ADMIN)
