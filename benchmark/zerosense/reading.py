"""A worker gets a transcription for each page that lacks one, then scores them all."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

import msgspec
from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet, Sum

from accounts.errors import RefusedError
from benchmark.providers.calling import Tally, calling
from benchmark.providers.calls import Answer, Ask, Picture
from benchmark.zerosense import engines
from benchmark.zerosense.families import family_of
from benchmark.zerosense.models import Page, ReaderRun, Reading
from benchmark.zerosense.readers import EngineReader, ModelReader, UploadedReader
from benchmark.zerosense.recipe import Condition
from benchmark.zerosense.scoring import transcriptions
from benchmark.zerosense.scoring.curves import ReadPage, score_pages
from benchmark.zerosense.scoring.measures import accuracy
from benchmark.zerosense.scoring.result import PIXELS_PER_EM, REPORTED, Scoring, Status
from benchmark.zerosense.scoring.transcriptions import NOT_GIVEN, Entry, Transcription, transcription_in
from benchmark.zerosense.scripts import is_logographic
from benchmark.zerosense.text.counting import estimated_tokens
from jobs.attempts import Attempt
from jobs.isolation import isolated
from papers import files
from papers.intake.zips import open_archive
from papers.text import count_of

ROWS_AT_ONCE = 500
PAGES_PER_CORE = 3
MAX_TEXT_FILES = 500_000


def carry_out(attempt: Attempt, run: ReaderRun) -> None:
    if _unread(run).exists():
        match run.reader:
            case EngineReader() as reader:
                _read_with_engine(attempt, run, reader)
            case ModelReader() as reader:
                _read_with_model(attempt, run, reader)
            case UploadedReader() as reader:
                _read_upload(attempt, run, reader)
    scoring = run.scoring or _usual_scoring(run)
    result = score_pages(run.suite.recipe, run.suite.pairs.count(), scoring, _read_pages(attempt, run))
    with attempt.writing():
        ReaderRun.objects.filter(pk=run.pk).update(result_json=msgspec.to_builtins(result))
        attempt.finish("; ".join(filter(None, [count_of(run.readings.count(), "page"), result.shortfall])))


def _read_with_engine(attempt: Attempt, run: ReaderRun, reader: EngineReader) -> None:
    reader.version = engines.version_of(reader.engine)
    ReaderRun.objects.filter(pk=run.pk).update(reader_json=msgspec.to_builtins(reader))
    done, total, unread = run.readings.count(), _pages(run).count(), _in_turn(_unread(run))
    while pages := list(islice(unread, PAGES_PER_CORE * settings.CORES)):
        attempt.progress(done, total, f"{done:,} of {total:,} pages")
        images = [engines.Shown(files.read(page.image), page.em, is_logographic(page.twin.text)) for page in pages]
        read = partial(engines.read_pages, reader.engine, images, settings.CORES)
        answers = isolated(attempt, read, seconds=len(pages) * engines.SECONDS_PER_PAGE)
        with attempt.writing():
            _keep(run, zip(pages, answers, strict=True))
        done += len(pages)


def _read_with_model(attempt: Attempt, run: ReaderRun, reader: ModelReader) -> None:
    with calling(attempt, run.connection, reader.model) as caller:
        spent = run.readings.aggregate(spent=Sum("cost"))["spent"] or 0
        tally = Tally(_pages(run).count(), run.readings.count(), spent, reader.budget)
        asks = (
            (page, Ask(reader.prompt, Picture(page.image, partial(files.read, page.image))))
            for page in _in_turn(_unread(run))
        )
        caller.ask_all(asks, partial(_keep, run), tally, fresh=reader.fresh)


def _read_upload(attempt: Attempt, run: ReaderRun, reader: UploadedReader) -> None:
    page_ids = set(_pages(run).values_list("key", flat=True))
    given = transcriptions.by_page(_entries(run.upload, reader.file_name), page_ids)
    unread = _in_turn(_unread(run))
    while pages := list(islice(unread, ROWS_AT_ONCE)):
        readings = [_reading(run, page, given.get(page.key, NOT_GIVEN)) for page in pages]
        with attempt.writing():
            Reading.objects.bulk_create(readings)


def _entries(file: str, name: str) -> Iterator[Entry]:
    if not file.endswith(".zip"):
        yield from transcriptions.entries_in(name, files.read(file))
        return
    with open_archive(file, MAX_TEXT_FILES) as archive:
        if sum(member.file_size for member in archive.members.values()) > transcriptions.MAX_BYTES:
            raise RefusedError(f"{name} expands to more than {transcriptions.MAX_BYTES // 10**6} MB.")
        for path in transcriptions.among(archive.members):
            yield from transcriptions.entries_in(str(path), archive.read(path))


def _keep(run: ReaderRun, answers: Iterable[tuple[Page, Answer]]) -> None:
    readings = []
    for page, answer in answers:
        reading = _reading(run, page, transcription_in(answer))
        reading.input_tokens, reading.output_tokens = answer.input_tokens, answer.output_tokens
        reading.cost = 0 if answer.cached else answer.cost or 0
        readings.append(reading)
    # Answers may still arrive after the run was deleted.
    if ReaderRun.objects.filter(pk=run.pk).exists():
        Reading.objects.bulk_create(readings, ignore_conflicts=True)


def _reading(run: ReaderRun, page: Page, given: Transcription) -> Reading:
    score = accuracy(given.text, page.twin.text) if given.status.is_scored else 0
    return Reading(run=run, page=page, status=given.status, text=given.text, accuracy=score)


def _usual_scoring(run: ReaderRun) -> Scoring:
    """A known family's rule goes first, because billed tokens need not be the encoder's."""
    reader = run.reader
    if isinstance(reader, EngineReader):
        return Scoring(PIXELS_PER_EM)
    if family := family_of(reader.model.name if isinstance(reader, ModelReader) else run.name):
        return Scoring(family)
    counted = run.readings.filter(input_tokens__gt=_prompt_tokens(run)).values("page__step").distinct().count()
    return Scoring(REPORTED if counted == len(run.suite.recipe.ordered_steps) else PIXELS_PER_EM)


def _prompt_tokens(run: ReaderRun) -> int:
    return estimated_tokens(reader.prompt) if isinstance(reader := run.reader, ModelReader) else 0


def _read_pages(attempt: Attempt, run: ReaderRun) -> Iterator[ReadPage]:
    prompt_tokens, total, last = _prompt_tokens(run), run.readings.count(), 0
    readings = run.readings.select_related("page__twin__pair").defer("page__twin__draws_json").order_by("page_id")
    for done in range(0, total, ROWS_AT_ONCE):
        attempt.progress(done, total, "Scoring")
        for reading in readings.filter(page_id__gt=last)[:ROWS_AT_ONCE]:
            page, twin, last = reading.page, reading.page.twin, reading.page_id
            yield ReadPage(
                *(twin.pair.number, Condition(twin.condition), page.step, page.side, page.em, twin.pair.text_tokens),
                truth=twin.text,
                status=Status(reading.status),
                transcription=reading.text,
                reported_tokens=reading.input_tokens and reading.input_tokens - prompt_tokens,
            )


def _pages(run: ReaderRun) -> QuerySet[Page]:
    return Page.objects.filter(twin__pair__suite=run.suite_id)


def _unread(run: ReaderRun) -> QuerySet[Page]:
    return _pages(run).filter(~Exists(run.readings.filter(page=OuterRef("pk"))))


def _in_turn(pages: QuerySet[Page]) -> Iterator[Page]:
    """In batches, with no cursor left open while other rows are written."""
    listed, last = pages.select_related("twin").defer("twin__draws_json"), 0
    while batch := list(listed.filter(pk__gt=last)[:ROWS_AT_ONCE]):
        yield from batch
        last = batch[-1].pk
