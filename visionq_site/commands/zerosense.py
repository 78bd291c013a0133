"""Rendering, reading and scoring a folder of twin pages. None of it needs a database."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import click
import msgspec
from rich.console import Console
from rich.table import Table

from accounts.errors import RefusedError
from benchmark.zerosense.folder import read_folder, write_folder
from benchmark.zerosense.inputs import Files, Input, admit_input, input_of, own_font
from benchmark.zerosense.made import MadePair, Problem
from benchmark.zerosense.readers import Engine
from benchmark.zerosense.recipe import Recipe, Source
from benchmark.zerosense.scoring import transcriptions
from benchmark.zerosense.scoring.curves import ReadPage, score_pages
from benchmark.zerosense.scoring.measures import Measure
from benchmark.zerosense.scoring.result import Estimate, Result, Scoring
from benchmark.zerosense.scoring.table import series_of
from benchmark.zerosense.scripts import is_logographic
from papers.intake.kinds import clean_name, is_hidden
from papers.text import count_of
from visionq_site.commands.folders import require_empty
from visionq_site.commands.progress import progress_bar

MAX_THREADS = 8


def files_in(paths: Iterable[Path], *, with_archives: bool = False) -> Files:
    """A folder's files are named by their path in it."""
    found: Files = {}
    for path in paths:
        inside = {path.name: path}
        if path.is_dir():
            listed = {file.relative_to(path): file for file in sorted(path.rglob("*")) if file.is_file()}
            usable = (name for name in listed if input_of(name) not in {None, Input.ARCHIVE} and not is_hidden(name))
            if not (inside := {name.as_posix(): listed[name] for name in usable}):
                raise RefusedError(f"{path} holds no PDF, page image, JSON or text file.")
        elif input_of(path) is Input.ARCHIVE and not with_archives:
            raise RefusedError(f"Unpack {path.name}, and give its folder.")
        for name, file in inside.items():
            admit_input(name, file.stat().st_size)
            if found.setdefault(clean_name(name), file).resolve() != file.resolve():
                raise RefusedError(f"Two files are called {name}. Give the folder that holds both.")
    return found


def source_of(files: Files) -> Source:
    return Source.BUILT_IN if all(input_of(name) is Input.FONT for name in files) else Source.FILES


def render(recipe: Recipe, files: Files, out: Path) -> None:
    require_empty(out)
    about = write_folder(out, recipe, _rendered(recipe, files))
    summary = about.summary
    left_out = f" {count_of(len(about.left_out), 'page')} left out; see above." if about.left_out else ""
    click.echo(f"{count_of(summary.pairs, 'pair')} ({summary.images:,} images) in {out}.{left_out}")
    if recipe.source != Source.BUILT_IN and summary.pairs == recipe.pages:
        click.echo("That is the most that --pages allows; the sources may hold more.")
    click.echo(f"Sampler: {recipe.sampler}, tau {recipe.tau:g}. {summary.sampling}")


def read(folder: Path, engine: Engine, out: Path) -> None:
    from benchmark.zerosense.engines import Shown, read_pages, version_of  # Scoring does without OpenCV.

    pages, reader = read_folder(folder).pages, version_of(engine)
    done = _resumed(out, reader, {page.id: page.sha256 for page in pages})
    threads, waiting = min(os.cpu_count() or 1, MAX_THREADS), (page for page in pages if page.id not in done)
    with progress_bar() as bar, out.open("ab") as file:
        task = bar.add_task("Reading", total=len(pages), completed=len(done))
        while batch := list(islice(waiting, 2 * threads)):
            images = [Shown(page.png_in(folder), page.pixels_per_em, is_logographic(page.text)) for page in batch]
            for page, answer in zip(batch, read_pages(engine, images, threads), strict=True):
                status, text = transcriptions.transcription_in(answer)
                file.write(msgspec.json.encode(_Line(page.id, text, status, reader, page.sha256)) + b"\n")
            file.flush()
            bar.advance(task, len(batch))
    click.echo(f"{count_of(len(pages), 'transcription')} by {reader} in {out}.")


