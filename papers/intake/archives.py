"""A zip of PDFs, figure images and tables, or of a lab's own outputs."""

import hashlib
from functools import partial
from pathlib import Path, PurePath

from accounts.errors import RefusedError
from jobs.attempts import Attempt
from papers import files
from papers.intake.bitmaps import lay_out
from papers.intake.kinds import MAX_ARCHIVE_FILES, Kind, kind_of
from papers.intake.outputs import Examples, match_outputs
from papers.intake.storing import finish_upload, read_apart, store_figure
from papers.intake.uploads import receive
from papers.intake.zips import Archive, open_archive
from papers.models import Figure, Paper
from papers.text import count_of


def ingest_archive(attempt: Attempt, name: str, file: str) -> None:
    with files.scratch_folder() as folder, open_archive(file, MAX_ARCHIVE_FILES) as archive:
        _ingest(attempt, name, archive, folder)


def _ingest(attempt: Attempt, name: str, archive: Archive, folder: Path) -> None:
    usable = [path for path in archive.members if kind_of(path) not in {None, Kind.ARCHIVE}]
    if not usable:
        raise RefusedError("It holds no PDF, PNG, JPEG, WebP or CSV file.")
    left_out = [
        f"{path}: A zip inside a zip is not opened." for path in archive.members if kind_of(path) == Kind.ARCHIVE
    ]
    images = {path for path in usable if kind_of(path) == Kind.IMAGE}
    if examples := read_apart(attempt, partial(match_outputs, list(images))):
        matched = {path for outputs in examples.values() for _, path in outputs}
        left_out += [f"{path}: No other folder has a file of that name." for path in sorted(images - matched)]
        usable = [path for path in usable if path not in images]
    figures = _lay_out(attempt, archive, examples, left_out)

    queued = 0
    for done, path in enumerate(usable):
        attempt.progress(done, len(usable), "Unpacking")
        try:
            with archive.copy_out(path, folder / "member").open("rb") as content:
                queued += bool(receive(attempt.access, path.name, content, archive.members[path].file_size))
        except RefusedError as error:
            left_out.append(f"{path}: {error}")
    with attempt.writing():
        outcome = [_save_outputs(attempt, name, figures)] if figures else []
        outcome += [f"{count_of(queued, 'new file')} found."] if usable else []
        finish_upload(attempt, " ".join(outcome), left_out)


def _lay_out(attempt: Attempt, archive: Archive, examples: Examples, left_out: list[str]) -> list[Figure]:
    figures = []
    for done, (example, outputs) in enumerate(examples.items()):
        attempt.progress(done, len(examples), "Laying out the outputs")
        with files.scratch_folder() as folder:
            try:
                copies = [(method, archive.copy_out(path, folder / str(i))) for i, (method, path) in enumerate(outputs)]
                figures.append(Figure(**store_figure(*read_apart(attempt, partial(lay_out, example, copies, folder)))))
            except RefusedError as error:
                left_out.append(f"The example {example} was left out. {error}")
    return figures


def _save_outputs(attempt: Attempt, name: str, figures: list[Figure]) -> str:
    # From the pixels, because zipping the same folder twice need not give the same bytes.
    key = Paper.key_for(hashlib.sha256("".join(figure.image for figure in figures).encode()).hexdigest())
    project = attempt.access.project
    paper, is_new = project.papers.get_or_create(key=key, defaults={"title": PurePath(name).stem})
    if not is_new:
        return "These outputs are already in the project."
    for figure in figures:
        figure.project, figure.paper = project, paper
    Figure.objects.bulk_create(figures, batch_size=200)
    attempt.access.log("outputs.added", name=name, paper=key)
    return f"{count_of(len(figures), 'example')} laid out."
