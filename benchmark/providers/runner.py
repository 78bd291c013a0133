"""Making many calls at once, with retries, without turning an outage into wrong answers. Does not use Django."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Generic, Protocol, TypeVar

import tenacity

from benchmark.providers.calls import PROBE, Answer, Ask, Ending, FatalError, Model, PassingError
from benchmark.providers.pacing import Pace

Item = TypeVar("Item")
TRIES = 4
ASKS_UNTIL_READABLE = 3
MAX_ERRORS_IN_A_ROW = 8
MAX_CONCURRENCY = 128
_backoff = tenacity.wait_random_exponential(multiplier=1, max=30)


class Limits(Protocol):
    def free_places(self, in_flight: int) -> int:
        """How many calls may start now. Called several times a second; raises to stop the run."""

    def hold(self, in_flight: int) -> None:
        """Called instead while a stopped run waits for its last answers."""


class Runner(Generic[Item]):
    """`keep` stores answers as they arrive. A call's place is free only once it has, so a crash loses no more."""

    def __init__(
        self, model: Model, keep: Callable[[list[tuple[Item, Answer]]], None], limits: Limits, pace: Pace
    ) -> None:
        self._model, self._keep, self._limits, self._pace = model, keep, limits, pace
        self._in_flight: dict[Future[Answer], Item | None] = {}
        self._ended: SimpleQueue[Future[Answer]] = SimpleQueue()
        self._failure: BaseException | None = None
        # Errors are kept only once a later answer shows that the endpoint works.
        self._errors: list[tuple[Item, Answer]] = []
        self._proven = self._probing = False

    def run(self, asks: Iterable[tuple[Item, Ask]], *, proven: bool) -> None:
        """`proven` says that the endpoint has answered in an earlier attempt at this run."""
        self._proven, waiting = proven, iter(asks)
        with ThreadPoolExecutor(MAX_CONCURRENCY) as pool:
            try:
                upcoming = list(islice(waiting, 1))
                while upcoming or self._in_flight or self._errors:
                    for _ in range(self._limits.free_places(len(self._in_flight))):
                        if upcoming and len(self._errors) < MAX_ERRORS_IN_A_ROW:
                            self._start(pool, *upcoming.pop())
                            upcoming += islice(waiting, 1)
                        elif self._errors and not self._in_flight:
                            self._probe(pool)
                    self._collect()
                    if self._failure:
                        raise self._failure
            finally:
                self._salvage()

    def _start(self, pool: ThreadPoolExecutor, item: Item | None, ask: Ask) -> None:
        future = pool.submit(self._ask_until_readable, ask)
        self._in_flight[future] = item
        future.add_done_callback(self._ended.put)

    def _probe(self, pool: ThreadPoolExecutor) -> None:
        """Tells an endpoint that is down from questions that it will never take, which must not block the run."""
        if not self._proven or self._probing:
            last = self._errors[-1][1].text
            raise FatalError(f"The last {len(self._errors)} calls all failed. {last}" if self._errors[1:] else last)
        self._probing = True
        self._start(pool, None, PROBE)

    def _ask_until_readable(self, ask: Ask) -> Answer:
        answer = self._ask_with_retries(ask)
        for _ in range(ASKS_UNTIL_READABLE - 1):
            if answer.ending == Ending.ERROR or ask.is_readable is None or ask.is_readable(answer.text):
                break
            earlier, answer = answer, self._ask_with_retries(ask)
            for paid in ("input_tokens", "output_tokens", "cost"):
                if getattr(earlier, paid) is not None:
                    setattr(answer, paid, getattr(earlier, paid) + (getattr(answer, paid) or 0))
        return answer

    def _ask_with_retries(self, ask: Ask) -> Answer:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(PassingError),
            stop=tenacity.stop_after_attempt(TRIES),
            wait=_backoff,
            sleep=self._pace.sleep,
            reraise=True,
        )
        try:
            return retrying(self._ask_once, ask)
        except PassingError as error:
            return Answer(str(error), Ending.ERROR)

    def _ask_once(self, ask: Ask) -> Answer:
        self._pace.wait_for_turn()
        started = time.monotonic()
        try:
            answer = self._model.ask(ask)
        except PassingError as error:
            self._pace.note(error)
            raise
        answer.latency_ms = round(1000 * (time.monotonic() - started))
        return answer

    def _collect(self) -> None:
        """Waits briefly for calls to end, and keeps their answers."""
        ended = []
        with suppress(Empty):
            ended.append(self._ended.get(timeout=0.2))
            while True:
                ended.append(self._ended.get_nowait())
        answers: list[tuple[Item, Answer]] = []
        works = False
        for future in ended:
            item = self._in_flight.pop(future)
            if failure := future.exception():
                self._failure = self._failure or failure
                continue
            is_error = future.result().ending == Ending.ERROR
            works |= not is_error
            if item is not None:
                (self._errors if is_error else answers).append((item, future.result()))
        if works:
            answers, self._errors, self._proven, self._probing = answers + self._errors, [], True, False
            self._keep(answers)

    def _salvage(self) -> None:
        """Calls in flight are paid for, so their answers are kept however the run ends."""
        self._pace.stop()
        while self._in_flight:
            self._errors = []
            self._limits.hold(len(self._in_flight))
            self._collect()
