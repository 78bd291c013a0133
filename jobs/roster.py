"""Which workers are alive, and which queues have none."""

import socket
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count
from django.db.models.functions import Now

from accounts.errors import RefusedError
from jobs.models import Job, Queue, WorkerProcess

FORGET_AFTER = timedelta(days=1)
PURPOSES = {
    Queue.DEFAULT: "Reads papers, and builds releases and suites.",
    Queue.MODELS: "Calls judges and readers.",
    Queue.TRAINING: "Tunes judges and runs local models, best on a machine with a GPU. Nothing else needs it.",
}


@dataclass
class Staffing:
    queue: Queue
    workers: list[tuple[WorkerProcess, list[Job]]]
    """Each with the jobs that it is running."""
    waiting: int
    is_short: bool

    @property
    def purpose(self) -> str:
        return PURPOSES[self.queue]


def report_in(name: str, queue: str, slots: int) -> None:
    """By the database's clock, which all machines share."""
    if not WorkerProcess.objects.filter(name=name).update(seen_at=Now()):
        WorkerProcess.objects.filter(seen_at__lt=Now() - FORGET_AFTER).delete()
        WorkerProcess.objects.create(name=name, queue=queue, slots=slots, seen_at=Now())


def require_worker_here() -> None:
    if not WorkerProcess.objects.live().filter(name__startswith=f"{socket.gethostname()}:").exists():
        raise RefusedError("No worker on this machine has reported in lately.")


def staffing() -> list[Staffing]:
    live = list(WorkerProcess.objects.live().order_by("name"))
    running = list(Job.objects.filter(state=Job.State.RUNNING).select_related("project").order_by("pk"))
    waiting = dict(Job.objects.filter(state=Job.State.QUEUED).values_list("queue").annotate(Count("pk")))
    stranded = set(Job.objects.stranded().values_list("queue", flat=True).distinct())
    queues = []
    for queue in Queue:
        workers = [(each, [job for job in running if job.worker == each.name]) for each in live if each.queue == queue]
        is_short = queue in stranded if queue == Queue.TRAINING else not workers
        queues.append(Staffing(queue, workers, waiting.get(queue, 0), is_short))
    return queues
