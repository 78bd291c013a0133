"""A folder in the layout of the VisionQ authors' second release, for their scripts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from annotation.blind.lettering import label_of
from annotation.blind.question import LETTERS
from annotation.gates.mentions import OWN_METHOD, SELF_REFERENCE, name_pattern
from benchmark.releases.exports.bundle import Bundle
from benchmark.releases.exports.workbench import write_card
from benchmark.releases.folder import pretty
from benchmark.releases.frozen import Frozen
from benchmark.releases.models import Release
from papers.spreadsheets import csv_line

SPLIT_FILES = {"train": "train", "validation": "val", "test": "test"}


class Placed(NamedTuple):
    """A question under the authors' names. Each has a group of its own, so that their join key finds only its boxes."""

    question: Frozen
    paper: str
    figure: str
    row: str
    first_box: int

    @property
    def id(self) -> str:
        return f"{self.paper}__{self.figure}__{self.row}"

    @property
    def data_point_key(self) -> str:
        return f"{self.paper}/{self.figure}::{self.row}"

    @property
    def crop_paths(self) -> list[str]:
        count = len(self.question.crops) + len(self.question.context_crops)
        return [
            f"{self.paper}/figures/{self.figure}/crops/bbox_{self.first_box + n:02}_panel.png" for n in range(count)
        ]


def write_visionq(bundle: Bundle, release: Release) -> None:
    write_card(bundle, release)
    bench = [placed for placed in _placed(release) if placed.question.in_benchmark]
    bundle.add_lines("data/bench/test_questions.jsonl", map(_record, bench))
    bundle.add("data/bench/scored_ids.txt", "".join(f"{placed.id}\n" for placed in bench).encode())
    bundle.add_lines("data/bench/data_points.jsonl", map(_data_point, _placed(release)))
    bundle.add_lines("data/mcq/pool.jsonl", map(_record, _placed(release)))
    papers = {}
    for side, name in SPLIT_FILES.items():
        kept = (
            each
            for each in _placed(release)
            if each.question.side == side and (side != "train" or each.question.in_training)
        )
        bundle.add_lines(f"data/mcq/{name}.jsonl", map(_record, kept))
        papers[name] = sorted(map(_part, set(release.questions.filter(side=side).values_list("paper_key", flat=True))))
    bundle.add(
        "judge/split_strat_v1.json", pretty({"rule": "paper-disjoint", "seed": release.summary.settings.seed, **papers})
    )
    rows = ([_part(p.id), p.title, p.venue, str(p.year or ""), p.task_type] for p in release.paper_details.values())
    bundle.add(
        "data/papers.csv", "".join(map(csv_line, [["paper_id", "title", "venue", "year", "task_type"], *rows])).encode()
    )
    for placed in _placed(release):
        for path, file in zip(placed.crop_paths, [*placed.question.crops, *placed.question.context_crops], strict=True):
            bundle.add_stored(f"data/images/{path}", file)


def _placed(release: Release) -> Iterator[Placed]:
    rows, boxes = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for question in release.frozen_questions():
        place = question.source.figure if question.source else None
        where = (
            _part(question.paper_key),
            f"fig_{_part(place.number)}_p{(place.page or 1) - 1}" if place else "fig_0_p0",
        )
        rows[where] += 1
        yield Placed(question, *where, f"row_{rows[where]}", boxes[where])
        boxes[where] += len(question.crops) + len(question.context_crops)


def _part(name: str) -> str:
    """Their scripts split ids at a double underscore."""
    return "_".join(re.findall(r"[^\W_]+", name))[:60] or "0"


def _record(placed: Placed) -> dict[str, Any]:
    """The caption is empty and the row unnamed, because their training recipe shows both to the model."""
    question = placed.question
    return {
        "id": placed.id,
        "paper_id": placed.paper,
        "fig_id": placed.figure,
        "row": placed.row,
        "row_raw": "_default",
        "question": question.text.replace("...", "…"),
        "choices": [label_of(index) for index in range(len(question.methods))],
        "answer": label_of(question.winner),
        "answer_known": True,
        "methods": question.methods,
        "image_paths": placed.crop_paths[: len(question.methods)],
        "leaf_name": question.leaf,
        "leaf_path": [question.axis, question.leaf],
        "leaf_definition": "",
        "rationale": "",
        "explanation": question.claim,
        "must_cite_visual": [],
        "caption": "",
        "fig_refs": [],
        "v5_visual_attr": _criterion(question),
        "v5_claim_raw": question.claim,
        "v5_claim_norm": _with_letter_for_winner(question),
        "v5_taxonomy_axis": question.axis,
        "v5_taxonomy_leaf": question.leaf,
        "v5_taxonomy_conf": 1.0,
        "v5_data_point_key": placed.data_point_key,
        "source": "visionq-workbench",
        "workbench_id": question.key,
    }


def _criterion(question: Frozen) -> str:
    return question.criterion or question.leaf.lower()


def _with_letter_for_winner(question: Frozen) -> str | None:
    name = question.methods[question.winner]
    rivals = [method for method in question.methods if method != name]
    is_own = not any(SELF_REFERENCE.search(rival) for rival in rivals)
    claim = question.claim
    for pattern in filter(None, [OWN_METHOD if is_own else None, name_pattern(name)]):
        claim = pattern.sub(f"image {LETTERS[question.winner]}", claim)
    # Their validator takes the first "image <letter>" for the answer, even in words such as "the image a method gives".
    first = re.search(r"\bimage ([a-z])\b", claim, re.IGNORECASE)
    return claim if claim != question.claim and first and first[1] == LETTERS[question.winner] else None


def _data_point(placed: Placed) -> dict[str, Any]:
    question, source = placed.question, placed.question.source
    labels = [*question.methods, *(role.capitalize() for role in question.context_roles)]
    boxes: Iterable[tuple[int, ...]] = ((index, 0, index + 1, 1) for index in range(len(labels)))
    if source:
        boxes = (source.figure.in_pixels(region.box) for region in (*source.candidates, *source.context))
    bboxes = [
        {
            "bbox_id": placed.first_box + index,
            "bbox": box,
            "crop_path": path,
            "method": f"{_part(label).lower()}_{index}",
            "method_raw": label,
            "bbox_type": "main",
            "viz_type": "rgb",
            "row": placed.row,
        }
        for index, (label, box, path) in enumerate(zip(labels, boxes, placed.crop_paths, strict=True))
    ]
    return {
        "data_point_key": placed.data_point_key,
        "taxonomy": {"visual_attribute": _criterion(question)},
        "claim": {"visual_attribute_text": _criterion(question)},
        "evidence": {"bboxes": bboxes},
    }
