"""Codebooks as files: ours, in JSON or TOML, and the VisionQ authors' tree."""

import json
import tomllib
from enum import StrEnum
from itertools import islice
from typing import Any

import msgspec

from accounts.errors import RefusedError
from benchmark.curation.codebook.tree import from_tree, to_tree
from taxonomy.codebook import Codebook, key_for, plain_question, tidy_name
from taxonomy.faults import faults_in

MAX_BYTES = 2 * 2**20
FAULTS_TOLD = 3


class Format(StrEnum):
    WORKBENCH = "workbench"
    VISIONQ = "visionq"

    @property
    def file_name(self) -> str:
        return "taxonomy_codebook.json" if self == Format.VISIONQ else "codebook.json"


def export_codebook(codebook: Codebook, number: int, format: Format = Format.WORKBENCH) -> bytes:
    document = to_tree(codebook, number) if format == Format.VISIONQ else codebook
    return msgspec.json.format(msgspec.json.encode(document)) + b"\n"


def read_codebook(name: str, content: bytes, current: Codebook) -> Codebook:
    """`current` lends its keys, and whatever else the authors' format has no place for."""
    if len(content) > MAX_BYTES:
        raise RefusedError(f"{name} is larger than {MAX_BYTES // 2**20} MB, which is more than any codebook needs.")
    is_toml = name.lower().endswith(".toml")
    try:
        document = tomllib.loads(content.decode("utf-8-sig")) if is_toml else json.loads(content)
    except UnicodeDecodeError:
        raise RefusedError(f"{name} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise RefusedError(f"{name} is not valid {'TOML' if is_toml else 'JSON'}: {error}.") from None
    if not isinstance(document, dict) or not document.keys() & {"leaves", "children"}:
        raise RefusedError(f"{name} is not a codebook: it has neither “leaves” nor “children”.")
    try:
        is_tree = "children" in document
        codebook = from_tree(document, current) if is_tree else msgspec.convert(_completed(document), Codebook)
    except (msgspec.ValidationError, RefusedError, RecursionError, UnicodeError) as error:
        raise RefusedError(f"{name}: {str(error).rstrip('.')}.") from None
    if faults := list(islice(faults_in(codebook), FAULTS_TOLD)):
        raise RefusedError(f"{name}: {' '.join(faults)}")
    return codebook


def _completed(document: dict[str, Any]) -> dict[str, Any]:
    """A file that is written by hand can leave out keys and questions, and give an axis or group by its name."""
    keys: dict[str, dict[str, Any]] = {}
    for kind, field in {"axes": "axis", "groups": "group", "leaves": "leaf", "reasons": "reason"}.items():
        entries, keys[field] = document.get(kind), {}
        for entry in entries if isinstance(entries, list) else []:
            if isinstance(entry, dict) and isinstance(entry.get("name"), str):
                entry["name"] = name = tidy_name(entry["name"])
                keys[field][name.casefold()] = entry.setdefault("key", key_for(name))
                if kind == "leaves":
                    entry.setdefault("question", plain_question(name))
                for holder in ("axis", "group"):
                    if isinstance(entry.get(holder), str):
                        entry[holder] = keys.get(holder, {}).get(tidy_name(entry[holder]).casefold(), entry[holder])
    return document
