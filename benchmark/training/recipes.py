"""How a judge is tuned, and what the tuning records. Does not use Django."""

from typing import Any, Literal

import msgspec

from benchmark.training.pairs import Orders

DEFAULT_BASE = "google/gemma-4-E4B-it"


class Recipe(msgspec.Struct, frozen=True):
    """The defaults are the VisionQ authors' second recipe."""

    base_model: str = DEFAULT_BASE
    processor_options: dict[str, Any] = {}
    learning_rate: float = 2e-5
    tunes_vision: bool = True
    precision: Literal["fp16", "bf16"] = "fp16"
    """Without a CUDA GPU, either means 32 bits."""
    beta: float = 0.3
    rank: int = 16
    alpha: int = 32
    dropout: float = 0.05
    epochs: float = 1
    pairs_per_step: int = 8
    warm_up: float = 0.05
    max_tokens: int = 1024
    max_steps: int | None = None
    seed: int = 42


PRESETS = {
    "revised": (Recipe(), Orders.CYCLIC),
    "paper": (Recipe(learning_rate=5e-6, tunes_vision=False, precision="bf16"), Orders.SWAP),
}


class PairCounts(msgspec.Struct):
    questions: int = 0
    with_evidence: int = 0
    pairs: int = 0


class Origin(msgspec.Struct):
    """The file pairs.json of an export."""

    format_version: Literal[1]
    project: str
    release: int
    orders: Orders
    splits: dict[str, PairCounts]
    papers: list[str]


class Point(msgspec.Struct):
    step: int
    split: Literal["train", "validation"]
    loss: float | None
    margin: float | None
    """How much more the tuned model prefers the chosen reply than its base does, times beta."""


class Record(msgspec.Struct):
    """The file training.json of an adapter."""

    origin: Origin
    recipe: Recipe
    versions: dict[str, str]
    device: str
    steps: int
    chosen_step: int
    curve: list[Point]
