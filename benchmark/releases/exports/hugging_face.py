"""Folders that `datasets.load_dataset` opens. Their train split is the training set, so it is capped by leaf."""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

from django.conf import settings

from annotation.blind.question import seeded_rank
from benchmark.releases.exports.bundle import Bundle
from benchmark.releases.exports.workbench import write_card
from benchmark.releases.folder import line_of
from benchmark.releases.frozen import Frozen
from benchmark.releases.models import Release
from papers import files

SPLITS: dict[str, dict[str, object]] = {
    "train": {"in_training": True},
    "validation": {"side": "validation"},
    "test": {"side": "test"},
}
TEXT_COLUMNS = ("id", "paper_id", "question", "answer", "axis", "leaf", "mode")
LIST_COLUMNS = ("choices", "methods")
ROWS_PER_GROUP = 50


def write_image_folder(bundle: Bundle, release: Release) -> None:
    write_card(bundle, release)
    for split, conditions in _splits(release):
        questions = partial(release.frozen_questions, **conditions)
        bundle.add_lines(f"{split}/metadata.jsonl", ({"file_name": _file_name(q), **_row(q)} for q in questions()))
        for question in questions():
            bundle.add_stored(f"{split}/{_file_name(question)}", question.composite)


def write_parquet(bundle: Bundle, release: Release) -> None:
    # Both come with the parquet extra.
    import pyarrow as pa
    import pyarrow.parquet as pq

    columns = {
        "image": pa.struct([("bytes", pa.binary()), ("path", pa.string())]),
        **dict.fromkeys(TEXT_COLUMNS, pa.string()),
        **dict.fromkeys(LIST_COLUMNS, pa.list_(pa.string())),
        "in_benchmark": pa.bool_(),
    }
    schema = pa.schema(columns, {"huggingface": json.dumps({"info": {"features": {"image": {"_type": "Image"}}}})})
    write_card(bundle, release)
    for split, conditions in _splits(release):
        rows = (
            {"image": {"bytes": files.read(q.composite)}, **_row(q)} for q in release.frozen_questions(**conditions)
        )
        with tempfile.TemporaryFile(dir=settings.TEMP_DIR) as file:
            with pq.ParquetWriter(file, schema) as writer:
                while group := list(islice(rows, ROWS_PER_GROUP)):
                    writer.write_table(pa.Table.from_pylist(group, schema))
            file.seek(0)
            bundle.add(f"data/{split}-00000-of-00001.parquet", iter(partial(file.read, 2**20), b""))


def _splits(release: Release) -> Iterator[tuple[str, dict[str, object]]]:
    return (
        (split, conditions) for split, conditions in SPLITS.items() if release.questions.filter(**conditions).exists()
    )


def _file_name(question: Frozen) -> str:
    """Not its id, in which `datasets` might find a word such as "test" and take it for a split."""
    return f"{seeded_rank(question.key).hex()[:24]}.png"


def _row(question: Frozen) -> dict[str, Any]:
    line = line_of(question)
    return {name: getattr(line, name) for name in (*TEXT_COLUMNS, *LIST_COLUMNS, "in_benchmark")}
