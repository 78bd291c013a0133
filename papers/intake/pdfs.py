"""From a stored PDF to a paper with its pages, passages and figures."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from jobs.attempts import Attempt
from papers import files
from papers.extraction.paper import extract_paper
from papers.intake.pictures import write_figures, write_pages
from papers.intake.storing import finish_upload, read_apart, store_figure
from papers.models import Document, Figure, Page, Paper, Passage
from papers.proposals import FoundPaper
from papers.text import count_of, letters
from taxonomy.versions import current_version

FIGURES_PER_STEP = 10
NO_FIGURES = "It has no caption such as “Figure 1”, so no figure was found. You can mark figures on the paper's page."


@dataclass
class Reading:
    found: FoundPaper
    figures: list[dict[str, Any]]
    page_images: list[str]

    @property
    def summary(self) -> str:
        comparisons = sum(figure.comparison for figure in self.found.figures)
        return f"{count_of(len(self.figures), 'figure')}, {count_of(comparisons, 'comparison')}"


def ingest_pdf(attempt: Attempt, name: str, file: str, paper: Paper | None) -> None:
    reading = _read(attempt, file)
    found, project = reading.found, attempt.access.project
    with attempt.writing():
        details = {
            "title": found.title or name,
            "venue": found.venue[:100],
            "year": found.year,
            "task_type": found.task_type,
        }
        paper = paper or project.papers.get_or_create(key=Paper.key_for(file), defaults=details)[0]
        document, is_new = project.documents.get_or_create(file=file, defaults={"paper": paper, "name": name})
        if is_new:
            _save(document, reading)
            attempt.access.log("document.added", name=name, paper=paper.key)
        finish_upload(
            attempt,
            reading.summary if is_new else "It is already in the project.",
            [] if found.figures else [NO_FIGURES],
        )


def read_again(attempt: Attempt, document: Document) -> None:
    reading = _read(attempt, document.file)
    with attempt.writing():
        _save(document, reading)
        attempt.finish(reading.summary)


def _read(attempt: Attempt, file: str) -> Reading:
    codebook = current_version(attempt.access.project).codebook
    with files.scratch_folder() as folder:
        pdf = files.copy_into(folder, file)
        attempt.progress(0, 1, "Finding figures and claims")
        found = read_apart(attempt, partial(extract_paper, pdf, codebook))
        steps = len(found.figures) + 2
        figures: list[dict[str, Any]] = []
        for start in range(0, len(found.figures), FIGURES_PER_STEP):
            attempt.progress(1 + start, steps, "Rendering figures")
            batch = found.figures[start : start + FIGURES_PER_STEP]
            pictures = read_apart(attempt, partial(write_figures, pdf, batch, folder))
            figures += [{"page": f.page, **store_figure(f, p)} for f, p in zip(batch, pictures, strict=True)]
        attempt.progress(steps - 1, steps, "Rendering pages")
        pages = read_apart(attempt, partial(write_pages, pdf, folder))
        return Reading(found, figures, [files.store_path(page) for page in pages])


def _save(document: Document, reading: Reading) -> None:
    found = reading.found
    document.pages.all().delete()
    Page.objects.bulk_create(
        Page(document=document, number=number, width=width, height=height, image=image)
        for number, ((width, height), image) in enumerate(zip(found.page_sizes, reading.page_images, strict=True), 1)
    )
    document.passages.all().delete()
    Passage.objects.bulk_create(
        Passage(document=document, page=passage.page, box=passage.box, text=passage.text) for passage in found.passages
    )
    text = letters(" ".join(passage.text for passage in found.passages))
    if text not in document.letters:
        # An earlier reading stays, so that claims quoted from it are still verbatim.
        document.letters += f"{text} "
        document.save(update_fields=["letters"])
    _merge_figures(document, reading.figures)


def _merge_figures(document: Document, found: list[dict[str, Any]]) -> None:
    """Whatever a person has worked on or decided stays as it is."""
    known = {(figure.page, figure.number): figure for figure in document.figures.select_for_update()}
    for fields in found:
        figure = known.pop((fields["page"], fields["number"]), None)
        if figure is None:
            Figure.objects.create(
                project_id=document.project_id, paper_id=document.paper_id, document=document, **fields
            )
        elif not figure.pinned:
            kept = {"triage": figure.triage} if figure.triaged_by_id else {}
            Figure.objects.filter(pk=figure.pk).update(**fields | kept)
    document.figures.filter(pk__in=[figure.pk for figure in known.values()], pinned=False, triaged_by=None).delete()
