"""Spacing the calls of one run. Safe to use from several threads."""

import threading
import time

from benchmark.providers.calls import PassingError

MAX_REST_SECONDS = 300


class StoppedError(Exception):
    """The run ended while a call waited for its turn."""


class Pace:
    def __init__(self) -> None:
        self.seconds_between_calls = 0.0
        self.resting_until = 0.0
        """In seconds of the wall clock, because other machines share it."""
        self._last_call = 0.0
        self._turn = threading.Lock()
        self._stopping = threading.Event()

    def wait_for_turn(self) -> None:
        with self._turn:
            while (wait := max(self.resting_until, self._last_call + self.seconds_between_calls) - time.time()) > 0:
                self.sleep(min(wait, 1))
            self._last_call = time.time()

    def note(self, error: PassingError) -> None:
        """A server's request to wait holds for every call, and not only for the one that it refused."""
        if error.retry_after:
            self.resting_until = max(self.resting_until, time.time() + min(error.retry_after, MAX_REST_SECONDS))

    def sleep(self, seconds: float) -> None:
        if self._stopping.wait(seconds):
            raise StoppedError

    def stop(self) -> None:
        self._stopping.set()
