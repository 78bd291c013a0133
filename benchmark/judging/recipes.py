"""What a run is asked to do, and what it records so that it can be repeated."""

from enum import StrEnum
from typing import Literal

import msgspec

from benchmark.judging.protocols import Preset, Protocol
from benchmark.providers.calls import ModelSettings

SETS = {
    "all": "All questions",
    "benchmark": "The benchmark set",
    "test": "The test side",
    "validation": "The validation side",
    "train": "The training side",
}


class Condition(StrEnum):
    STANDARD = "standard"
    CRITERION_REMOVED = "criterion_removed"
    BLANK = "blank"
    MISMATCHED = "mismatched"
    REFERENCE = "reference"
    """References are hidden where the protocol shows them, and shown where it does not."""
    MIRRORED = "mirrored"


ORDERS = "orders"
CONTROLS: dict[str, str] = {
    ORDERS: "Every cyclic order",
    Condition.CRITERION_REMOVED: "Criterion removed",
    Condition.BLANK: "Blank images",
    Condition.MISMATCHED: "Mismatched images",
    Condition.REFERENCE: "With and without the reference",
    Condition.MIRRORED: "Mirrored crops",
}


class Slice(msgspec.Struct, frozen=True, omit_defaults=True):
    """Which of a release's questions are asked."""

    set: Literal["all", "benchmark", "test", "validation", "train"] | None = None
    """None is every question or, for a judge tuned here, the test side."""
    axis: str = ""
    leaf: str = ""
    sample: int | None = None
    seed: int = 0

    def __str__(self) -> str:
        sample = f"a sample with seed {self.seed}" if self.sample else ""
        return ", ".join(filter(None, [SETS[self.set or "all"], self.axis, self.leaf, sample]))


class Order(msgspec.Struct, frozen=True):
    """What an admin chooses for one or more runs."""

    slice: Slice = Slice()
    protocol: Preset = Preset.OURS
    controls: tuple[str, ...] = ()
    budget: float | None = None
    """In US dollars, for each judge."""
    fresh: bool = False
    """Whether cached replies are passed over."""


class Recipe(msgspec.Struct, omit_defaults=True):
    """All that is needed to repeat a run on its release, but for the key."""

    versions: dict[str, str]
    slice: Slice | None = None
    """None where a file or a person decided which questions were answered."""
    protocol: Protocol | None = None
    """None for a baseline, which is the same under any."""
    model: ModelSettings | None = None
    controls: tuple[str, ...] = ()
    fresh: bool = False
    file_sha256: str = ""

    def name_of(self, control: str) -> str:
        if control == Condition.REFERENCE and self.protocol:
            return "Without the reference" if self.protocol.shows_context else "With the reference"
        return CONTROLS[control]
