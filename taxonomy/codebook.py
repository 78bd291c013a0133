"""One version of a codebook, as plain data."""

import re
import unicodedata
from collections.abc import Container
from enum import StrEnum
from functools import cache, cached_property
from importlib.resources import files

import msgspec

LONGEST_KEY = 64


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    key: str
    """Stable across versions, so a new name changes no record."""
    name: str
    definition: str = ""


class Axis(Entry, frozen=True):
    question: str = ""
    """What an annotator asks to tell whether a claim belongs here."""
    includes: str = ""
    excludes: str = ""


class Group(Entry, frozen=True):
    """An optional level between an axis and some of its leaves. It orders pages, and no record names it."""

    axis: str = ""


class Leaf(Entry, frozen=True):
    axis: str = ""
    group: str = ""
    question: str = ""
    """What a judge is asked."""
    neighbours: dict[str, str] = {}
    """The key of each leaf that is easily confused with this one, and when to choose it instead."""
    cues: tuple[str, ...] = ()
    """Words that authors use in claims of this kind."""
    drafted_by: str = ""
    """The model that drafted its wording, if one did."""

    @property
    def advice(self) -> list[tuple[str, str]]:
        """For templates, in which `neighbours.items` would find a leaf whose key is "items"."""
        return list(self.neighbours.items())


class Reason(Entry, frozen=True):
    pass


class Fate(StrEnum):
    MERGED = "merged"
    SPLIT = "split"
    RETIRED = "retired"


class Former(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A leaf or reason code of an earlier version, which an old revision or an open editor may still name."""

    key: str
    name: str
    fate: Fate
    successors: tuple[str, ...] = ()
    """Current leaves. A merged leaf has exactly one."""


NO_LEAF_FITS = Reason(
    "no_leaf_fits",
    "No leaf fits",
    "The claim can be checked in the figure, but the codebook has no leaf for it. Such claims show what it lacks.",
)
"""Recorded like a reason code, in every codebook."""


class Codebook(msgspec.Struct, frozen=True, dict=True, forbid_unknown_fields=True):
    name: str
    axes: tuple[Axis, ...]
    leaves: tuple[Leaf, ...]
    reasons: tuple[Reason, ...] = ()
    groups: tuple[Group, ...] = ()
    priority: tuple[str, ...] = ()
    """Keys of axes. A claim that fits several belongs to the first."""
    former: tuple[Former, ...] = ()
    credit: str = ""

    @cached_property
    def axis_by_key(self) -> dict[str, Axis]:
        return {axis.key: axis for axis in self.axes}

    @cached_property
    def group_by_key(self) -> dict[str, Group]:
        return {group.key: group for group in self.groups}

    @cached_property
    def leaf_by_key(self) -> dict[str, Leaf]:
        return {leaf.key: leaf for leaf in self.leaves}

    @cached_property
    def reason_by_key(self) -> dict[str, Reason]:
        return {reason.key: reason for reason in (*self.reasons, NO_LEAF_FITS)}

    @cached_property
    def entry_by_key(self) -> dict[str, Leaf | Reason]:
        """What a record can be given."""
        return {**self.leaf_by_key, **self.reason_by_key}

    @cached_property
    def former_by_key(self) -> dict[str, Former]:
        return {former.key: former for former in self.former}

    @cached_property
    def merged_into(self) -> dict[str, str]:
        return {former.key: former.successors[0] for former in self.former if former.fate == Fate.MERGED}

    @cached_property
    def axes_by_priority(self) -> list[Axis]:
        """Those that the order does not name come last."""
        return [self.axis_by_key[key] for key in dict.fromkeys((*self.priority, *self.axis_by_key))]

    @cached_property
    def leaves_by_priority(self) -> list[Leaf]:
        return [leaf for axis in self.axes_by_priority for leaf in self.leaves if leaf.axis == axis.key]

    @cached_property
    def leaves_by_axis(self) -> list[tuple[Axis, list[Leaf]]]:
        return [(axis, [leaf for leaf in self.leaves if leaf.axis == axis.key]) for axis in self.axes]

    @cached_property
    def leaf_choices(self) -> list[tuple[str, list[tuple[str, str]]]]:
        return [(axis.name, [(leaf.key, leaf.name) for leaf in leaves]) for axis, leaves in self.leaves_by_axis]

    def name_of(self, key: str) -> str:
        """Of a leaf or reason code, present or former."""
        entry = self.entry_by_key.get(key) or self.former_by_key.get(key)
        return entry.name if entry else key

    def fate_of(self, former: Former) -> str:
        """Such as "split into Hair and Fur"."""
        names = [self.name_of(key) for key in former.successors]
        listed = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
        return f"{former.fate} into {listed}" if listed else Fate.RETIRED


def tidy_name(name: str) -> str:
    """So that names which look the same are the same, however their spaces and accents were typed."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def key_for(name: str, taken: Container[str] = ()) -> str:
    stem = "_".join(re.findall(r"[^\W_]+", tidy_name(name).lower()))[: LONGEST_KEY - 8] or "entry"
    key, number = stem, 1
    while key in taken:
        number += 1
        key = f"{stem}_{number}"
    return key


def plain_question(name: str) -> str:
    """For a leaf that came without one."""
    return f"Which image is the best in terms of {name.lower()}?"


@cache
def starter_codebook() -> Codebook:
    """The codebook that every project begins with, as its version 1."""
    return msgspec.toml.decode((files("taxonomy") / "codebooks" / "visionq.toml").read_bytes(), type=Codebook)
