"""A figure whose place or caption a person has given."""

from functools import partial

import msgspec

from jobs.attempts import Attempt
from papers import files
from papers.extraction.paper import propose_region
from papers.intake.pictures import write_figures
from papers.intake.storing import read_apart, store_figure
from papers.intake.visible_text import inscriptions_of
from papers.models import Document, Figure
from papers.proposals import Box, FoundFigure
from papers.text import count_of
from taxonomy.versions import current_version


class Region(msgspec.Struct):
    page: int
    box: Box
    number: str
    caption: str


def draw_region(attempt: Attempt, document: Document, figure_id: int | None, region: Region) -> None:
    codebook = current_version(attempt.access.project).codebook
    page, box, number, caption = msgspec.structs.astuple(region)
    with files.scratch_folder() as folder:
        pdf = files.copy_into(folder, document.file)
        proposals = read_apart(attempt, partial(propose_region, pdf, codebook, page, box, number, caption))
        # Whoever adds a figure wants it annotated.
        found = FoundFigure(number, page, box, caption, score=1, comparison=True, proposals=proposals)
        [pictures] = read_apart(attempt, partial(write_figures, pdf, [found], folder))
        fields = store_figure(found, pictures)
    if any(figure.has_been_read for figure in document.figures.filter(pk=figure_id or 0)):
        # At once, so that records which are already validated are never without it.
        fields["inscriptions"] = inscriptions_of(attempt, Figure(document=document, page=page, **fields))
    with attempt.writing():
        if figure_id:
            del fields["score"], fields["triage"]
            document.figures.filter(pk=figure_id).update(**fields)
        else:
            Figure.objects.create(
                project=document.project, paper=document.paper, document=document, page=page, pinned=True, **fields
            )
        attempt.access.log("figure.drawn", paper=document.paper.key, **msgspec.to_builtins(region))
        attempt.finish(f"{count_of(len(proposals.panels), 'panel')} proposed")
