"""Importing our own folder."""

import hashlib
from collections import Counter
from pathlib import PurePosixPath

import msgspec

from accounts.errors import RefusedError
from benchmark.releases.folder import CODEBOOK, PAPERS, QUESTIONS, Line, frozen_of, read_manifest
from benchmark.releases.frozen import Frozen, PaperDetails, counts_of
from benchmark.releases.imports.reading import FAULTY, FaultError, Reader
from benchmark.releases.publishing import Contents
from papers.png import SIGNATURE
from taxonomy.codebook import Codebook


def read_folder(reader: Reader, manifest_path: PurePosixPath) -> Contents:
    root, archive = manifest_path.parent, reader.archive
    manifest = read_manifest(archive.read(manifest_path))
    if manifest.omitted:
        raise RefusedError("It has annotations only. Make it whole with `visionq rebuild`, and import the result.")
    for name in (QUESTIONS, PAPERS, CODEBOOK):
        if root / name not in archive.members:
            raise RefusedError(f"Its {name} is missing.")
        if hashlib.sha256(archive.read(root / name)).hexdigest() != manifest.files.get(name):
            reader.fault(root / name, None, "It has changed since it was exported.")
    try:
        codebook = msgspec.json.decode(archive.read(root / CODEBOOK), type=Codebook)
    except msgspec.DecodeError as error:
        raise RefusedError(f"{CODEBOOK} is damaged: {error}.") from None
    leaves, axes = {leaf.name for leaf in codebook.leaves}, {axis.name for axis in codebook.axes}

    def store(path: str) -> str:
        png = reader.image(root, path)
        if hashlib.sha256(png).hexdigest() != manifest.files.get(path) or not png.startswith(SIGNATURE):
            raise FaultError(f"The image {path} has changed since it was exported.")
        return reader.store(png)

    questions: dict[str, Frozen] = {}
    for number, line in reader.lines(root / QUESTIONS, Line):
        try:
            if line.leaf not in leaves or line.axis not in axes:
                raise FaultError(f"“{line.axis} > {line.leaf}” is not in its codebook.")
            if line.id in questions:
                raise FaultError(f"The id {line.id} has been used already.")
            questions[line.id] = frozen_of(line, store)
        except FaultError as fault:
            reader.fault(root / QUESTIONS, number, str(fault))

    summary = manifest.summary
    dropped = Counter(summary.dropped_questions) + Counter({FAULTY: summary.counts.questions - len(questions)})
    summary = msgspec.structs.replace(summary, counts=counts_of(questions.values()), dropped_questions=dict(dropped))
    papers = {paper.id: paper for _, paper in reader.lines(root / PAPERS, PaperDetails)}
    return Contents(summary, msgspec.json.encode(codebook).decode(), papers, list(questions.values()))
