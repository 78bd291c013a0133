"""Importing the public VisionQ release, in either of its layouts. Its bench and its pool each become a release."""

import io
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

import msgspec
from PIL import Image, UnidentifiedImageError

from accounts.errors import RefusedError
from annotation.blind.layouts import Layout, compose_in
from annotation.blind.lettering import label_of
from annotation.gates.completeness import REFERENCE_AXIS
from benchmark.releases.frozen import Frozen, Mode, PaperDetails, Settings, Summary, counts_of
from benchmark.releases.imports import published
from benchmark.releases.imports.audit import failed_gates
from benchmark.releases.imports.published import DataPoint, PublishedBox, Record
from benchmark.releases.imports.reading import FAULTY, FaultError, Reader
from benchmark.releases.publishing import Contents
from benchmark.releases.split import cap_training
from papers.intake.details_table import read_details
from papers.intake.kinds import MAX_IMAGE_PIXELS
from papers.png import png_of
from papers.proposals import UnreadableFileError
from taxonomy.codebook import starter_codebook

BENCH = ("benchmark/test_questions.jsonl", "bench/test_questions.jsonl")
POOL = ("mcq/dpo_v5_1.jsonl", "mcq/pool.jsonl")
MAX_CONTEXT = 3


@dataclass
class PublishedSet:
    name: str
    path: PurePosixPath
    layout: Layout
    image_root: PurePosixPath | None

    @property
    def is_bench(self) -> bool:
        return self.layout == Layout.BENCH


