from collections.abc import Iterable
from pathlib import Path

from accounts.errors import RefusedError
from papers.intake.kinds import Kind, kind_of


def require_empty(folder: Path) -> None:
    """Checked before the work starts, so that nothing of the user's is overwritten and no time is lost."""
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise RefusedError(f"{folder} is not empty. Choose a new or empty folder.")


def pdfs_in(paths: Iterable[Path]) -> list[Path]:
    found = []
    for path in paths:
        inside = sorted(file for file in path.rglob("*") if kind_of(file) == Kind.PDF) if path.is_dir() else [path]
        if not inside:
            raise RefusedError(f"There are no PDFs in {path}.")
        found += inside
    return found
