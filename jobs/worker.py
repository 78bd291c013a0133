"""A Celery worker for one queue."""

import logging
import os
import socket
import threading
import time
import uuid
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery import signals
from celery.exceptions import SecurityWarning
from django.conf import settings
from django.db import DatabaseError, InterfaceError, close_old_connections, connection
from django.db.models.functions import Now
from django.utils.module_loading import autodiscover_modules

from jobs import isolation
from jobs.attempts import claim_next, run
from jobs.celery import WAKE, app
from jobs.control import wake
from jobs.models import Job, Queue
from jobs.roster import report_in
from jobs.sweep import hand_back, sweep

logger = logging.getLogger(__name__)
# Model runs mostly wait for replies; a training fills the GPU.
SLOTS = {Queue.MODELS: 8, Queue.TRAINING: 1}


class Worker:
    """Jobs run in threads. What could hang or crash the interpreter goes to a child process (see `isolation`)."""

    def __init__(self, queue: str) -> None:
        self.queue = queue
        self.slots = SLOTS.get(Queue(queue), settings.CORES)
        self.name = f"{socket.gethostname()}:{os.getpid()}:{uuid.uuid4().hex[:6]}"
        self._running: set[int] = set()
        self._stopping = threading.Event()
        self._next_report = 0.0
        self._trouble = ""

    def start(self) -> None:
        autodiscover_modules("tasks")
        # Celery's advice against running as root names an option that this command does not have.
        warnings.simplefilter("ignore", SecurityWarning)

        @app.task(name=WAKE)
        def on_message() -> None:
            self.drain()

        signals.worker_shutting_down.connect(self._stop, weak=False)
        keeper = threading.Thread(target=self._keep_watch, daemon=True)
        keeper.start()
        logger.info("Worker %s takes the %s queue, %s at a time", self.name, self.queue, self.slots)
        app.Worker(
            queues=[self.queue],
            pool_cls="threads",
            concurrency=self.slots,
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        ).start()
        self._stopping.set()
        keeper.join()
        isolation.stop()

    def drain(self) -> None:
        """Runs jobs until none is ready, so a lost or repeated message changes nothing."""
        with self._using_database():
            while not self._stopping.is_set() and (attempt := claim_next(self.queue, self.name)):
                self._running.add(attempt.job.pk)
                try:
                    run(attempt)
                finally:
                    self._running.discard(attempt.job.pk)

    def _stop(self, **signal: Any) -> None:
        self._stopping.set()

    def _keep_watch(self) -> None:
        while not self._stopping.is_set():
            try:
                with self._using_database():
                    self._beat()
            except Exception:
                logger.exception("The heartbeat failed; it will be tried again")
            self._stopping.wait(min(1, settings.JOB_STALE_SECONDS / 4))
        with self._using_database():
            hand_back(self.name)

    def _beat(self) -> None:
        if running := list(self._running):
            Job.objects.filter(pk__in=running, worker=self.name).update(heartbeat_at=Now())
        if time.monotonic() >= self._next_report:
            report_in(self.name, self.queue, self.slots)
            self._next_report = time.monotonic() + settings.JOB_STALE_SECONDS / 3
        sweep()
        for _ in Job.objects.ready().filter(queue=self.queue).values("pk")[: max(0, self.slots - len(running))]:
            wake(self.queue)

    @contextmanager
    def _using_database(self) -> Iterator[None]:
        """Outlasts an outage, which is logged once and not every second."""
        try:
            close_old_connections()
            yield
        except (DatabaseError, InterfaceError) as error:
            connection.close()
            if (trouble := str(error).partition("\n")[0]) != self._trouble:
                logger.warning("The database failed (%s). Work resumes when it is back.", trouble)
            self._trouble = trouble
        else:
            self._trouble = ""
