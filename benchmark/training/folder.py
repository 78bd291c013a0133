"""Reading an exported folder of pairs (docs/training.md). Does not use Django."""

from pathlib import Path
from typing import Annotated, Any

import msgspec

from accounts.errors import RefusedError
from benchmark.training.recipes import Origin

ORIGIN, ROWS = "pairs.json", "metadata.jsonl"
NO_SPLIT = {
    "train": "There are no training pairs. Build a release whose test and validation shares leave papers to train on.",
    "validation": "There is no validation side to choose a checkpoint by. Build a release with a validation share.",
    "test": "There is no test side to measure the tuned judge on. Build a release with a test share.",
}


class Row(msgspec.Struct):
    id: str
    file_name: Annotated[str, msgspec.Meta(pattern=r"^\w[\w.-]*\Z")]
    prompt: list[dict[str, Any]]
    chosen: list[dict[str, Any]]
    rejected: list[dict[str, Any]]


def read_origin(folder: Path) -> Origin:
    if not (folder / ORIGIN).is_file():
        raise RefusedError(f"{folder} has no {ORIGIN}. Make a folder of pairs with `visionq pairs --out`.")
    try:
        return msgspec.json.decode((folder / ORIGIN).read_bytes(), type=Origin)
    except msgspec.DecodeError as error:
        raise RefusedError(f"{folder / ORIGIN} is damaged, or from a newer Workbench: {error}.") from None


def read_rows(folder: Path, split: str) -> list[dict[str, Any]]:
    path, rows = folder / split / ROWS, []
    for number, line in enumerate(path.read_bytes().splitlines() if path.is_file() else [], 1):
        try:
            rows += [msgspec.json.decode(line, type=Row)] if line.strip() else []
        except msgspec.DecodeError as error:
            raise RefusedError(f"{path}, line {number}: {error}.") from None
    if not rows:
        raise RefusedError(NO_SPLIT[split])
    return list(map(msgspec.structs.asdict, rows))
