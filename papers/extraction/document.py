"""Opening a PDF, or saying why it cannot be used."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pymupdf

from papers.extraction.damage import met_lost_content
from papers.proposals import UnreadableFileError

MAX_PAGES = 1000
HEADER_BYTES = 1024
TAIL_BYTES = 1 << 20

EMPTY = "The file is empty. Download or export the PDF again."
NOT_A_PDF = "The file is not a PDF. If it came from a publisher's site it may be a sign-in page: download it again."
CUT_SHORT = "The PDF is truncated: its end is missing, as after an interrupted download. Download it again."
DAMAGED = "The PDF is damaged and cannot be read. Download or export it again."
ENCRYPTED = "The PDF is encrypted and needs a password. Open it with the password and save a copy without one."
NO_TEXT = (
    "The PDF has no text layer; it is probably a scan. "
    "Use the publisher's or the authors' version, or upload its figures as images."
)


@contextmanager
def open_pdf(path: Path) -> Iterator[pymupdf.Document]:
    """Raises UnreadableFileError, also for damage that shows only once the pages are read."""
    # Real papers are full of harmless faults, and MuPDF would print each.
    pymupdf.TOOLS.mupdf_display_errors(False)
    pymupdf.TOOLS.reset_mupdf_warnings()
    _check_ends(path)
    try:
        with pymupdf.open(path, filetype="pdf") as document:
            _check_document(document)
            yield document
            if met_lost_content():
                raise UnreadableFileError(DAMAGED)
    except (pymupdf.FileDataError, pymupdf.mupdf.FzErrorBase) as error:
        raise UnreadableFileError(DAMAGED) from error
    finally:
        # MuPDF keeps decoded images and its warnings for the life of the process.
        pymupdf.TOOLS.store_shrink(100)
        pymupdf.TOOLS.reset_mupdf_warnings()


def _check_document(document: pymupdf.Document) -> None:
    if document.needs_pass:
        raise UnreadableFileError(ENCRYPTED)
    pages = document.page_count
    if not pages:
        raise UnreadableFileError(DAMAGED)
    if pages > MAX_PAGES:
        raise UnreadableFileError(
            f"The PDF has {pages:,} pages, and the limit is {MAX_PAGES:,}. Split it into its papers or chapters."
        )


def _check_ends(path: Path) -> None:
    """MuPDF would rebuild a truncated file in silence, without the pages or pictures that were cut off."""
    size = path.stat().st_size
    if not size:
        raise UnreadableFileError(EMPTY)
    with path.open("rb") as file:
        if b"%PDF-" not in file.read(HEADER_BYTES):
            raise UnreadableFileError(NOT_A_PDF)
        file.seek(max(size - TAIL_BYTES, 0))
        _, marker, after = file.read().rpartition(b"%%EOF")
    # A linearised or updated file has earlier end markers too; objects follow those.
    if not marker or re.search(rb"\d+ \d+ obj", after):
        raise UnreadableFileError(CUT_SHORT)
