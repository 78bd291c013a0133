"""Keeping a connection's limits across runs and workers, with no query for each call.

Each run holds a share of the connection's places. The shares never add up to more than there are, and a run's part of
the calls a minute is its part of the places.
"""

import time
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet, Value
from django.db.models.functions import Greatest, Now

from benchmark.providers.calls import FatalError
from benchmark.providers.models import Connection, Share
from benchmark.providers.pacing import Pace
from jobs.attempts import Attempt

SECONDS_BETWEEN_RENEWALS = 0.5


class SharedPlaces:
    def __init__(self, attempt: Attempt, connection: Connection, pace: Pace) -> None:
        self._attempt, self._pace = attempt, pace
        self._connection = Connection.objects.filter(pk=connection.pk)
        self._holder = {"connection_id": connection.pk, "job_id": attempt.job.pk, "attempt": attempt.job.attempt}
        self._places, self._renewed_at = 0, 0.0

    def wait_for_earlier_attempt(self) -> None:
        """A run that was paused a moment ago still waits for answers, which must not be paid for twice."""
        while _live_shares().filter(job=self._attempt.job, places__gt=0).exists():
            self._attempt.check()
            time.sleep(0.1)

    def places(self, in_flight: int) -> int:
        if time.monotonic() - self._renewed_at >= SECONDS_BETWEEN_RENEWALS:
            self._renew(in_flight)
            self._renewed_at = time.monotonic()
        return self._places

    def give_back(self) -> None:
        rest = Greatest("resting_until", Value(self._pace.resting_until))
        self._connection.update(resting_until=rest)
        Share.objects.filter(**self._holder).delete()

    @transaction.atomic
    def _renew(self, in_flight: int) -> None:
        # The update also locks the row, so that two workers never take the same places.
        if not self._connection.update(resting_until=Greatest("resting_until", Value(self._pace.resting_until))):
            raise FatalError("Its connection has been deleted.")
        most, rate, resting_until = self._connection.values_list(
            "concurrency", "calls_per_minute", "resting_until"
        ).get()
        shares = _live_shares().filter(connection=self._holder["connection_id"]).exclude(**self._holder)
        others = list(shares.values_list("places", flat=True))
        self._places = max(0, min(max(1, most // (len(others) + 1)), most - sum(others)))
        held = {"places": max(self._places, in_flight), "renewed_at": Now()}
        if not Share.objects.filter(**self._holder).update(**held):
            Share.objects.filter(job=self._attempt.job).delete()
            Share.objects.create(**self._holder, **held)
        self._pace.resting_until = max(self._pace.resting_until, resting_until)
        self._pace.seconds_between_calls = 60 * most / (rate * max(self._places, 1)) if rate else 0


def _live_shares() -> QuerySet[Share]:
    return Share.objects.filter(renewed_at__gte=Now() - timedelta(seconds=settings.JOB_STALE_SECONDS))
