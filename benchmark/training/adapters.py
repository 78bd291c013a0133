"""An adapter's zip: LoRA weights as PEFT loads them, a record of the training, and a model card."""

import json
import shutil
import zipfile
from pathlib import Path
from typing import IO

import msgspec

from accounts.errors import RefusedError
from benchmark.releases.folder import pretty
from benchmark.training.recipes import Record

WEIGHTS = ("adapter_config.json", "adapter_model.safetensors")
RECORD, CARD = "training.json", "README.md"
MAX_BYTES = 4 * 2**30


def pack_adapter(weights: Path, record: Record, target: Path) -> Path:
    with zipfile.ZipFile(target, "w") as archive:
        archive.writestr(zipfile.ZipInfo(CARD), _card(record))
        archive.writestr(zipfile.ZipInfo(RECORD), pretty(record))
        for name in WEIGHTS:
            with (
                (weights / name).open("rb") as source,
                archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as copy,
            ):
                shutil.copyfileobj(source, copy)
    return target


def record_in(file: IO[bytes]) -> Record:
    """Refuses a zip with anything else in it, because a worker will unpack it and load what it finds."""
    try:
        with zipfile.ZipFile(file) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist()}
            if sizes.keys() == {*WEIGHTS, RECORD, CARD} and sum(sizes.values()) <= MAX_BYTES and sizes[RECORD] < 2**25:
                return msgspec.json.decode(archive.read(RECORD), type=Record)
    except (zipfile.BadZipFile, msgspec.DecodeError):
        pass
    raise RefusedError("This is not an adapter.zip as `visionq train` writes it. Upload that file, unchanged.")


def _card(record: Record) -> str:
    origin, recipe = record.origin, record.recipe
    train, validation = origin.splits["train"], origin.splits["validation"]
    chosen = next(each for each in record.curve if (each.split, each.step) == ("validation", record.chosen_step))
    settings = "\n".join(f"| {name} | `{json.dumps(value)}` |" for name, value in msgspec.to_builtins(recipe).items())
    return f"""---
base_model: {json.dumps(recipe.base_model)}
library_name: peft
tags: [lora, dpo, vision-language-judge]
---

# A criterion-conditioned image judge

A LoRA adapter that picks, from two to four lettered images, the one that best meets a stated criterion. It was tuned
with DPO in VisionQ Workbench. Load it with `peft.PeftModel.from_pretrained(base, folder)`.

## Data

Release {origin.release} of {json.dumps(origin.project, ensure_ascii=False)}: {train.pairs:,} pairs from \
{train.questions:,} questions (option orders: {origin.orders}).
{train.with_evidence:,} of the questions have an evidence sentence, and the rest bare letters.

The weights are those of step {record.chosen_step:,} of {record.steps:,}, which had the lowest loss \
({chosen.loss:.4f}; 0.6931 is no change) on {validation.pairs:,} validation pairs.

## Limits

- The right answers are the papers' own claims, so it learns their authors' preferences.
- It has seen {len(origin.papers):,} papers, which {RECORD} lists. A score on any of them says nothing.
- Its base model's licence applies. The crops that it was tuned on remain their authors' and publishers'.

## Settings

| Setting | Value |
|---|---|
{settings}

Trained on {record.device} with {", ".join(f"{name} {version}" for name, version in record.versions.items())}.
"""
