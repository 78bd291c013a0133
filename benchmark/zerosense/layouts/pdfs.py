"""Layouts from a PDF's own text layer."""

import random
from pathlib import Path

from benchmark.zerosense.layouts.layout import Block, Layout, Origin
from benchmark.zerosense.made import Problem
from benchmark.zerosense.scripts import HAN
from papers.extraction.document import open_pdf
from papers.extraction.graphics import Graphics
from papers.extraction.page import read_page
from papers.extraction.paragraphs import Kind, Paragraph, find_paragraphs
from papers.extraction.passages import Vocabulary
from papers.extraction.typography import measure_typography

FEWEST_WORDS = 8
NO_RUNNING_TEXT = "It has no running text. If it is a scan, add its pages as images."


def pdf_pages(name: str, path: Path, wanted: int, seed: int) -> list[Layout | Problem]:
    """A seeded choice of up to `wanted` pages with text, and the pages without that came up on the way."""
    with open_pdf(path) as document:
        pages = [read_page(source) for source in document.pages()]
    typography, vocabulary = measure_typography(pages), Vocabulary(pages)
    found: dict[int, Layout | Problem] = {}
    for page in random.Random(f"{seed} {name}").sample(pages, len(pages)):
        blocks = [
            Block(paragraph.box.clipped(page.box), vocabulary.join(line.text for line in paragraph.lines))
            for paragraph in find_paragraphs(page, Graphics(), typography)
            if _is_running_text(paragraph)
        ]
        title = f"{name}, page {page.number}"
        if blocks:
            found[page.number] = Layout(title, page.box.width, page.box.height, blocks, Origin(path, page.number))
            if (wanted := wanted - 1) == 0:
                break
        else:
            found[page.number] = Problem(title, NO_RUNNING_TEXT)
    return [found[number] for number in sorted(found)]


def _is_running_text(paragraph: Paragraph) -> bool:
    """Table cells, formulas and the labels of figures have no reading order to score."""
    words = paragraph.text.split()
    is_wordy = sum(word.isalpha() and len(word) > 1 for word in words) >= max(FEWEST_WORDS, len(words) / 2)
    is_chinese = len(HAN.findall(paragraph.text)) >= FEWEST_WORDS
    return paragraph.lines[0].level and (paragraph.kind is not Kind.OTHER or is_wordy or is_chinese)
