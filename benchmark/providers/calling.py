"""A job's calls to one model: from the cache where possible, within the connection's limits and the run's budget."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeVar

import msgspec
from django.db import transaction

from accounts.errors import RefusedError
from benchmark.providers.budget import Budget
from benchmark.providers.calls import Answer, Api, Ask, Ending, FatalError, ModelSettings, request_key
from benchmark.providers.local import LocalModel
from benchmark.providers.models import CachedAnswer, Connection
from benchmark.providers.opening import hosted
from benchmark.providers.pacing import Pace
from benchmark.providers.runner import Runner
from benchmark.providers.sharing import SharedPlaces
from jobs.attempts import Attempt
from papers import files

Item = TypeVar("Item")
Keep = Callable[[list[tuple[Item, Answer]]], None]
LOOKUPS_AT_ONCE = 100


@dataclass
class Tally:
    """How far the run is, counting its earlier attempts."""

    total: int
    done: int = 0
    spent: float = 0
    budget: float | None = None
    """In US dollars."""


@contextmanager
def calling(attempt: Attempt, connection: Connection | None, model: ModelSettings) -> Iterator["Caller"]:
    """Work out inside it what is left to ask. Whatever must pause the run leaves it as a `RefusedError`."""
    pace = Pace()
    shared = SharedPlaces(attempt, connection, pace) if connection and model.api != Api.LOCAL else None
    try:
        if shared:
            shared.wait_for_earlier_attempt()
        yield Caller(attempt, connection, model, pace, shared)
    except FatalError as error:
        raise RefusedError(str(error)) from error
    finally:
        if shared:
            shared.give_back()


class Caller:
    def __init__(
        self,
        attempt: Attempt,
        connection: Connection | None,
        model: ModelSettings,
        pace: Pace,
        shared: SharedPlaces | None,
    ) -> None:
        self._attempt, self._connection, self._model = attempt, connection, model
        self._pace, self._shared = pace, shared
        self._tally = Tally(0)
        self._budget: Budget | None = None

    def ask_all(self, asks: Iterable[tuple[Item, Ask]], keep: Keep[Item], tally: Tally, *, fresh: bool = False) -> None:
        """Call it once. With `fresh`, cached answers are passed over.

        `keep` stores answers, inside a transaction. It must not go through `attempt.writing`: an answer is paid for,
        and worth keeping even if the job was cancelled meanwhile.
        """
        self._tally, proven = tally, tally.done > 0
        self._budget = None if tally.budget is None else Budget(tally.budget, tally.spent)
        uncached = self._uncached(iter(asks), keep, fresh=fresh)
        if first := next(uncached, None):
            self._attempt.progress(tally.done, tally.total, f"Starting {self._model.name}")
            is_local = self._model.api == Api.LOCAL
            with closing(_local(self._model) if is_local else hosted(self._connection, self._model)) as model:
                runner: Runner[tuple[Item, str]] = Runner(model, lambda new: self._store(new, keep), self, self._pace)
                runner.run(chain([first], uncached), proven=proven or tally.done > 0)

    def free_places(self, in_flight: int) -> int:
        tally = self._tally
        places = self._shared.places(in_flight) if self._shared else 1
        note = "" if places else "; waiting for other runs on its connection"
        note = note or (f", ${tally.spent:,.2f}" if tally.spent else "")
        self._attempt.progress(tally.done, tally.total, f"{tally.done:,} of {tally.total:,} replies{note}")
        return self._budget.affordable(places - in_flight, in_flight) if self._budget else places - in_flight

    def hold(self, in_flight: int) -> None:
        if self._shared:
            with suppress(FatalError):
                self._shared.places(in_flight)

    def _uncached(
        self, asks: Iterator[tuple[Item, Ask]], keep: Keep[Item], *, fresh: bool
    ) -> Iterator[tuple[tuple[Item, str], Ask]]:
        while batch := [(item, request_key(self._model, ask), ask) for item, ask in islice(asks, LOOKUPS_AT_ONCE)]:
            rows = CachedAnswer.objects.filter(pk__in=[] if fresh else [key for _, key, _ in batch])
            cached = dict(rows.values_list("key", "answer_json"))
            if hits := [(item, self._from_cache(cached[key])) for item, key, _ in batch if key in cached]:
                with transaction.atomic():
                    keep(hits)
                self._tally.done += len(hits)
                self._attempt.progress(self._tally.done, self._tally.total, "Reading cached replies")
            yield from (((item, key), ask) for item, key, ask in batch if key not in cached)

    def _from_cache(self, stored: str) -> Answer:
        answer = self._priced(msgspec.json.decode(stored, type=Answer))
        answer.cached = True
        return answer

    def _priced(self, answer: Answer) -> Answer:
        if answer.cost is None:
            answer.cost = self._model.cost_of(answer.input_tokens, answer.output_tokens)
        return answer

    def _store(self, answers: list[tuple[tuple[Item, str], Answer]], keep: Keep[Item]) -> None:
        # An empty or unfinished reply may be an accident, so it is never given out again.
        reusable = {
            key: CachedAnswer(key, msgspec.json.encode(answer).decode())
            for (_, key), answer in answers
            if answer.ending == Ending.COMPLETE and answer.text.strip()
        }
        with transaction.atomic():
            CachedAnswer.objects.bulk_create(reusable.values(), ignore_conflicts=True)
            keep([(item, self._priced(answer)) for (item, _), answer in answers])
        for _, answer in answers:
            self._tally.done += 1
            self._tally.spent += answer.cost or 0
            if self._budget:
                self._budget.note(answer)


def _local(model: ModelSettings) -> LocalModel:
    if not model.adapter:
        return LocalModel(model)
    with files.scratch_folder() as folder:
        files.unzip(model.adapter, folder)
        return LocalModel(model, folder)
