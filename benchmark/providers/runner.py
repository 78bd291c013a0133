"""Making many calls at once, with retries, without turning an outage into wrong answers. Does not use Django."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Generic, TypeVar

import tenacity

from benchmark.providers.calls import Answer, Ending, FatalError, PassingError

Item = TypeVar("Item")
TRIES = 4
MAX_WAIT_SECONDS = 300
MAX_ERRORS_IN_A_ROW = 8
_backoff = tenacity.wait_random_exponential(multiplier=1, max=30)


class Runner(Generic[Item]):
    """`keep` stores answers as they arrive. `check` is called several times a second, and raises to stop the run."""

    def __init__(
        self,
        call: Callable[[Item], Answer],
        keep: Callable[[list[tuple[Item, Answer]]], None],
        check: Callable[[], None],
    ) -> None:
        self._call, self._keep, self._check = call, keep, check
        self._stopping = threading.Event()
        self._in_flight: dict[Future[Answer], Item] = {}
        # Errors are kept only once a later answer shows that the endpoint works, or the run ends.
        self._errors: list[tuple[Item, Answer]] = []

    def run(self, items: Iterable[Item], concurrency: int, *, proven: bool) -> None:
        """`proven` says that the endpoint has answered in an earlier attempt at this run."""
        waiting = iter(items)
        with ThreadPoolExecutor(concurrency) as pool:
            try:
                while True:
                    for item in islice(waiting, concurrency - len(self._in_flight)):
                        self._in_flight[pool.submit(self._call_with_retries, item)] = item
                    if not self._in_flight:
                        break
                    if self._collect():
                        proven = True
                        self._keep_errors()
                    if len(self._errors) >= MAX_ERRORS_IN_A_ROW:
                        raise self._outage()
                    self._check()
            finally:
                self._salvage()
        if self._errors and not proven:
            raise self._outage()
        self._keep_errors()

    def _call_with_retries(self, item: Item) -> Answer:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(PassingError),
            stop=tenacity.stop_after_attempt(TRIES),
            wait=_pause,
            sleep=self._sleep,
            reraise=True,
        )
        try:
            return retrying(self._call, item)
        except PassingError as error:
            return Answer(str(error), Ending.ERROR)

    def _sleep(self, seconds: float) -> None:
        if self._stopping.wait(seconds):
            raise PassingError("The run was stopped.")

    def _collect(self) -> bool:
        """Waits briefly for calls to end, and keeps their answers. Returns whether there were any."""
        ended = wait(self._in_flight, timeout=0.3, return_when=FIRST_COMPLETED).done
        results = [(self._in_flight.pop(future), future.result()) for future in ended if not future.exception()]
        self._errors += [result for result in results if result[1].ending == Ending.ERROR]
        if answers := [result for result in results if result[1].ending != Ending.ERROR]:
            self._keep(answers)
        for future in ended & self._in_flight.keys():
            del self._in_flight[future]
            if not self._stopping.is_set():
                future.result()
        return bool(answers)

    def _salvage(self) -> None:
        """Calls in flight are paid for, so their answers are kept however the run ends."""
        self._stopping.set()
        while self._in_flight:
            self._collect()

    def _keep_errors(self) -> None:
        if self._errors:
            self._keep(self._errors)
            self._errors = []

    def _outage(self) -> FatalError:
        return FatalError(f"The last {len(self._errors)} calls all failed. {self._errors[-1][1].text}")


def _pause(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.retry_after if isinstance(error, PassingError) else 0
    return min(asked, MAX_WAIT_SECONDS) + _backoff(state)