def score(folder: Path, path: Path, scoring: Scoring) -> Result:
    about, pages = read_folder(folder)
    if path.is_dir():
        paths = [path / each for each in transcriptions.among(file.relative_to(path) for file in path.rglob("*"))]
    elif path.suffix.lower() == ".zip":
        raise RefusedError(f"Unpack {path.name}, and give its folder.")
    else:
        transcriptions.admit_transcriptions(path.name, path.stat().st_size)
        paths = [path]
    entries = (entry for each in paths for entry in transcriptions.entries_in(each.name, each.read_bytes()))
    given = transcriptions.by_page(entries, {page.id for page in pages})
    read_pages = (
        ReadPage(
            *(page.pair, page.condition, page.step, page.side, page.pixels_per_em, page.natural_text_tokens, page.text),
            *given.get(page.id, transcriptions.NOT_GIVEN),
        )
        for page in pages
    )
    return score_pages(about.recipe, about.summary.pairs, scoring, read_pages)


def show(results: dict[str, Result], measure: Measure, *, as_json: bool) -> None:
    if as_json:
        listed = [{"reader": name, **result.as_record()} for name, result in results.items()]
        click.echo(msgspec.json.format(msgspec.json.encode(listed)))
        return
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, width=400)
    for name, result in results.items():
        rows = result.curves[measure].rows
        table = Table("Size", result.axis_label, *series_of(rows[0]), "Not read in full", box=None, pad_edge=False)
        for point, row in zip(result.points, rows, strict=True):
            estimates = map(_cell, series_of(row).values())
            table.add_row(point.label, f"{point.x:.2f}", *estimates, point.shortfall or "0")
        console.print(f"{name}: {measure.label.lower()} on {count_of(result.pairs, 'pair')}, with 95% intervals")
        console.print(table)
        flags = [f"! {point.label}: {row.flags}." for point, row in zip(result.points, rows, strict=True) if row.flags]
        console.print(*flags, result.calibration_of(measure), *result.notes, *result.warnings, "", sep="\n")


class _Line(msgspec.Struct):
    id: str
    transcription: str
    status: str
    reader: str
    sha256: str


def _resumed(out: Path, reader: str, hashes: dict[str, str]) -> set[str]:
    """The pages that `out` holds already. A line that an interruption cut short is dropped."""
    content = out.read_bytes() if out.exists() else b""
    whole, _, rest = content.rpartition(b"\n")
    try:
        lines = msgspec.json.Decoder(_Line).decode_lines(whole)
        is_ours = all(line.reader == reader and hashes.get(line.id) == line.sha256 for line in lines)
    except (msgspec.DecodeError, UnicodeDecodeError):
        lines, is_ours = [], False
    if not is_ours or (rest and not lines):
        raise RefusedError(f"{out} holds something other than these pages as {reader} read them. Choose a new file.")
    if rest:
        os.truncate(out, len(content) - len(rest))
    return {line.id for line in lines}


def _rendered(recipe: Recipe, files: Files) -> Iterator[MadePair | Problem]:
    # Scoring does without PyMuPDF and OpenCV.
    from benchmark.zerosense.layouts.sources import Part, Place, parts_of, walk
    from benchmark.zerosense.rendering import Renderer

    parts, renderer, made = parts_of(recipe, files), Renderer(recipe, own_font(files)), 0
    with progress_bar() as bar:
        task = bar.add_task("Rendering", total=recipe.pages)
        for page, _ in walk(parts, Place(), Part.pages):
            yield (pair := renderer.render(page))
            if isinstance(pair, Problem):
                bar.print(f"{pair.name}: {pair.cause}")
            elif (made := made + 1) == recipe.pages:
                return
            bar.update(task, completed=made)


def _cell(estimate: Estimate | None) -> str:
    if estimate is None:
        return "none"
    interval = " ({:.3f} to {:.3f})".format(*estimate.interval) if estimate.interval else ""
    return f"{estimate.value:.3f}{interval}{'!' if estimate.flag else ''}"
