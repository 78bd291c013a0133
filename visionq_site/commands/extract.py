from pathlib import Path

from accounts.errors import RefusedError
from papers.extraction.batch import extract_files
from papers.text import count_of
from visionq_site.commands.folders import pdfs_in
from visionq_site.commands.progress import progress_bar


def extract(paths: list[Path], out: Path) -> None:
    pdfs = pdfs_in(paths)
    out.mkdir(parents=True, exist_ok=True)
    failed = 0
    with progress_bar() as bar:
        for pdf, error in bar.track(extract_files(pdfs, out), total=len(pdfs), description="Extracting"):
            if error:
                bar.print(f"{pdf.name}: {error}")
                failed += 1
    if failed:
        raise RefusedError(f"{failed} of {count_of(len(pdfs), 'PDF')} could not be read.")
