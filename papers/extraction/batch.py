"""Many PDFs extracted to JSON files, on all cores."""

import os
from collections.abc import Iterator
from concurrent.futures import Future, as_completed
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import msgspec
from pebble import ProcessExpired, ProcessPool

from papers.extraction.paper import extract_paper
from papers.proposals import FoundPaper, UnreadableFileError
from taxonomy.codebook import Codebook, starter_codebook

SECONDS_PER_FILE = 600


def extract_files(pdfs: list[Path], out: Path) -> Iterator[tuple[Path, str | None]]:
    """Writes `<stem>.json` for each PDF, and yields each as it ends, with the reason if it failed."""
    out.mkdir(parents=True, exist_ok=True)
    by_stem: dict[str, Path] = {}
    for pdf in pdfs:
        # Folded, because many file systems take "A.json" and "a.json" for one file.
        first = by_stem.setdefault(pdf.stem.casefold(), pdf)
        if first.resolve() != pdf.resolve():
            yield pdf, f"Its result would overwrite that of {first}. Rename one of the two files."
    workers = max(min(os.cpu_count() or 1, len(by_stem)), 1)
    pool = ProcessPool(max_workers=workers, context=get_context("spawn"))
    try:
        running: dict[Future[None], Path] = {
            pool.schedule(_extract_to, (pdf, out), timeout=SECONDS_PER_FILE): pdf for pdf in by_stem.values()
        }
        for future in as_completed(running):
            yield running[future], _failure(future)
    finally:
        pool.stop()
        pool.join()


def as_record(paper: FoundPaper, file_name: str, codebook: Codebook) -> dict[str, Any]:
    """The paper as `visionq extract` writes it: proposals inside their figure, and leaves by name."""
    record: dict[str, Any] = {"file": file_name, **msgspec.to_builtins(paper)}
    del record["passages"]
    for figure in record["figures"]:
        figure |= figure.pop("proposals")
        for claim in figure["claims"]:
            claim["leaves"] = [codebook.leaf_by_key[key].name for key in claim["leaves"]]
    return record


def _extract_to(pdf: Path, out: Path) -> None:
    codebook = starter_codebook()
    record = as_record(extract_paper(pdf, codebook), pdf.name, codebook)
    (out / f"{pdf.stem}.json").write_bytes(msgspec.json.format(msgspec.json.encode(record)))


def _failure(future: Future[None]) -> str | None:
    match future.exception():
        case None:
            return None
        case UnreadableFileError() as error:
            return str(error)
        case TimeoutError():
            return f"Reading the PDF took over {SECONDS_PER_FILE} seconds. Print it to a new PDF and try that."
        case ProcessExpired():
            return "The PDF crashed the parser. Print it to a new PDF and try that."
        case OSError() as error:
            return f"{error.strerror}: {error.filename}"
        case error:
            return f"Extraction failed ({error!r}). Please report this, with the PDF if you may."
