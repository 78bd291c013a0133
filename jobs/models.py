from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef
from django.db.models.functions import Now
from django.utils import timezone

from accounts.models import Project, User

WORKER_START = timedelta(seconds=15)


class Queue(models.TextChoices):
    """Each has workers of its own, so that a long judge run never holds up an ingest."""

    DEFAULT = "default"
    MODELS = "models"
    TRAINING = "training"


class WorkerQuerySet(models.QuerySet["WorkerProcess"]):
    def live(self) -> "WorkerQuerySet":
        return self.filter(seen_at__gte=Now() - timedelta(seconds=settings.JOB_STALE_SECONDS))


class WorkerProcess(models.Model):
    """A worker's sign of life, for people to look at. Jobs do not depend on it."""

    name = models.CharField(max_length=300, primary_key=True)
    queue = models.CharField(max_length=20, choices=Queue)
    slots = models.PositiveSmallIntegerField()
    started_at = models.DateTimeField(auto_now_add=True)
    seen_at = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        host, process, _ = self.name.rsplit(":", 2)
        return f"{host}, process {process}"


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> "JobQuerySet":
        return self.filter(state__in=Job.UNFINISHED)

    def ready(self) -> "JobQuerySet":
        earlier = Job.after.through.objects.filter(from_job=OuterRef("pk"), to_job__state__in=Job.UNFINISHED)
        return self.filter(~Exists(earlier), state=Job.State.QUEUED).order_by("-urgent", "pk")

    def stranded(self) -> "JobQuerySet":
        """Those that no worker is there to take. A new job is given time for one to start."""
        waiting = self.filter(state=Job.State.QUEUED, created_at__lt=Now() - WORKER_START)
        return waiting.exclude(queue__in=WorkerProcess.objects.live().values("queue"))


class Job(models.Model):
    """The truth about a piece of background work. A Celery message only wakes a worker to look here."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (State.QUEUED, State.RUNNING)
    STOPPED = (State.FAILED, State.CANCELLED)

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    task = models.CharField(max_length=60)
    queue = models.CharField(max_length=20, choices=Queue)
    urgent = models.BooleanField(default=False)
    arguments = models.JSONField(default=dict)
    title = models.TextField()
    after = models.ManyToManyField("self", symmetrical=False, related_name="+")

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    message = models.TextField(blank=True, help_text="The current step, the outcome, or the cause of failure.")
    attempt = models.PositiveIntegerField(default=0, help_text="Only the worker that holds this number may write.")
    crashes = models.PositiveSmallIntegerField(default=0)
    worker = models.CharField(max_length=300, blank=True)

    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["state", "queue"])]

    def __str__(self) -> str:
        return self.title

    @property
    def is_unfinished(self) -> bool:
        return self.state in self.UNFINISHED

    @property
    def is_stopped(self) -> bool:
        return self.state in self.STOPPED

    @property
    def is_stranded(self) -> bool:
        return self.state == self.State.QUEUED and Job.objects.filter(pk=self.pk).stranded().exists()

    @property
    def percent(self) -> int:
        return 100 * self.done // self.total if self.total else 0

    @property
    def duration(self) -> timedelta | None:
        return (self.finished_at or timezone.now()) - self.started_at if self.started_at else None
