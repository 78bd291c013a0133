"""Prediction files in and out of a project."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import IO

import msgspec
from django.core.files.storage import default_storage
from django.db import transaction

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.models import Role
from annotation.blind.layouts import Layout
from annotation.blind.question import LETTERS
from benchmark.judging.catalogue import Catalogue, catalogue_of
from benchmark.judging.models import NAME_LENGTH, Reply, Run
from benchmark.judging.predictions import Prediction, read_predictions
from benchmark.judging.protocols import Prompt, Protocol
from benchmark.judging.recipes import Recipe
from benchmark.judging.replies import set_letter
from benchmark.judging.results import finish
from benchmark.judging.runs import queue
from benchmark.providers.hub import versions
from benchmark.releases.models import Release
from jobs.attempts import Attempt
from jobs.control import Task
from papers import files

IMPORT = Task("judging.import")
UNKNOWN_PROMPT = Prompt("", "", "", "")
# A file does not say how its questions were asked, so it is ranked only with files of its kind.
BENCH_FILE = Protocol("Imported predictions", Layout.BENCH, False, UNKNOWN_PROMPT)
JUDGE_FILE = Protocol("Imported predictions, the authors' judge protocol", Layout.JUDGE, False, UNKNOWN_PROMPT)
AROUND_THE_MODELS_NAME = re.compile(r"^test_questions_(or_)?|(_p\d+|[_-]predictions)$")


@transaction.atomic
def request_import(access: Access, release: Release, name: str, file: IO[bytes]) -> Run:
    access.require(Role.ADMIN)
    stored = files.store(file, ".jsonl")
    same = release.runs.filter(recipe__file_sha256=files.sha256_of(stored), is_withdrawn=False, result__isnull=False)
    if earlier := same.first():
        raise RefusedError(f"{name} has been imported already, as “{earlier}”.")
    judge = AROUND_THE_MODELS_NAME.sub("", PurePath(name).stem) or name
    run = Run(release=release, kind=Run.Kind.IMPORTED, name=judge[:NAME_LENGTH])
    return queue(access, run, Recipe(versions(), file_sha256=files.sha256_of(stored)), IMPORT, file=stored, name=name)


def import_predictions(attempt: Attempt, run: Run, stored: str, name: str) -> None:
    catalogue = catalogue_of(run.release)
    with default_storage.open(stored) as file:
        predictions = read_predictions(file, name)
    position_of = {key: position for position, key in enumerate(catalogue.keys)}
    known = [each for each in predictions.scored if each.id in position_of]
    if not known:
        raise RefusedError(f"None of the ids in {name}, such as {predictions.scored[0].id}, is in this release.")
    replies = [_reply(run, catalogue, position_of[each.id], each, name) for each in known]
    left_out = predictions.left_out | {"not in this release": len(predictions.scored) - len(known)}
    remark = ", ".join(f"{count:,} {reason}" for reason, count in left_out.items() if count)
    run.recipe["protocol"] = msgspec.to_builtins(BENCH_FILE if known[0].row.pred_text is None else JUDGE_FILE)
    with attempt.writing():
        Reply.objects.bulk_create(replies, batch_size=500)
        finish(attempt, run, remark and f". Rows left out: {remark}")


def prediction_lines(run: Run) -> Iterator[bytes]:
    """Every reply, in the form of the authors' bench and control files."""
    catalogue = catalogue_of(run.release)
    papers, axes, leaves = catalogue.papers, catalogue.by["axis"], catalogue.by["leaf"]
    statuses = {Reply.Status.ANSWERED.value: "ok", Reply.Status.UNPARSED.value: "unparseable"}
    for reply in run.replies.order_by("-condition", "shift", "question").iterator():
        at = catalogue.position_of[reply.question_id]
        row = {
            "id": catalogue.keys[at],
            "paper_id": papers.names[papers.codes[at]],
            "axis": axes.names[axes.codes[at]],
            "leaf": leaves.names[leaves.codes[at]],
            "n_choices": int(catalogue.choices[at]),
            "condition": reply.condition,
            "order_shift": reply.shift,
            "gold_letter": LETTERS[(catalogue.winners[at] + reply.shift) % catalogue.choices[at]],
            "pred_letter": reply.letter or None,
            "correct": reply.correct,
            "status": statuses.get(reply.status, reply.status),
            "raw_response": reply.text or None,
            "reasoning_text": reply.reasoning or None,
            **{name: getattr(reply, name) for name in ("input_tokens", "output_tokens", "latency_ms", "cost")},
        }
        yield msgspec.json.encode(row) + b"\n"


def _reply(run: Run, catalogue: Catalogue, position: int, prediction: Prediction, name: str) -> Reply:
    choices, gold, row = catalogue.choices[position], LETTERS[catalogue.winners[position]], prediction.row
    if (prediction.choices, prediction.gold) != (choices, gold):
        raise RefusedError(
            f"{name}, line {prediction.line}: its answer is {prediction.gold} of {prediction.choices} choices, but "
            f"here {prediction.id} has {gold} of {choices}. The file is of another release, or another option order."
        )
    reply = Reply(
        run=run,
        question_id=int(catalogue.ids[position]),
        status=prediction.failure if prediction.failure in Reply.Status.values else Reply.Status.ERROR,
        correct=False,
        text=prediction.text,
        input_tokens=row.input_tokens,
        output_tokens=row.output_tokens,
        latency_ms=None if row.latency_ms is None else int(row.latency_ms),
        cost=row.cost,
        cached=True,  # It was paid for elsewhere.
    )
    if not prediction.failure:
        set_letter(reply, catalogue, prediction.letter)
    return reply
