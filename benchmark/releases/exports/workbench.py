"""Our own folder: whole, without pixels, or without answers."""

import hashlib
from collections.abc import Iterator

from django.template.loader import render_to_string

from annotation.blind.question import LETTERS
from benchmark.releases.exports.bundle import Bundle
from benchmark.releases.exports.croissant import croissant_of
from benchmark.releases.folder import CODEBOOK, PAPERS, QUESTIONS, composite_path, crop_path, line_of, pretty
from benchmark.releases.frozen import Frozen
from benchmark.releases.models import Release
from papers.files import sha256_of


def write_folder(bundle: Bundle, release: Release) -> None:
    _write_annotations(bundle, release)
    for path, file in _images(release):
        bundle.add_stored(path, file)
    bundle.add_manifest(release.summary, {})


def write_annotations(bundle: Bundle, release: Release) -> None:
    _write_annotations(bundle, release)
    bundle.add_manifest(release.summary, {path: sha256_of(file) for path, file in _images(release)})


def write_blind_pack(bundle: Bundle, release: Release) -> None:
    """The benchmark set only: a data point's other questions share just the winner's crop, and would give it away."""
    bundle.add("README.md", render_to_string("releases/blind_pack.md").encode())
    bundle.add_lines(
        QUESTIONS,
        (
            {
                "id": alias,
                "question": question.text,
                "choices": list(LETTERS[: len(question.methods)]),
                "composite": f"composites/{alias}.png",
            }
            for alias, question in _aliased(release)
        ),
    )
    for alias, question in _aliased(release):
        bundle.add_stored(f"composites/{alias}.png", question.composite)


def _aliased(release: Release) -> Iterator[tuple[str, Frozen]]:
    """Our ids say nothing. Those of a published set name the paper and the figure, so a hash stands in for them."""
    for question in release.frozen_questions(in_benchmark=True):
        yield (
            f"q_{hashlib.sha256(question.key.encode()).hexdigest()[:16]}"
            if release.summary.published_as
            else question.key,
            question,
        )


def write_card(bundle: Bundle, release: Release, **context: object) -> None:
    context |= {"summary": release.summary, "codebook": release.codebook, "papers": release.paper_details.values()}
    bundle.add("README.md", render_to_string("releases/card.md", context).encode())
    bundle.add("LICENSES.md", render_to_string("releases/licences.md", context).encode())


def _write_annotations(bundle: Bundle, release: Release) -> None:
    write_card(bundle, release, is_folder=True)
    bundle.add(CODEBOOK, pretty(release.codebook))
    bundle.add_lines(PAPERS, release.paper_details.values())
    bundle.add_lines(QUESTIONS, map(line_of, release.frozen_questions()))
    bundle.add("croissant.json", pretty(croissant_of(release.summary, bundle.hashes[QUESTIONS])))


def _images(release: Release) -> Iterator[tuple[str, str]]:
    for question in release.frozen_questions():
        if question.composite:
            yield composite_path(question), question.composite
        yield from ((crop_path(file), file) for file in (*question.crops, *question.context_crops))
