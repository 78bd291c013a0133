"""The format of an exported release (docs/releases.md). Does not use Django."""

import hashlib
from collections.abc import Callable, Collection, Iterator
from itertools import zip_longest
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from accounts.errors import RefusedError
from annotation.blind.question import LETTERS, MAX_CHOICES
from annotation.content import Name, Text
from benchmark.releases.frozen import Frozen, Label, Mode, PaperKey, QuestionKey, SideName, Source, Summary
from papers.intake.kinds import is_hidden

FORMAT_VERSION = 1
MANIFEST, QUESTIONS, PAPERS, CODEBOOK = "manifest.json", "questions.jsonl", "papers.jsonl", "codebook.json"
MAX_FAULTS_SHOWN = 5

ImagePath = Annotated[str, Meta(pattern=r"^(?:crops|composites)/\w[\w.+=() -]*\.png\Z")]
LongText = Annotated[str, Meta(max_length=20_000, pattern=r"^[^\x00]*\Z")]


class ContextCrop(msgspec.Struct):
    role: Literal["input", "reference"]
    crop: ImagePath | None


class Line(msgspec.Struct):
    id: QuestionKey
    paper_id: PaperKey
    split: SideName
    in_benchmark: bool
    in_training: bool
    question: LongText
    choices: list[str]
    answer: str
    methods: Annotated[list[Name], Meta(min_length=2, max_length=MAX_CHOICES)]
    axis: Label
    leaf: Label
    mode: Mode
    claim: Text
    criterion: Text
    composite: ImagePath | None
    crops: list[ImagePath]
    context: list[ContextCrop]
    failed_gates: list[Label]
    source: Source | None

    def __post_init__(self) -> None:
        if self.choices != list(LETTERS[: len(self.methods)]) or self.answer not in self.choices:
            raise ValueError("`choices` must be one letter for each method, and `answer` one of them")
        if len(self.crops) != (len(self.methods) if self.composite else 0):
            raise ValueError("`crops` must name one file for each method")

    @property
    def images(self) -> list[str]:
        return list(filter(None, [self.composite, *self.crops, *(each.crop for each in self.context)]))


class Manifest(msgspec.Struct, kw_only=True):
    format_version: int
    summary: Summary
    files: dict[str, str]
    omitted: dict[str, str] = {}
    """In an annotations-only export: the SHA-256 that each image should have when it is rebuilt."""


def line_of(question: Frozen) -> Line:
    letters = list(LETTERS[: len(question.methods)])
    context = zip_longest(question.context_roles, map(crop_path, question.context_crops))
    fields = {
        "id": question.key,
        "paper_id": question.paper_key,
        "split": question.side,
        "question": question.text,
        "choices": letters,
        "answer": letters[question.winner],
        "composite": composite_path(question) if question.composite else None,
        "crops": [crop_path(file) for file in question.crops],
        "context": [{"role": role, "crop": crop} for role, crop in context],
        "failed_gates": question.failed_gates.split(),
    }
    return msgspec.convert(msgspec.structs.asdict(question) | fields, Line, from_attributes=True)


def frozen_of(line: Line, store: Callable[[str], str]) -> Frozen:
    """`store` keeps the image at a path, and returns the stored file's name."""
    return Frozen(
        key=line.id,
        paper_key=line.paper_id,
        side=line.split,
        in_benchmark=line.in_benchmark,
        in_training=line.in_training,
        axis=line.axis,
        leaf=line.leaf,
        mode=line.mode,
        claim=line.claim,
        criterion=line.criterion,
        text=line.question,
        methods=line.methods,
        winner=line.choices.index(line.answer),
        crops=[store(path) for path in line.crops],
        context_roles=[each.role for each in line.context],
        context_crops=[store(each.crop) for each in line.context if each.crop],
        composite=store(line.composite) if line.composite else "",
        failed_gates=" ".join(["", *line.failed_gates, ""]) if line.failed_gates else "",
        source=line.source,
    )


def composite_path(question: Frozen) -> str:
    return f"composites/{question.key}.png"


def crop_path(file: str) -> str:
    return f"crops/{PurePosixPath(file).stem[:24]}.png"


def pretty(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def manifest_in_parts(summary: Summary, files: dict[str, str], omitted: dict[str, str]) -> Iterator[bytes]:
    """Laid out as by `pretty`. A large release's list of files would otherwise be in memory several times over."""
    yield pretty({"format_version": FORMAT_VERSION, "summary": summary}).removesuffix(b"\n}\n")
    for field, hashes in ((b"files", files), (b"omitted", omitted)):
        yield b',\n  "%s": {' % field
        for index, path in enumerate(sorted(hashes)):
            yield b'%s\n    %s: "%s"' % (b"," if index else b"", msgspec.json.encode(path), hashes[path].encode())
        yield b"\n  }" if hashes else b"}"
    yield b"\n}\n"


def read_manifest(content: bytes) -> Manifest:
    try:
        version = msgspec.json.decode(content, type=dict[str, msgspec.Raw]).get("format_version", b"null")
        if bytes(version) != str(FORMAT_VERSION).encode():
            raise RefusedError(f"{MANIFEST} is not of format version {FORMAT_VERSION}. A newer Workbench may read it.")
        return msgspec.json.decode(content, type=Manifest)
    except msgspec.DecodeError as error:
        raise RefusedError(f"{MANIFEST} is damaged: {error}.") from None


def verify_folder(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise RefusedError(f"{folder} has no {MANIFEST}, so it is not an exported release.")
    manifest = read_manifest((folder / MANIFEST).read_bytes())
    present = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    if faults := list(_faults(manifest, folder, present)):
        more = f", and {len(faults) - MAX_FAULTS_SHOWN} more" if len(faults) > MAX_FAULTS_SHOWN else ""
        raise RefusedError(f"{'; '.join(faults[:MAX_FAULTS_SHOWN])}{more}.")
    return manifest


def _faults(manifest: Manifest, folder: Path, present: Collection[str]) -> Iterator[str]:
    for name in sorted(present):
        if name != MANIFEST and name not in manifest.files and not is_hidden(PurePosixPath(name)):
            yield f"{name} is not in the manifest"
    for name, expected in manifest.files.items():
        if name not in present:
            yield f"{name} is missing"
            continue
        with (folder / name).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != expected:
                yield f"{name} has changed"
