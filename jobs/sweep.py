"""Taking jobs back from workers that have stopped."""

from datetime import timedelta

from django.conf import settings
from django.db.models import F
from django.db.models.functions import Now

from jobs.models import Job, WorkerProcess

MAX_CRASHES = 3


def sweep() -> None:
    """Requeues jobs whose heartbeat has stopped. One that keeps killing its worker fails instead."""
    silent_since = Now() - timedelta(seconds=settings.JOB_STALE_SECONDS)
    stale = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=silent_since)
    if not stale.exists():  # A read, so that an idle installation takes no write lock.
        return
    stale.filter(crashes__gte=MAX_CRASHES - 1).update(
        state=Job.State.FAILED,
        message=f"Its worker died {MAX_CRASHES} times while running it, perhaps for lack of memory.",
        finished_at=Now(),
    )
    stale.update(state=Job.State.QUEUED, crashes=F("crashes") + 1, message="Its worker stopped; it will resume.")


def hand_back(worker: str) -> None:
    """A worker that is asked to stop returns its jobs, so that they resume without waiting to go stale."""
    Job.objects.filter(state=Job.State.RUNNING, worker=worker).update(state=Job.State.QUEUED, message="")
    WorkerProcess.objects.filter(name=worker).delete()
