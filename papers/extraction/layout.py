"""A whole PDF read into pages, captioned figures and passages."""

from dataclasses import dataclass

import pymupdf

from papers.extraction.document import DAMAGED, NO_TEXT
from papers.extraction.geometry import Rect
from papers.extraction.page import Page, read_page
from papers.extraction.paragraphs import FIGURE_CAPTION, Kind, Paragraph, find_paragraphs, measure_typography
from papers.extraction.passages import Passage, Vocabulary, build_passages
from papers.extraction.regions import find_regions
from papers.extraction.tables import find_tables
from papers.proposals import UnreadableFileError

FEWEST_LETTERS = 20


@dataclass(frozen=True)
class CaptionedRegion:
    number: str
    page: Page
    box: Rect
    caption: Passage


@dataclass(frozen=True)
class Layout:
    pages: list[Page]
    regions: list[CaptionedRegion]
    passages: list[Passage]
    vocabulary: Vocabulary


def read_layout(document: pymupdf.Document) -> Layout:
    try:
        pages = [read_page(source) for source in document.pages()]
    except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
        raise UnreadableFileError(DAMAGED) from error
    typography = measure_typography(pages)
    # A scan often has a little text: a library's stamp on every page, or a cover sheet.
    with_text = sum(
        sum(len(line.text) for line in page.lines if not typography.is_running(line)) >= FEWEST_LETTERS
        for page in pages
    )
    if with_text < len(pages) / 4:
        raise UnreadableFileError(NO_TEXT)
    vocabulary = Vocabulary(pages)
    regions, text = [], []
    for page in pages:
        paragraphs = find_paragraphs(page, typography)
        tables = find_tables(page, paragraphs)
        figures = find_regions(page, paragraphs, tables, typography)
        regions += [_region(caption, box, pages, vocabulary) for caption, box in figures]
        floats = tables + [box for _, box in figures]
        text += [paragraph for paragraph in paragraphs if _is_running_text(paragraph, floats)]
    return Layout(pages, regions, build_passages(text, pages, vocabulary), vocabulary)


def _region(caption: Paragraph, box: Rect, pages: list[Page], vocabulary: Vocabulary) -> CaptionedRegion:
    start = FIGURE_CAPTION.match(caption.lines[0].text)
    assert start
    return CaptionedRegion(
        start["number"], pages[caption.page - 1], box, build_passages([caption], pages, vocabulary)[0]
    )


def _is_running_text(paragraph: Paragraph, floats: list[Rect]) -> bool:
    if paragraph.kind is not Kind.OTHER:
        return True
    has_words = any(word.isalpha() and len(word) > 2 for word in paragraph.text.rstrip(".").split())
    return has_words and not any(box.holds_middle_of(paragraph.box) for box in floats)
