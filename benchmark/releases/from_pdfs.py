"""Making an annotations-only export whole again from the papers' PDFs. Needs no database."""

import hashlib
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from accounts.errors import RefusedError
from annotation.blind.layouts import Layout
from benchmark.releases.folder import MANIFEST, QUESTIONS, Line, manifest_in_parts, verify_folder
from benchmark.releases.frozen import Place, Source
from benchmark.releases.pictures import FigurePictures
from papers.extraction.render import render_figures
from papers.png import png_of
from papers.proposals import UnreadableFileError

Figures = dict[Place, list[tuple[Line, Source]]]


class Rebuilt(NamedTuple):
    images: int
    differing: int
    """Another version of the PDF renderer may set some pixels differently."""


def rebuild_images(
    folder: Path, pdfs: Iterable[Path], out: Path, track: Callable[[list[Place]], Iterable[Place]]
) -> Rebuilt:
    manifest = verify_folder(folder)
    if not manifest.omitted:
        raise RefusedError(f"{folder} is not an annotations-only export; it has its images.")
    by_hash = {_sha256(pdf): pdf for pdf in pdfs}
    figures = _figures_in(folder / QUESTIONS, by_hash)
    shutil.copytree(folder, out, dirs_exist_ok=True)
    (out / MANIFEST).unlink()  # Until the end, so that half a rebuild does not pass for a release.
    hashes = {}
    for place in track(list(figures)):
        for path, png in _images(
            by_hash[place.pdf_sha256 or ""], place, figures[place], manifest.summary.settings.layout
        ):
            (out / path).parent.mkdir(exist_ok=True)
            (out / path).write_bytes(png)
            hashes[path] = hashlib.sha256(png).hexdigest()
    with (out / MANIFEST).open("wb") as file:
        file.writelines(manifest_in_parts(manifest.summary, manifest.files | hashes, {}))
    return Rebuilt(len(hashes), sum(manifest.omitted.get(path) != sha256 for path, sha256 in hashes.items()))


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _figures_in(questions: Path, pdfs: dict[str, Path]) -> Figures:
    figures: Figures = defaultdict(list)
    missing: dict[str, str] = {}
    with questions.open("rb") as file:
        for number, text in enumerate(file, 1):
            try:
                line = msgspec.json.decode(text, type=Line)
            except msgspec.DecodeError as error:
                raise RefusedError(f"{QUESTIONS}, line {number}: {error}.") from None
            if line.source and line.source.figure.pdf_sha256 in pdfs:
                figures[line.source.figure].append((line, line.source))
            else:
                missing.setdefault(line.paper_id, f"{line.paper_id} ({QUESTIONS}, line {number})")
    if missing:
        raise RefusedError(
            f"No PDF has the recorded SHA-256 for {', '.join(missing.values())}. papers.jsonl has the titles."
        )
    return figures


def _images(pdf: Path, place: Place, lines: list[tuple[Line, Source]], layout: Layout) -> Iterator[tuple[str, bytes]]:
    try:
        [images] = render_figures(pdf, [(place.page or 1, place.box)])
    except UnreadableFileError as error:
        raise RefusedError(f"{pdf.name}: {error}") from error
    pictures = FigurePictures(lambda: images.clean if place.clean and images.clean else images.printed, place.box)
    for line, source in lines:
        composite, *crops = line.images
        yield composite, png_of(pictures.composite(source, [each.role for each in line.context], layout))
        for path, region in zip(crops, [*source.candidates, *source.context], strict=True):
            yield path, png_of(pictures.crop(region))
