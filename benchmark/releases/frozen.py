"""What a release holds, as plain data."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from annotation.blind.layouts import Layout
from annotation.content import Name, Text
from papers.crops import pixel_box
from papers.proposals import Box

SIDES = ("train", "validation", "test")

SideName = Literal["train", "validation", "test"]
QuestionKey = Annotated[str, Meta(pattern=r"^\w[\w.+=() -]{0,199}\Z")]
PaperKey = Annotated[str, Meta(pattern=r"^[\w.-]{1,40}\Z")]
Label = Annotated[str, Meta(pattern=r"^[^\x00]{1,100}\Z")]
Share = Annotated[int, Meta(ge=0, le=100)]


class Mode(StrEnum):
    PAIR_COMPARE = "pair_compare"
    """The candidates alone."""
    REFERENCE_PAIR = "reference_pair"
    """Judged by how well they agree with a reference."""
    JOINT_PAIR = "joint_pair"
    """Judged in themselves, with their input, reference or prompt beside them."""


class Settings(msgspec.Struct):
    test: Share = 20
    validation: Share = 10
    """Percentages of the questions; training takes the rest."""
    leaf_cap: int = 300
    seed: int = 0
    layout: Layout = Layout.DEFAULT

    @property
    def shares(self) -> dict[str, int]:
        # Test comes first, so that even a release of one paper has a test side.
        return {"test": self.test, "train": 100 - self.test - self.validation, "validation": self.validation}


class PaperDetails(msgspec.Struct):
    id: PaperKey
    title: Text = ""
    venue: Name = ""
    year: Annotated[int, Meta(ge=0, le=9999)] | None = None
    task_type: Name = ""
    licence: Name = ""


class Region(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    box: Box
    masks: tuple[Box, ...] = ()


class Place(msgspec.Struct, frozen=True, gc=False):
    """Where a figure is, and how it was rendered: with the PDF, enough to make its image again."""

    pdf_sha256: str | None
    page: int | None
    number: Name
    box: Box
    width: int
    height: int
    clean: bool

    def in_pixels(self, box: Box) -> tuple[int, int, int, int]:
        return pixel_box(box, self.box, (self.width, self.height))


class Source(msgspec.Struct, gc=False):
    figure: Place
    candidates: list[Region]
    context: list[Region]


class Frozen(msgspec.Struct, gc=False):
    """A question, with the fields of its row. Images are named as stored files."""

    key: str
    paper_key: str
    side: str
    axis: str
    leaf: str
    mode: Mode
    claim: str
    criterion: str
    text: str
    methods: list[str]
    winner: int
    context_roles: list[str]
    crops: list[str] = []
    context_crops: list[str] = []
    composite: str = ""
    in_benchmark: bool = False
    in_training: bool = False
    source: Source | None = None
    figure_image: str = ""
    data_point_id: int | None = None
    failed_gates: str = ""
    """Of an imported question, each between spaces."""


class SideCount(msgspec.Struct):
    split: str
    papers: int
    questions: int


class Counts(msgspec.Struct):
    papers: int
    questions: int
    benchmark: int
    training: int
    splits: list[SideCount]
    answers: dict[str, list[int]]
    """For each number of choices, how often each letter is right."""
    modes: dict[str, int]
    axes: dict[str, int]
    leaves: dict[str, int]


class Summary(msgspec.Struct):
    """The manifest, without its list of files."""

    project: Name
    counts: Counts
    settings: Settings
    codebook_version: int
    shows_context: bool
    published_as: Name = ""
    """The published set that it was imported from. Such a release need not be blind, nor split by paper."""
    synthetic: bool = False
    solo: bool = False
    data_points: int = 0
    generated_data_points: int = 0
    self_reviewed_data_points: int = 0
    dropped_data_points: dict[Name, int] = {}
    dropped_questions: dict[Name, int] = {}
    failed_gates: dict[Name, int] = {}


def counts_of(questions: Iterable[Frozen]) -> Counts:
    tallies = {name: Counter[str]() for name in ("side", "mode", "axis", "leaf")}
    answers: Counter[tuple[int, int]] = Counter()
    papers, benchmark, training = set(), 0, 0
    for question in questions:
        for name, tally in tallies.items():
            tally[str(getattr(question, name))] += 1
        answers[len(question.methods), question.winner] += 1
        papers.add((question.side, question.paper_key))
        benchmark += question.in_benchmark
        training += question.in_training
    sizes = sorted({choices for choices, _ in answers})
    modes, axes, leaves = (dict(sorted(tallies[name].items())) for name in ("mode", "axis", "leaf"))
    return Counts(
        papers=len({paper for _, paper in papers}),
        questions=answers.total(),
        benchmark=benchmark,
        training=training,
        splits=[SideCount(side, sum(held == side for held, _ in papers), tallies["side"][side]) for side in SIDES],
        answers={str(size): [answers[size, letter] for letter in range(size)] for size in sizes},
        modes=modes,
        axes=axes,
        leaves=leaves,
    )
