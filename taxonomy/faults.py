"""What must hold of any codebook, whether it was edited or imported. Each fault names its place."""

import re
from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

import msgspec

from taxonomy.codebook import LONGEST_KEY, NO_LEAF_FITS, Codebook, Entry, Fate, Former, tidy_name

MOST_ENTRIES = 1000
LONGEST_NAME = 100
LONGEST_TEXT = 2000
MOST_CUES = 200
_UNSTORABLE = re.compile("[\0-\x08\x0e-\x1f\ud800-\udfff]")


def faults_in(codebook: Codebook) -> Iterator[str]:
    kinds: dict[str, Sequence[Entry | Former]] = {
        "axis": codebook.axes,
        "group": codebook.groups,
        "leaf": codebook.leaves,
        "reason code": codebook.reasons,
        "former leaf": codebook.former,
    }
    if max(map(len, kinds.values())) > MOST_ENTRIES:
        yield f"A codebook can have at most {MOST_ENTRIES:,} entries of each kind."
        return
    if not codebook.leaves:
        yield "A codebook needs at least one leaf."
    yield from _text_faults("The codebook", codebook.name, [codebook.credit])
    for kind, entries in kinds.items():
        for number, entry in enumerate(entries, 1):
            yield from _entry_faults(_place(kind, number, entry), entry)
    yield from _repeats(kinds, "name", "axis")
    yield from _repeats(kinds, "name", "group")
    yield from _repeats(kinds, "name", "leaf", "reason code")
    yield from _repeats(kinds, "key", "axis", "group")
    yield from _repeats(kinds, "key", "leaf", "reason code", "former leaf")
    yield from _cycle("groups", {group.key: [group.axis] for group in codebook.groups})
    yield from _cycle("former leaves", {former.key: former.successors for former in codebook.former})
    yield from _broken_links(codebook)


def _place(kind: str, number: int, entry: Entry | Former) -> str:
    return f"{kind} {number} (“{_UNSTORABLE.sub('', entry.name[:LONGEST_NAME])}”)"


def _entry_faults(place: str, entry: Entry | Former) -> Iterator[str]:
    place = place[0].upper() + place[1:]
    if not re.fullmatch(rf"[\w-]{{1,{LONGEST_KEY}}}", entry.key):
        yield f"{place} needs a key of at most {LONGEST_KEY} letters, digits, hyphens and underscores."
    if NO_LEAF_FITS.key == entry.key or NO_LEAF_FITS.name.casefold() == entry.name.casefold():
        yield f"{place} takes the place of “{NO_LEAF_FITS.name}”, which every codebook has already."
    texts: list[str] = []
    for value in msgspec.structs.astuple(entry):
        texts += [value] if isinstance(value, str) else value.values() if isinstance(value, dict) else value
    yield from _text_faults(place, entry.name, texts)


def _text_faults(place: str, name: str, texts: list[str]) -> Iterator[str]:
    if not name.strip() or len(name) > LONGEST_NAME or len(name.splitlines()) > 1:
        yield f"{place} needs a name of one line and at most {LONGEST_NAME} characters."
    if any(len(text) > LONGEST_TEXT for text in texts):
        yield f"{place} has a text of more than {LONGEST_TEXT:,} characters."
    if any(map(_UNSTORABLE.search, [name, *texts])):
        yield f"{place} has a character that is not text."


def _repeats(kinds: Mapping[str, Sequence[Entry | Former]], field: str, *among: str) -> Iterator[str]:
    seen: dict[str, str] = {}
    for kind in among:
        for number, entry in enumerate(kinds[kind], 1):
            place, value = _place(kind, number, entry), tidy_name(getattr(entry, field)).casefold()
            if (first := seen.setdefault(value, place)) != place:
                yield f"The {field} of {place} repeats that of {first}. Change one of them."


def _cycle(kind: str, links: Mapping[str, Sequence[str]]) -> Iterator[str]:
    try:
        TopologicalSorter(links).prepare()
    except CycleError as error:
        yield f"These {kind} form a cycle: {' → '.join(reversed(error.args[1]))}."


def _broken_links(codebook: Codebook) -> Iterator[str]:
    def without_axis(place: str, axis: str) -> Iterator[str]:
        if axis not in codebook.axis_by_key:
            lack = f"names the axis “{axis}”, which is not among the axes" if axis else "has no axis"
            yield f"{place} {lack}. Give it one of: {', '.join(codebook.axis_by_key)}."

    def unknown_leaves(place: str, keys: Sequence[str]) -> Iterator[str]:
        return (f"{place} names “{key}”, which is not a leaf." for key in keys if key not in codebook.leaf_by_key)

    for number, group in enumerate(codebook.groups, 1):
        yield from without_axis(_place("Group", number, group), group.axis)
    for number, leaf in enumerate(codebook.leaves, 1):
        place, holder = _place("Leaf", number, leaf), codebook.group_by_key.get(leaf.group)
        yield from without_axis(place, leaf.axis)
        if leaf.group and (holder is None or holder.axis != leaf.axis):
            yield f"{place} names the group “{leaf.group}”, which is not in its axis."
        if not leaf.question.strip():
            yield f"{place} needs a question for judges."
        if len(leaf.cues) > MOST_CUES:
            yield f"{place} has more than {MOST_CUES} cues."
        yield from unknown_leaves(place, list(leaf.neighbours))
    for number, former in enumerate(codebook.former, 1):
        place = _place("Former leaf", number, former)
        yield from unknown_leaves(place, former.successors)
        if former.fate == Fate.MERGED and len(former.successors) != 1:
            yield f"{place} was merged, so it needs exactly one successor."
    for key in codebook.priority:
        if key not in codebook.axis_by_key:
            yield f"The priority order names “{key}”, which is not an axis."
