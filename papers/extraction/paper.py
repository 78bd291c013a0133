"""Everything that is proposed from one PDF."""

from pathlib import Path

from papers.extraction.claims import find_claims
from papers.extraction.details import find_title, find_venue
from papers.extraction.document import open_pdf
from papers.extraction.layout import CaptionedRegion, Layout, read_layout
from papers.proposals import FoundFigure, FoundPaper, FoundPassage, PanelProposal, Proposals, Role
from taxonomy.codebook import Codebook


def extract_paper(path: Path, codebook: Codebook) -> FoundPaper:
    """Raises UnreadableFileError for a file that cannot be used."""
    with open_pdf(path) as document:
        layout = read_layout(document)
        sizes = [(page.rect.width, page.rect.height) for page in document.pages()]
        venue, year = find_venue(layout.pages[0], document.metadata["subject"])
    passages = [FoundPassage(p.place()[0], p.place()[1].rounded(), p.text) for p in layout.passages]
    figures = [_figure(region, layout) for region in layout.regions]
    return FoundPaper(find_title(layout), sizes, figures, passages, venue, year)


def _figure(region: CaptionedRegion, layout: Layout) -> FoundFigure:
    page = region.page
    boxes = [p.box for p in page.pictures if region.box.holds_middle_of(p.box) and p.box.short_side > 12]
    rows = sorted({round(box.y0 / 5) for box in boxes})
    panels = [
        PanelProposal(page.displayed(box).rounded(), "", Role.OTHER, rows.index(round(box.y0 / 5)) + 1) for box in boxes
    ]
    comparison = len(panels) > 2 and "compar" in region.caption.lower()
    proposals = Proposals(panels, find_claims(region.number, layout.passages))
    box = page.displayed(region.box).rounded()
    return FoundFigure(region.number, page.number, box, region.caption, float(comparison), comparison, proposals)
