"""A codebook in reading order, whole or narrowed to a search."""

from typing import NamedTuple

from taxonomy.codebook import Axis, Codebook, Entry, Group, Leaf, Reason


class Shelf(NamedTuple):
    group: Group | None
    leaves: list[Leaf]


class Section(NamedTuple):
    axis: Axis
    shelves: list[Shelf]

    @property
    def size(self) -> int:
        return sum(len(shelf.leaves) for shelf in self.shelves)


def outline(codebook: Codebook, search: str = "") -> list[Section]:
    """In each axis, the leaves without a group come first. A leaf is also found by its axis's or group's name."""
    sections = []
    for axis, leaves in codebook.leaves_by_axis:
        shelves = []
        for group in (None, *(group for group in codebook.groups if group.axis == axis.key)):
            key, place = (group.key, f"{axis.name} {group.name}") if group else ("", axis.name)
            held = (leaf for leaf in leaves if leaf.group == key)
            found = [leaf for leaf in held if _matches(search, leaf, place, leaf.question, *leaf.cues)]
            if found or (group and not search):
                shelves.append(Shelf(group, found))
        if shelves or not search:
            sections.append(Section(axis, shelves))
    return sections


def reasons_matching(codebook: Codebook, search: str = "") -> list[Reason]:
    return [reason for reason in codebook.reason_by_key.values() if _matches(search, reason, reason.key)]


def _matches(search: str, entry: Entry, *more: str) -> bool:
    text = " ".join([entry.name, entry.definition, *more]).casefold()
    return all(word in text for word in search.casefold().split())
