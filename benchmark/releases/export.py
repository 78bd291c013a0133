"""The files of a release's archive."""

import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
from django.core.files.storage import default_storage
from django.template.loader import render_to_string

from benchmark.releases.models import Question, Release
from papers import files
from taxonomy.codebook import Codebook


def members_of(
    questions: Sequence[Question], summary: dict[str, Any], codebook: Codebook
) -> Iterator[tuple[str, bytes]]:
    yield "README.md", render_to_string("releases/card.md", {"summary": summary, "codebook": codebook}).encode()
    yield "codebook.json", msgspec.json.format(msgspec.json.encode(codebook)) + b"\n"
    yield "questions.jsonl", msgspec.json.Encoder().encode_lines(map(_line, questions))
    for question in questions:
        yield _composite_path(question), files.read(question.composite)
    crops = {crop for question in questions for crop in (*question.crops, *(file for _, file in question.context))}
    for crop in sorted(crops):
        yield _crop_path(crop), files.read(crop)


def export_folder(release: Release, folder: Path) -> None:
    with default_storage.open(release.archive) as file, zipfile.ZipFile(file) as archive:
        archive.extractall(folder)


def _line(question: Question) -> dict[str, Any]:
    return {
        "id": question.key,
        "paper_id": question.paper_key,
        "paper_title": question.paper_title,
        "split": question.side,
        "question": question.text,
        "choices": list(question.letters),
        "answer": question.answer,
        "methods": question.methods,
        "axis": question.axis,
        "leaf": question.leaf,
        "claim": question.claim,
        "composite": _composite_path(question),
        "crops": [_crop_path(crop) for crop in question.crops],
        "context": [{"role": role, "crop": _crop_path(file)} for role, file in question.context],
    }


def _composite_path(question: Question) -> str:
    return f"composites/{question.key}.png"


def _crop_path(file: str) -> str:
    return f"crops/{files.sha256_of(file)[:24]}.png"
