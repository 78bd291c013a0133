"""Everything that is proposed from one PDF."""

from functools import partial
from pathlib import Path

import pymupdf
from msgspec.structs import replace

from papers.extraction.comparison import (
    THRESHOLD,
    comparison_score,
    describes_diagram,
    describes_qualitative_comparison,
)
from papers.extraction.details import find_abstract, find_title, find_venue
from papers.extraction.document import open_pdf
from papers.extraction.figure import PaperText, propose_claims
from papers.extraction.geometry import Rect
from papers.extraction.graphics import read_graphics
from papers.extraction.layout import CaptionedRegion, Layout, read_layout
from papers.extraction.mentions import split_sentences
from papers.extraction.methods import OURS, find_methods
from papers.extraction.page import Page, printable
from papers.extraction.panels.canvas import Canvas
from papers.extraction.panels.proposal import Panels, propose_panels
from papers.extraction.panels.words import read_words
from papers.extraction.paragraphs import Kind
from papers.extraction.passages import Passage, PlacedLine
from papers.extraction.render import render_box
from papers.proposals import Box, FoundFigure, FoundPaper, FoundPassage, PanelProposal, Proposals
from papers.task_types import suggest_task_type
from taxonomy.codebook import Codebook

OPENING_PAGES = 2
IN_FIGURE = 0.3
MAIN_PICTURE = 0.3


def extract_paper(path: Path, codebook: Codebook) -> FoundPaper:
    """Raises UnreadableFileError for a file that cannot be used."""
    with open_pdf(path) as document:
        layout = read_layout(document)
        text = _paper_text(layout)
        figures = [_figure(document[region.page.number - 1], region, text, codebook) for region in layout.regions]
        venue, year = find_venue(layout.pages[0], (document.metadata or {}).get("subject", ""))
    sizes = [page.displayed(page.box).rounded()[2:] for page in layout.pages]
    passages = [_found_passage(passage) for passage in layout.passages]
    task_type = suggest_task_type(text.title, find_abstract(layout))
    return FoundPaper(text.title, sizes, figures, passages, venue, year, task_type)


def propose_region(path: Path, codebook: Codebook, page: int, box: Box, number: str, caption: str) -> Proposals:
    """For a figure that a person has added or corrected. Only sentences printed in the paper become claims."""
    with open_pdf(path) as document:
        layout = read_layout(document)
        text = _paper_text(layout)
        content = layout.pages[page - 1]
        source, upright = document[page - 1], content.upright(Rect(*box))
        canvas = _canvas(source, content, upright, _pictures_in(upright, read_graphics(source, content.turn).pictures))
        panels = _displayed(propose_panels(canvas, caption, text.methods), content)
    typed = Passage(printable(caption), Kind.FIGURE_CAPTION, [PlacedLine(0, page, Rect(*box))])
    printed = [region.caption for region in layout.regions if region.caption.text == typed.text]
    claims, _ = propose_claims(number, printed[0] if printed else typed, panels, text, codebook)
    return Proposals(panels, [claim for claim in claims if any(claim.text in p.text for p in layout.passages)])


def _paper_text(layout: Layout) -> PaperText:
    title = find_title(layout)
    opening = " ".join(passage.text for passage in layout.passages if passage.lines[0].page <= OPENING_PAGES)
    methods = find_methods(title, opening, " ".join(passage.text for passage in layout.passages))
    running = [passage for passage in layout.passages if passage.kind not in (Kind.FIGURE_CAPTION, Kind.TABLE_CAPTION)]
    return PaperText(title, methods, [sentence for passage in running for sentence in split_sentences(passage)])


def _figure(source: pymupdf.Page, region: CaptionedRegion, text: PaperText, codebook: Codebook) -> FoundFigure:
    page, box, caption = region.page, region.box, region.caption.text
    pictures = _pictures_in(box, region.pictures)
    names_ours = any(OURS.search(line.text) for line in page.lines if box.holds_middle_of(line.box))
    found = Panels()
    # Pure vector art is a chart or a diagram unless its caption says otherwise.
    if describes_qualitative_comparison(caption) or (pictures and (names_ours or not describes_diagram(caption))):
        canvas = _canvas(source, page, box, pictures)
        found, box = propose_panels(canvas, caption, text.methods), canvas.printed_box
    elif any(picture.area > MAIN_PICTURE * box.area for picture in pictures):
        # A bitmap's blank margin is no part of the figure.
        box = _canvas(source, page, box, pictures).printed_box
    claims, best_claim = propose_claims(region.number, region.caption, found.proposals, text, codebook)
    score = comparison_score(caption, found, best_claim, text.methods)
    corners, proposals = page.displayed(box).rounded(), Proposals(_displayed(found, page), claims)
    return FoundFigure(region.number, page.number, corners, caption, score, score >= THRESHOLD, proposals)


def _pictures_in(box: Rect, pictures: list[Rect]) -> list[Rect]:
    return [picture for picture in pictures if max(picture.share_in(box), box.share_in(picture)) > IN_FIGURE]


def _canvas(source: pymupdf.Page, page: Page, box: Rect, pictures: list[Rect]) -> Canvas:
    return Canvas(box, partial(render_box, source, box, turn=page.turn), pictures, read_words(source, page, box))


def _displayed(panels: Panels, page: Page) -> list[PanelProposal]:
    return [replace(panel, box=page.displayed(Rect(*panel.box)).rounded()) for panel in panels.proposals]


def _found_passage(passage: Passage) -> FoundPassage:
    page, box = passage.place()
    return FoundPassage(page, box.rounded(), passage.text)
