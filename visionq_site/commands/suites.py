"""The commands that make, read and export a project's ZeroSense suites."""

import zipfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import click
import msgspec
from django.db import transaction

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.forms import checked
from benchmark.zerosense import runs
from benchmark.zerosense.forms import ModelReaderForm
from benchmark.zerosense.inputs import Files, Input, input_of
from benchmark.zerosense.models import ReaderRun, Suite
from benchmark.zerosense.readers import PRESETS, Engine
from benchmark.zerosense.recipe import Recipe
from benchmark.zerosense.scoring.measures import Measure
from benchmark.zerosense.scoring.result import Result
from benchmark.zerosense.suites import Upload, create_suite, request_export
from jobs.models import Job
from papers.files import scratch_folder, unzip
from visionq_site.commands.connections import connection_named
from visionq_site.commands.folders import require_empty
from visionq_site.commands.waiting import finish
from visionq_site.commands.zerosense import show


class ReaderChoice(NamedTuple):
    engine: str | None
    transcriptions: Path | None
    connection: str | None
    key_variable: str | None
    model: str | None
    preset: str
    prompt: str | None
    temperature: str | None
    options: str | None
    price: tuple[float, float] | None
    budget: float | None
    fresh: bool
    max_tokens: int | None
    name: str


def create(access: Access, name: str, recipe: Recipe, files: Files) -> None:
    with scratch_folder() as scratch, ExitStack() as opened:
        # The rest travel as one archive, which keeps their paths and needs one file handle.
        sent = {each: path for each, path in files.items() if input_of(each) in {Input.ARCHIVE, Input.FONT}}
        if rest := [each for each in files if each not in sent]:
            sent["Local files.zip"] = scratch / "files.zip"
            with zipfile.ZipFile(scratch / "files.zip", "w", strict_timestamps=False) as archive:
                for each in rest:
                    archive.write(files[each], each)
        uploads = [
            Upload(each, opened.enter_context(path.open("rb")), path.stat().st_size) for each, path in sent.items()
        ]
        suite = create_suite(access, name, recipe, uploads)
    try:
        finish(suite.job)
    finally:
        for page in suite.left_out.all():
            click.echo(str(page), err=True)
    click.echo(f"“{suite}” is suite {suite.pk}. Next: visionq zerosense run {suite.pk} --engine rapidocr")


def run(access: Access, wanted: str | None, choice: ReaderChoice) -> None:
    with transaction.atomic():  # A connection made for a run that is then refused goes with it.
        started = _start(access, _suite_named(access, wanted), choice)
    finish(started.job)
    show(_results([started]), Measure.ACCURACY, as_json=False)


def results(access: Access, wanted: str | None, changes: dict[str, Any]) -> dict[str, Result]:
    suite = _suite_named(access, wanted)
    if not (finished := list(suite.runs.filter(result_json__isnull=False))):
        raise RefusedError(f"No reader has finished “{suite}”. Start one with: visionq zerosense run")
    for each in finished if changes else []:
        if result := each.result:
            finish(runs.rescore(access, each, msgspec.structs.replace(result.scoring, **changes)))
    return _results(finished)


def export(access: Access, wanted: str | None, out: Path) -> None:
    require_empty(out)
    suite = _suite_named(access, wanted)
    finish(request_export(access, suite))
    suite.refresh_from_db()
    unzip(suite.export_file, out)
    click.echo(f"“{suite}” is in {out}.")


def _start(access: Access, suite: Suite, choice: ReaderChoice) -> ReaderRun:
    if sum(map(bool, (choice.engine, choice.transcriptions, choice.connection))) != 1:
        raise RefusedError("Give one of --engine, --transcriptions and --connection.")
    if choice.engine:
        return runs.start_engine_run(access, suite, Engine(choice.engine))
    if path := choice.transcriptions:
        with path.open("rb") as file:
            return runs.upload_transcriptions(access, suite, Upload(path.name, file, path.stat().st_size), choice.name)
    preset, connection = PRESETS[choice.preset], connection_named(choice.connection or "", choice.key_variable)
    given = {
        "connection": connection.pk,
        **dict(zip(("input_price", "output_price"), choice.price or (), strict=False)),
        "extra": choice.options,
        **{name: getattr(choice, name) for name in ("model", "prompt", "temperature", "max_tokens", "budget", "fresh")},
    }
    values = {**preset._asdict(), "temperature": 0} | {key: value for key, value in given.items() if value is not None}
    checked(form := ModelReaderForm(access, values, preset))
    reader = form.reader()
    for run in suite.runs.filter(connection=connection, job__state__in=Job.STOPPED):
        if run.reader == msgspec.structs.replace(reader, budget=getattr(run.reader, "budget", None)):
            runs.resume_run(access, run, reader.budget)
            return run
    return runs.start_model_run(access, suite, connection, reader, choice.name)


def _suite_named(access: Access, wanted: str | None) -> Suite:
    suites = list(access.project.suites.defer("summary_json"))
    if not suites:
        raise RefusedError(f"“{access.project}” has no suite yet. Make one with: visionq zerosense create")
    by_id = [suite for suite in suites if str(suite.pk) == wanted]
    if found := by_id or [suite for suite in suites if wanted is None or suite.name.lower() == wanted.lower()]:
        return found[0]
    raise RefusedError(f"There is no suite “{wanted}”. Choose from {', '.join(f'{s.pk} ({s})' for s in suites)}.")


def _results(finished: list[ReaderRun]) -> dict[str, Result]:
    stored = ReaderRun.objects.filter(pk__in=[each.pk for each in finished])
    return {each.name: result for each in stored if (result := each.result)}
