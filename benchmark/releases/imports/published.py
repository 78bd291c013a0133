"""The records of the public VisionQ release, and its authors' rules for them."""

import re
from typing import Annotated

import msgspec
from msgspec import Meta

from annotation.blind.question import MAX_CHOICES
from annotation.content import Name, Text
from benchmark.releases.frozen import PaperKey, QuestionKey
from papers.proposals import Box

FINAL_NAMES = {
    "Reference Match": "Reference Fidelity",
    "Identity": "Identity Preservation",
    "Background": "Background Preservation",
    "Reconstruction": "Reconstruction Fidelity",
    "Geometry Match": "Geometry Fidelity",
    "Style Match": "Style Fidelity",
    "Mask Match": "Mask Fidelity",
    "Landmark Match": "Landmark Fidelity",
    "Segmentation Match": "Segmentation Fidelity",
}
_REFERENCE_WORDS = r"\b(?:ground[ _]?truth|gt|target|scan|capture[ds]?|real)\b|\breference|input"
REFERENCE_LABEL = re.compile(_REFERENCE_WORDS, re.IGNORECASE)
CONTEXT_LABEL = re.compile(
    rf"{_REFERENCE_WORDS}|\b(?:project(?:ed|ion)|visuali[sz]ation|discovered|annotations?|mask|dataset image)\b"
    r"|^\s*[(\[]?[a-z][)\]]?\.?\s*$",
    re.IGNORECASE,
)
PLACEHOLDER_LABEL = re.compile(r"\bmethod[_-]?[a-z0-9]+", re.IGNORECASE)
_NOT_OF_THE_FAMILY = re.compile(
    r"^\s*[a-z][.)]\s|\([^)]*\)|\[[^\]]*\]|\b\d+k?\s*(?:keypoints?|points?|views?|samples?|epochs?|iterations?|steps?)\b"
)


class Record(msgspec.Struct):
    """A question of the bench or the pool. Other fields are passed over."""

    id: QuestionKey
    paper_id: PaperKey
    question: Text
    choices: list[str]
    answer: str
    methods: Annotated[list[Name], Meta(min_length=2, max_length=MAX_CHOICES)]
    image_paths: list[str]
    leaf_name: str
    leaf_path: list[str | None] = []
    answer_known: bool = True
    fig_id: str = ""
    row: str = ""
    v5_taxonomy_axis: str | None = None
    v5_visual_attr: Text | None = None
    v5_claim_raw: Text | None = None
    v5_paper_title: Text | None = None

    @property
    def data_point_key(self) -> str:
        """The pool's own `v5_data_point_key` carries the id's suffixes, and joins to nothing."""
        return f"{self.paper_id}/{self.fig_id}::{self.row}"


class PublishedBox(msgspec.Struct):
    bbox: Box
    crop_path: str | None = None
    method_raw: Name | None = None
    bbox_type: str | None = None


class BoxList(msgspec.Struct):
    bboxes: list[PublishedBox] = []


class DataPoint(msgspec.Struct):
    data_point_key: str
    evidence: BoxList = msgspec.field(default_factory=BoxList)


class SplitFile(msgspec.Struct):
    train: list[str]
    val: list[str]
    test: list[str]


class Identified(msgspec.Struct):
    id: str


def ineligibility(methods: list[str]) -> str | None:
    """The authors' reason code for leaving a bench question out of their scores."""
    if any(CONTEXT_LABEL.search(method) for method in methods):
        return "choice_is_context_panel"
    if len(set(methods)) < len(methods):
        return "duplicate_method_label"
    if len(set(map(_family, methods)) - {""}) < 2:
        return "single_method_family_after_ref_strip"
    return None


def _family(label: str) -> str:
    words = re.findall(r"[a-z0-9]+", _NOT_OF_THE_FAMILY.sub(" ", label.lower()))
    return " ".join("ours" if word in {"our", "proposed"} else word for word in words)
