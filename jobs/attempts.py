"""One worker's attempt at one job. Any attempt may be killed at any moment, or outlive its claim."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.models import Role
from jobs.control import Task
from jobs.models import Job, JobQuerySet
from jobs.outages import DISK_FULL, is_database_away, is_disk_full

logger = logging.getLogger(__name__)
SECONDS_BETWEEN_REPORTS = 0.3

Handler = TypeVar("Handler", bound=Callable[..., None])
_handlers: dict[str, Callable[..., None]] = {}


class SupersededError(Exception):
    """The job was cancelled, or given to another worker."""


class Attempt:
    """What a task uses to report progress and to write its results exactly once."""

    def __init__(self, job: Job) -> None:
        self.job = job
        # The right to do the work was checked when it was queued.
        self.access = Access(job.created_by, job.project, Role.ADMIN)
        self._reported_at = 0.0
        self._progress: dict[str, Any] = {}

    def progress(self, done: int, total: int, message: str = "") -> None:
        """Cheap enough to call for every item. Stops the task if the job is no longer ours."""
        self._progress = {"done": done, "total": total, "message": message}
        self.check()

    def check(self) -> None:
        if time.monotonic() - self._reported_at >= SECONDS_BETWEEN_REPORTS:
            self._update()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that happens only while the job is still ours."""
        with transaction.atomic():
            self._update()
            yield

    def finish(self, outcome: str) -> None:
        """Call it inside `writing`, so that the results and the end of the job are stored together."""
        total = self._progress.get("total", F("total"))
        self._update(state=Job.State.DONE, done=total, message=outcome, finished_at=Now())

    def resume_after(self, jobs: Iterable[Job], message: str) -> None:
        """Ends this attempt and runs the task again once `jobs` have ended, without holding a worker meanwhile."""
        with self.writing():
            self.job.after.add(*jobs)
            self._update(state=Job.State.QUEUED, message=message)

    def fail(self, cause: str) -> None:
        self._row().update(state=Job.State.FAILED, message=cause.replace("\0", ""), finished_at=Now())

    def _update(self, **changes: Any) -> None:
        if not self._row().update(**{"heartbeat_at": Now(), **self._progress, **changes}):
            raise SupersededError
        self._reported_at = time.monotonic()

    def _row(self) -> JobQuerySet:
        return Job.objects.filter(pk=self.job.pk, state=Job.State.RUNNING, attempt=self.job.attempt)


def handles(task: Task) -> Callable[[Handler], Handler]:
    """Registers a function of a `tasks` module. It takes an `Attempt` and the job's arguments, and calls `finish`."""

    def register(handler: Handler) -> Handler:
        _handlers[task.name] = handler
        return handler

    return register


def claim_next(queue: str, worker: str) -> Attempt | None:
    """SQLite has no row locks, so a job is claimed by an update that only one worker can win."""
    while job := Job.objects.ready().filter(queue=queue).select_related("project", "created_by").first():
        unclaimed = Job.objects.filter(pk=job.pk, state=Job.State.QUEUED, attempt=job.attempt)
        job.attempt += 1
        if unclaimed.update(
            state=Job.State.RUNNING, attempt=job.attempt, worker=worker, started_at=Now(), heartbeat_at=Now()
        ):
            return Attempt(job)
    return None


def run(attempt: Attempt) -> None:
    """Raises only if the database is away. The job then falls silent, and the sweep queues it again."""
    job, started = attempt.job, time.monotonic()
    logger.info("Job %s (%s) started, attempt %s", job.pk, job.task, job.attempt)
    try:
        _handlers[job.task](attempt, **job.arguments)
    except SupersededError:
        logger.info("Job %s (%s) was cancelled or handed on", job.pk, job.task)
    except Exception as error:
        if is_database_away(error):
            raise
        attempt.fail(_cause_of(error, job))
    else:
        logger.info("Job %s (%s) ended after %.1f s", job.pk, job.task, time.monotonic() - started)


def _cause_of(error: Exception, job: Job) -> str:
    if is_disk_full(error):
        logger.error("Job %s (%s) failed: the disk is full", job.pk, job.task)
        return DISK_FULL
    if isinstance(error, RefusedError):
        logger.info("Job %s (%s) failed: %r", job.pk, job.task, str(error))
        return str(error)
    logger.error("Job %s (%s) failed", job.pk, job.task, exc_info=error)
    return f"Unexpected {type(error).__name__}: {error}. The worker's log has the details."
