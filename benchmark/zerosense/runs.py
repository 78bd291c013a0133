"""Starting a reader on a suite, and scoring it again. A worker does the rest (see `reading`)."""

import math
from pathlib import PurePath

import msgspec
from django.db import transaction

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.models import Role
from benchmark.providers.models import Connection
from benchmark.providers.opening import task_for
from benchmark.zerosense.models import MAX_NAME_LENGTH, ReaderRun, Suite
from benchmark.zerosense.readers import Engine, EngineReader, ModelReader, Reader, UploadedReader
from benchmark.zerosense.scoring.result import REPORTED, Scoring
from benchmark.zerosense.scoring.transcriptions import admit_transcriptions
from benchmark.zerosense.suites import Upload, checked_name, require_frozen
from jobs.control import Task, cancel, enqueue, retry
from jobs.models import Job, Queue
from papers import files
from papers.intake.kinds import clean_name

READ = Task("zerosense.read", Queue.MODELS)
SCORE = READ._replace(queue=Queue.DEFAULT, urgent=True)
"""The same task, when it has no page to read."""


def start_engine_run(access: Access, suite: Suite, engine: Engine) -> ReaderRun:
    return _queue(access, ReaderRun(suite=suite, name=engine.label), EngineReader(engine), READ)


def start_model_run(
    access: Access, suite: Suite, connection: Connection, reader: ModelReader, name: str = ""
) -> ReaderRun:
    access.require(Role.ADMIN)
    if not Connection.objects.open_to(access).filter(pk=connection.pk).exists():
        raise RefusedError("That connection is not open to this project. A site admin can open it.")
    if not reader.prompt.strip():
        raise RefusedError("Give a prompt that asks for the page's text.")
    _check_budget(reader.budget)
    run = ReaderRun(suite=suite, name=checked_name(name or reader.model.name), connection=connection)
    return _queue(access, run, reader, task_for(READ, reader.model))


def upload_transcriptions(access: Access, suite: Suite, upload: Upload, name: str = "") -> ReaderRun:
    access.require(Role.ADMIN)
    file_name = clean_name(upload.name)
    admit_transcriptions(file_name, upload.size)
    name = checked_name(name) or PurePath(file_name).stem
    run = ReaderRun(suite=suite, name=name, upload=files.store(upload.content, PurePath(file_name).suffix.lower()))
    return _queue(access, run, UploadedReader(file_name), SCORE)


@transaction.atomic
def resume_run(access: Access, run: ReaderRun, budget: float | None) -> None:
    """Goes on with a model's run that has stopped, under a new budget."""
    access.require(Role.ADMIN)
    _check_budget(budget)
    if isinstance(reader := run.reader, ModelReader):
        run.reader_json = msgspec.to_builtins(msgspec.structs.replace(reader, budget=budget))
        run.save(update_fields=["reader_json"])
    retry(access, run.job)


@transaction.atomic
def rescore(access: Access, run: ReaderRun, scoring: Scoring) -> Job:
    """From the stored transcriptions. The old result stands until the new one is ready."""
    access.require(Role.ADMIN)
    run.refresh_from_db(from_queryset=ReaderRun.objects.select_for_update())
    if run.result_json is None or run.job.is_unfinished:
        raise RefusedError(f"“{run}” has not finished yet.")
    if scoring.axis == REPORTED and not run.readings.exclude(input_tokens=None).exists():
        raise RefusedError(f"“{run}” has no token counts from a server. Choose another axis.")
    run.scoring_json, run.job = msgspec.to_builtins(scoring), enqueue(access, SCORE, f"Score {run} again")
    run.save(update_fields=["scoring_json", "job"])
    return run.job


@transaction.atomic
def delete_run(access: Access, run: ReaderRun) -> None:
    access.require(Role.ADMIN)
    for job in Job.objects.filter(pk=run.job_id).unfinished():
        cancel(access, job)
    access.log("reader_run.deleted", run=run.pk, reader=run.name)
    run.delete()


def _check_budget(budget: float | None) -> None:
    if budget is not None and not 0 < budget < math.inf:
        raise RefusedError("A budget is a number of dollars above 0.")


@transaction.atomic
def _queue(access: Access, run: ReaderRun, reader: Reader, task: Task) -> ReaderRun:
    access.require(Role.ADMIN)
    require_frozen(run.suite)
    taken, name, number = set(run.suite.runs.values_list("name", flat=True)), run.name[: MAX_NAME_LENGTH - 8], 1
    while run.name in taken:
        run.name = f"{name} ({(number := number + 1)})"
    run.reader_json = msgspec.to_builtins(reader)
    run.job = enqueue(access, task, f"Read {run.suite} with {run.name}")
    run.save()
    access.log("reader_run.queued", run=run.pk, reader=run.name, suite=run.suite_id)
    return run
