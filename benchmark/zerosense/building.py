"""A worker renders a suite in batches, each stored with the place to go on from, and exports it."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, count, islice
from pathlib import Path, PurePosixPath

import msgspec
from django.conf import settings

from accounts.errors import RefusedError
from benchmark.releases.exports.bundle import Bundle
from benchmark.zerosense.folder import no_pages, write_folder
from benchmark.zerosense.inputs import Files, Input, admit_input, input_of, own_font
from benchmark.zerosense.layouts.layout import Layout
from benchmark.zerosense.layouts.sources import Part, Place, parts_of, walk
from benchmark.zerosense.made import Draw, MadePage, MadePair, MadeTwin, Problem
from benchmark.zerosense.models import LeftOut, Page, Pair, Suite, Twin
from benchmark.zerosense.recipe import Condition, Recipe
from benchmark.zerosense.rendering import render_all
from benchmark.zerosense.summary import Summing
from jobs.attempts import Attempt
from jobs.isolation import isolated
from papers import files
from papers.intake.kinds import MAX_ARCHIVE_FILES, clean_name
from papers.intake.zips import open_archive
from papers.text import count_of

SECONDS_PER_PART = 600
SECONDS_PER_PAIR, SECONDS_PER_SAMPLED_PAIR = 120, 3600
"""The second allows for a large model without a GPU, and for its download."""
PAIRS_AT_ONCE, SAMPLED_PAIRS_AT_ONCE, PIXELS_AT_ONCE = 25, 10, 200 * 10**6


def render_suite(attempt: Attempt, suite: Suite) -> None:
    recipe, made = suite.recipe, suite.pairs.count()
    attempt.progress(made, recipe.pages, "Laying pages out")
    with files.scratch_folder() as folder:
        sources = _unpacked(attempt, suite, folder)
        parts = isolated(attempt, partial(parts_of, recipe, sources), seconds=SECONDS_PER_PART)
        pages = walk(parts, Place(*suite.next_place), partial(_pages_of, attempt))
        while batch := list(islice(pages, min(_batch_size(recipe), recipe.pages - made))):
            attempt.progress(made, recipe.pages, f"Rendering from pair {made + 1:,}")
            seconds = len(batch) * (SECONDS_PER_SAMPLED_PAIR if recipe.needs_ml else SECONDS_PER_PAIR)
            render = partial(render_all, recipe, own_font(sources), [page for page, _ in batch])
            made = _store(attempt, suite, made, isolated(attempt, render, seconds=seconds), batch[-1][1])
    if not made:
        raise no_pages(_left_out(suite))
    summing = Summing(recipe)
    for pair in _stored_pairs(attempt, suite, with_images=False):
        summing.add(pair)
    with attempt.writing():
        Suite.objects.filter(pk=suite.pk).update(summary_json=msgspec.to_builtins(summing.summary(), str_keys=True))
        left_out = f"; {count_of(number, 'page')} left out" if (number := suite.left_out.count()) else ""
        attempt.finish(f"{count_of(made, 'pair')}, {count_of(made * recipe.images_per_pair, 'image')}{left_out}")


def export_suite(attempt: Attempt, suite: Suite) -> None:
    with files.scratch_folder() as folder, tempfile.TemporaryFile(dir=settings.TEMP_DIR) as archive:
        pairs = _stored_pairs(attempt, suite, with_images=True)
        write_folder(folder, suite.recipe, chain(_left_out(suite), pairs), suite.summary)
        with closing(Bundle(archive, lambda _: attempt.check())) as bundle:
            for path in sorted(filter(Path.is_file, folder.rglob("*"))):
                with path.open("rb") as file:
                    bundle.add(path.relative_to(folder).as_posix(), iter(partial(file.read, 2**20), b""))
        size = archive.tell()
        stored = files.store(archive, ".zip")
    with attempt.writing():
        Suite.objects.filter(pk=suite.pk).update(export_file=stored)
        attempt.finish(f"{len(bundle.hashes):,} files, {size / 1e6:,.1f} MB")


def _unpacked(attempt: Attempt, suite: Suite, folder: Path) -> Files:
    found: Files = {}
    targets = (folder / str(number) for number in count())
    for source in suite.sources.all():
        attempt.check()
        if input_of(source.name) is not Input.ARCHIVE:
            found[source.name] = files.copy_into(folder, source.file)
            continue
        try:
            with open_archive(source.file, MAX_ARCHIVE_FILES) as archive:
                for path, member in archive.members.items():
                    if input_of(path) not in {None, Input.ARCHIVE}:
                        admit_input(path.name, member.file_size)
                        name = clean_name(str(path))
                        name = str(PurePosixPath(source.name, name)) if name in found else name
                        found[name] = archive.copy_out(path, next(targets))
                        attempt.check()
        except RefusedError as error:
            raise RefusedError(f"{source.name}: {error}") from None
    return found


def _pages_of(attempt: Attempt, part: Part) -> Sequence[Layout | Problem]:
    try:
        return isolated(attempt, part.pages, seconds=SECONDS_PER_PART)
    except RefusedError as error:  # It hung or crashed its parser.
        return [Problem(part.name, str(error))]


def _batch_size(recipe: Recipe) -> int:
    most = SAMPLED_PAIRS_AT_ONCE if recipe.model else PAIRS_AT_ONCE
    return max(min(most, PIXELS_AT_ONCE // (recipe.images_per_pair * recipe.canvas_side**2)), 1)


def _store(attempt: Attempt, suite: Suite, before: int, batch: list[MadePair | Problem], place: Place) -> int:
    """Returns how many pairs the suite then has."""
    made_pairs = [each for each in batch if isinstance(each, MadePair)]
    pairs, twins, pages = [], [], []
    for number, made in enumerate(made_pairs, before + 1):
        tokens = made.twins[0].text_tokens
        pairs.append(Pair(suite=suite, number=number, name=made.name, dropped=made.dropped, text_tokens=tokens))
        suite.font_sha256 = made.font_sha256
        for twin in made.twins:
            fields = {name: getattr(twin, name) for name in ("condition", "text", "text_tokens", "bins")}
            twins.append(Twin(pair=pairs[-1], draws_json=msgspec.json.encode(twin.draws).decode(), **fields))
            for page in twin.pages:
                key, image = suite.recipe.page_id(number, twin.condition, page.step), files.store(page.png, ".png")
                pages.append(Page(twin=twins[-1], key=key, step=page.step, side=page.side, em=page.em, image=image))
    problems = [LeftOut(suite=suite, name=each.name, cause=each.cause) for each in batch if isinstance(each, Problem)]
    with attempt.writing():
        Pair.objects.bulk_create(pairs)
        Twin.objects.bulk_create(twins)
        Page.objects.bulk_create(pages)
        LeftOut.objects.bulk_create(problems)
        Suite.objects.filter(pk=suite.pk).update(next_place=list(place), font_sha256=suite.font_sha256)
    return before + len(pairs)


def _left_out(suite: Suite) -> list[Problem]:
    return [Problem(*row) for row in suite.left_out.values_list("name", "cause")]


def _stored_pairs(attempt: Attempt, suite: Suite, *, with_images: bool) -> Iterator[MadePair]:
    total = suite.pairs.count()
    for start in range(0, total, PAIRS_AT_ONCE):
        attempt.progress(start, total, "Writing files" if with_images else "Summing up")
        batch = suite.pairs.filter(number__range=(start + 1, start + PAIRS_AT_ONCE))
        for pair in batch.prefetch_related("twins__pages"):
            twins = [_made_twin(twin, with_images=with_images) for twin in pair.twins.all()]
            yield MadePair(pair.name, twins, pair.dropped, suite.font_sha256)


def _made_twin(twin: Twin, *, with_images: bool) -> MadeTwin:
    pages = [
        MadePage(page.step, page.side, page.em, files.read(page.image) if with_images else b"")
        for page in twin.pages.all()
    ]
    draws, bins = msgspec.json.decode(twin.draws_json, type=list[Draw]), {int(at): n for at, n in twin.bins.items()}
    return MadeTwin(Condition(twin.condition), twin.text, twin.text_tokens, pages, draws, bins)
