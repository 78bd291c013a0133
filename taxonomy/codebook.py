"""One version of a codebook, as plain data."""

from functools import cache, cached_property
from importlib.resources import files

import msgspec


class Axis(msgspec.Struct, frozen=True):
    key: str
    name: str
    definition: str


class Leaf(msgspec.Struct, frozen=True):
    key: str
    axis: str
    name: str
    definition: str
    question: str
    neighbours: dict[str, str] = {}
    """The key of each leaf that is easily confused with this one, and when to choose it instead."""
    cues: tuple[str, ...] = ()
    """Words that authors use in claims of this kind."""


class Reason(msgspec.Struct, frozen=True):
    key: str
    name: str
    definition: str


class Codebook(msgspec.Struct, frozen=True, dict=True):
    name: str
    credit: str
    axes: tuple[Axis, ...]
    leaves: tuple[Leaf, ...]
    reasons: tuple[Reason, ...]

    @cached_property
    def axis_by_key(self) -> dict[str, Axis]:
        return {axis.key: axis for axis in self.axes}

    @cached_property
    def leaf_by_key(self) -> dict[str, Leaf]:
        return {leaf.key: leaf for leaf in self.leaves}

    @cached_property
    def reason_by_key(self) -> dict[str, Reason]:
        return {reason.key: reason for reason in self.reasons}

    @cached_property
    def leaves_by_axis(self) -> list[tuple[Axis, list[Leaf]]]:
        return [(axis, [leaf for leaf in self.leaves if leaf.axis == axis.key]) for axis in self.axes]

    @cached_property
    def leaf_choices(self) -> list[tuple[str, list[tuple[str, str]]]]:
        return [(axis.name, [(leaf.key, leaf.name) for leaf in leaves]) for axis, leaves in self.leaves_by_axis]

    @cached_property
    def entry_by_key(self) -> dict[str, Leaf | Reason]:
        return {**self.leaf_by_key, **self.reason_by_key}


@cache
def starter_codebook() -> Codebook:
    """The codebook that every project begins with, as its version 1."""
    return msgspec.toml.decode((files("taxonomy") / "codebooks" / "visionq.toml").read_bytes(), type=Codebook)