class VisionQImport:
    def __init__(self, reader: Reader) -> None:
        self.reader, self.codebook = reader, starter_codebook()
        self.papers = self._papers()
        path = reader.find("data_points.jsonl")
        self.boxes = (
            {point.data_point_key: point.evidence.bboxes for _, point in reader.lines(path, DataPoint)} if path else {}
        )

    def read(self) -> list[Contents]:
        kinds = [("VisionQ bench", BENCH, Layout.BENCH, "bench"), ("VisionQ MCQ pool", POOL, Layout.JUDGE, "mcq")]
        return [
            self._read_set(PublishedSet(name, path, layout, self._image_root(folder)))
            for name, endings, layout, folder in kinds
            if (path := self.reader.find(*endings))
        ]

    def _image_root(self, own_folder: str) -> PurePosixPath | None:
        """Crops lie at <root>/<paper>/figures/<figure>/crops/. The first release has a root for each set."""
        roots = {
            path.parents[4]
            for path in self.reader.archive.members
            if len(path.parts) > 4 and path.parent.name == "crops"
        }
        named = sorted(root for root in roots if root.name in {own_folder, "images"})
        unclaimed = sorted(root for root in roots if root.name not in {"bench", "mcq"})
        return next(iter(named + unclaimed), None)

    def _papers(self) -> dict[str, PaperDetails]:
        if (path := self.reader.find("papers.csv", "paper_list.csv")) is None:
            return {}
        try:
            rows = read_details(self.reader.archive.read(path), ["paper_id"])
        except UnreadableFileError as error:
            self.reader.note(path, None, f"The papers' details are left out. {error}")
            return {}
        papers = {}
        for row in rows:
            try:
                papers[row.file] = msgspec.convert({"id": row.file, **row.details}, PaperDetails)
            except msgspec.ValidationError as error:
                self.reader.note(path, row.line, f"This paper's details are left out: {error}.")
        return papers

    def _read_set(self, chosen: PublishedSet) -> Contents:
        reader, path = self.reader, chosen.path
        if chosen.image_root is None:
            reader.note(path, None, "There are no images for this set, so it can be audited but not judged.")
        side_of = (lambda record: "test") if chosen.is_bench else self._pool_sides(path)
        scored = self._scored_ids() if chosen.is_bench else None
        questions: dict[str, Frozen] = {}
        dropped, audit, filtered = Counter[str](), Counter[str](), set()
        for number, record in reader.lines(path, Record):
            try:
                if record.id in questions:
                    raise FaultError(f"The id {record.id} has been used already.")
                if reason := _unscored(record, scored) if chosen.is_bench else None:
                    reader.note(path, number, f"The authors do not score {record.id}: {reason}.")
                    dropped[f"Not scored by its authors ({reason})"] += 1
                    continue
                question = questions[record.id] = self._question(record, side_of(record), chosen, number)
            except FaultError as fault:
                reader.fault(path, number, str(fault))
                continue
            audit.update(question.failed_gates.split())
            filtered |= {record.id} if any(map(published.PLACEHOLDER_LABEL.search, record.methods)) else set()
        dropped[FAULTY] = reader.report.faults_by_file.get(str(path), 0)

        settings = (
            Settings(test=100, validation=0, layout=chosen.layout)
            if chosen.is_bench
            else Settings(layout=chosen.layout)
        )
        cap_training(
            [question for question in questions.values() if question.key not in filtered], settings.leaf_cap, 0
        )
        summary = Summary(
            project=chosen.name,
            counts=counts_of(questions.values()),
            settings=settings,
            codebook_version=1,
            shows_context=False,
            published_as=chosen.name,
            dropped_questions=dict(sorted((+dropped).items())),
            failed_gates=dict(audit.most_common()),
        )
        return Contents(summary, msgspec.json.encode(self.codebook).decode(), self.papers, list(questions.values()))

    def _scored_ids(self) -> set[str] | None:
        path = self.reader.find("scored_ids.txt")
        return set(self.reader.archive.read(path).decode("utf-8-sig", "replace").split()) if path else None

    def _pool_sides(self, pool: PurePosixPath) -> Callable[[Record], str]:
        """The second release lists each side's papers; the first lists only its test questions."""
        if path := self.reader.find("split_strat_v1.json"):
            try:
                split = msgspec.json.decode(self.reader.archive.read(path), type=published.SplitFile)
            except msgspec.DecodeError as error:
                raise RefusedError(f"{path} is damaged: {error}.") from None
            sides = dict.fromkeys(split.val, "validation") | dict.fromkeys(split.test, "test")
            return lambda record: sides.get(record.paper_id, "train")
        if path := self.reader.find("judge/test_questions.jsonl"):
            held_out = {question.id for _, question in self.reader.lines(path, published.Identified)}
            return lambda record: "test" if record.id in held_out else "train"
        self.reader.note(pool, None, "There is no split file, so every question of the pool is on the train side.")
        return lambda record: "train"

    def _question(self, record: Record, side: str, chosen: PublishedSet, line: int) -> Frozen:
        if record.choices != [label_of(index) for index in range(len(record.methods))] or len(
            record.image_paths
        ) != len(record.methods):
            raise FaultError("Its choices, methods and image paths do not correspond.")
        if not record.answer_known or record.answer not in record.choices:
            raise FaultError("Its answer is unknown, or not one of its choices.")
        leaf_name = published.FINAL_NAMES.get(record.leaf_name, record.leaf_name)
        leaf = next((leaf for leaf in self.codebook.leaves if leaf.name == leaf_name), None)
        if leaf is None:
            raise FaultError(f"The leaf “{record.leaf_name}” is unknown.")
        # The published axis is kept even where the leaf belongs to another, so that scores by axis match the paper's.
        axis = (
            record.v5_taxonomy_axis or next(iter(record.leaf_path), None) or self.codebook.axis_by_key[leaf.axis].name
        )
        axis = published.FINAL_NAMES.get(axis, axis)
        if axis not in {known.name for known in self.codebook.axes}:
            raise FaultError(f"The axis “{axis}” is unknown.")
        question = Frozen(
            key=record.id,
            paper_key=record.paper_id,
            side=side,
            in_benchmark=chosen.is_bench,
            axis=axis,
            leaf=leaf.name,
            mode=Mode.REFERENCE_PAIR if leaf.axis == REFERENCE_AXIS else Mode.PAIR_COMPARE,
            claim=record.v5_claim_raw or "",
            criterion=record.v5_visual_attr or "",
            text=record.question,
            methods=record.methods,
            winner=record.choices.index(record.answer),
            context_roles=[],
        )
        crops = self._add_images(question, record, chosen, line) if chosen.image_root else []
        paper = self.papers.setdefault(record.paper_id, PaperDetails(record.paper_id, record.v5_paper_title or ""))
        if failed := failed_gates(question, crops, paper.title, self.codebook):
            question.failed_gates = f" {' '.join(failed)} "
        return question

    def _add_images(self, question: Frozen, record: Record, chosen: PublishedSet, line: int) -> list[Image.Image]:
        """References are kept beside the question. As published, its composite does not show them."""
        crops = [self._crop(chosen, path, line) for path in record.image_paths]
        context = []
        for box in _references(self.boxes.get(record.data_point_key, []), record):
            try:
                context.append(self._crop(chosen, box.crop_path or "", line))
                question.context_roles.append("input" if "input" in (box.method_raw or "").lower() else "reference")
            except FaultError as fault:
                self.reader.note(chosen.path, line, f"A reference is left out. {fault}")
        question.composite = "unstored"
        if not self.reader.dry_run:
            question.crops, question.context_crops = (
                [self.reader.store(png_of(crop)) for crop in group] for group in (crops, context)
            )
            question.composite = self.reader.store(png_of(compose_in(chosen.layout, crops, [])))
        return crops

    def _crop(self, chosen: PublishedSet, path: str, line: int) -> Image.Image:
        content = self.reader.image(chosen.image_root or PurePosixPath(), path)
        try:
            image = Image.open(io.BytesIO(content), formats=["PNG", "JPEG"])
        except (UnidentifiedImageError, Image.DecompressionBombError, OSError):
            raise FaultError(f"{path} is not a PNG or JPEG image of a usual size.") from None
        if image.width * image.height > MAX_IMAGE_PIXELS:
            raise FaultError(f"{path} has more than {MAX_IMAGE_PIXELS // 10**6} million pixels.")
        try:
            image.load()
        except (OSError, SyntaxError):
            image.tile = []  # Keeps the rows that were decoded.
            self.reader.note(
                chosen.path, line, f"{path} is cut short. It is used as far as it goes, as its authors do."
            )
        return image.convert("RGB")


def _unscored(record: Record, scored: set[str] | None) -> str | None:
    reason = published.ineligibility(record.methods)
    if scored is None:
        return reason
    return None if record.id in scored else reason or "not in scored_ids.txt"


def _references(boxes: list[PublishedBox], record: Record) -> list[PublishedBox]:
    others = (box for box in boxes if box.bbox_type == "main" and box.crop_path not in {None, *record.image_paths})
    by_label = {box.method_raw: box for box in others if published.REFERENCE_LABEL.search(box.method_raw or "")}
    return list(by_label.values())[:MAX_CONTEXT]
