"""A whole PDF read into pages, captioned figures and passages."""

from dataclasses import dataclass

import pymupdf

from papers.extraction.captions import figure_number, starts_caption
from papers.extraction.damage import has_spoilt_objects
from papers.extraction.document import DAMAGED, NO_TEXT
from papers.extraction.geometry import Rect
from papers.extraction.graphics import Graphics, read_graphics
from papers.extraction.page import Page, read_page
from papers.extraction.paragraphs import Kind, Paragraph, find_paragraphs
from papers.extraction.passages import Passage, Vocabulary, build_passages
from papers.extraction.regions import find_regions
from papers.extraction.tables import find_tables
from papers.extraction.typography import Typography, measure_typography
from papers.proposals import UnreadableFileError

FEWEST_LETTERS = 20
LEAST_TEXT_SHARE = 0.25
"""Of the pages. A scan often has a little text: a library's stamp on every page, or a cover sheet."""


@dataclass(frozen=True)
class CaptionedRegion:
    number: str
    page: Page
    box: Rect
    caption: Passage
    pictures: list[Rect]
    """All those on its page."""


@dataclass(frozen=True)
class Layout:
    pages: list[Page]
    regions: list[CaptionedRegion]
    passages: list[Passage]
    vocabulary: Vocabulary


def read_layout(document: pymupdf.Document) -> Layout:
    if has_spoilt_objects(document):
        raise UnreadableFileError(DAMAGED)
    pages = [read_page(source) for source in document.pages()]
    typography = measure_typography(pages)
    with_floats = {page.number for page in pages if any(starts_caption(line.text) for line in page.lines)}
    if not with_floats and sum(_has_text(page, typography) for page in pages) < LEAST_TEXT_SHARE * len(pages):
        raise UnreadableFileError(NO_TEXT)
    vocabulary = Vocabulary(pages)
    regions, text = [], []
    for page in pages:
        graphics = read_graphics(document[page.number - 1], page.turn) if page.number in with_floats else Graphics()
        paragraphs = find_paragraphs(page, graphics, typography)
        tables = find_tables(graphics, paragraphs)
        figures = find_regions(page, graphics, paragraphs, tables, typography)
        for paragraph, box in figures:
            [caption] = build_passages([paragraph], pages, vocabulary)
            regions.append(
                CaptionedRegion(figure_number(paragraph.lines[0].text), page, box, caption, graphics.pictures)
            )
        floats = tables + [box for _, box in figures]
        text += [paragraph for paragraph in paragraphs if _is_running_text(paragraph, floats)]
    return Layout(pages, regions, build_passages(text, pages, vocabulary), vocabulary)


def _has_text(page: Page, typography: Typography) -> bool:
    return sum(len(line.text) for line in page.lines if not typography.is_running(line, page)) >= FEWEST_LETTERS


def _is_running_text(paragraph: Paragraph, floats: list[Rect]) -> bool:
    if paragraph.kind is not Kind.OTHER:
        return True
    has_words = any(word.isalpha() and len(word) > 2 for word in paragraph.text.rstrip(".").split())
    return has_words and not any(box.holds_middle_of(paragraph.box) for box in floats)
