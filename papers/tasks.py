from pathlib import PurePosixPath
from typing import Any

import msgspec

from jobs.attempts import Attempt, handles
from papers.figures import DRAW_REGION, READ_TEXT
from papers.intake import archives, details, images, pdfs, regions, visible_text
from papers.intake.kinds import Kind
from papers.intake.uploads import EXTRACT_AGAIN, INGEST


@handles(INGEST)
def ingest(attempt: Attempt, name: str, file: str, paper_id: int | None) -> None:
    paper = attempt.access.project.papers.filter(pk=paper_id).first() if paper_id else None
    match Kind(PurePosixPath(file).suffix):
        case Kind.PDF:
            pdfs.ingest_pdf(attempt, name, file, paper)
        case Kind.IMAGE:
            images.ingest_image(attempt, name, file, paper)
        case Kind.ARCHIVE:
            archives.ingest_archive(attempt, name, file)
        case Kind.DETAILS:
            details.ingest_details(attempt, file)


@handles(EXTRACT_AGAIN)
def extract_again(attempt: Attempt, paper_id: int, document_id: int) -> None:
    pdfs.read_again(attempt, attempt.access.project.documents.get(paper=paper_id, pk=document_id))


@handles(DRAW_REGION)
def draw_region(
    attempt: Attempt, paper_id: int, document_id: int, figure_id: int | None, region: dict[str, Any]
) -> None:
    document = attempt.access.project.documents.get(paper=paper_id, pk=document_id)
    regions.draw_region(attempt, document, figure_id, msgspec.convert(region, regions.Region))


@handles(READ_TEXT)
def read_text(attempt: Attempt, figure_id: int) -> None:
    visible_text.read_figure(attempt, attempt.access.project.figures.get(pk=figure_id))
