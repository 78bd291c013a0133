"""The changes that can be made to a draft, as plain data, and what each does to a codebook."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, TypeVar

import msgspec
from msgspec.structs import asdict, replace

from accounts.errors import RefusedError
from taxonomy.codebook import Axis, Codebook, Entry, Fate, Former, Group, Leaf, Reason, key_for, plain_question
from taxonomy.faults import MOST_CUES, faults_in

E = TypeVar("E", bound=Entry)


class _Change(msgspec.Struct, kw_only=True, forbid_unknown_fields=True, tag_field="change"):
    def apply(self, codebook: Codebook) -> tuple[Codebook, str]:
        """Returns the changed codebook, unchecked, and a line that says what was done."""
        raise NotImplementedError


class _Save(_Change, kw_only=True):
    """Without a key, adds an entry. With one, changes the fields that are given."""

    entry_type: ClassVar[type[Entry]]
    plural: ClassVar[str]

    key: str | None = None
    name: str | None = None
    definition: str | None = None

    def apply(self, codebook: Codebook) -> tuple[Codebook, str]:
        entries: tuple[Entry, ...] = getattr(codebook, self.plural)
        given = {field: value for field, value in asdict(self).items() if value is not None}
        fields = {field: value.strip() if isinstance(value, str) else value for field, value in given.items()}
        if self.key is None:
            old = self.entry_type(key_for(self.name or "", _keys_of(codebook)), "")
            entries += (old,)
        else:
            old = _find(entries, self.key)
        new = replace(old, **self._completed(fields, old))
        saved = replace(codebook, **{self.plural: tuple(new if entry is old else entry for entry in entries)})
        return self._followed(saved, old, new), f"{'Changed' if self.key else 'Added'} {new.name}"

    def _completed(self, fields: dict[str, Any], old: Any) -> dict[str, Any]:
        return fields

    def _followed(self, codebook: Codebook, old: Any, new: Any) -> Codebook:
        """What else must change with the entry."""
        return codebook


class SaveLeaf(_Save, kw_only=True, tag="save_leaf"):
    """Adds a leaf, or with a key renames, moves or rewords one."""

    entry_type, plural = Leaf, "leaves"

    axis: str | None = None
    group: str | None = None
    question: str | None = None
    neighbours: dict[str, str] | None = None
    cues: tuple[str, ...] | None = None
    drafted_by: str | None = None

    def _completed(self, fields: dict[str, Any], old: Leaf) -> dict[str, Any]:
        question = fields.get("question", old.question) or plain_question(fields.get("name", old.name))
        group = old.group if fields.get("axis", old.axis) == old.axis else ""
        return {"group": group, **fields, "question": question}

    def _followed(self, codebook: Codebook, old: Leaf, new: Leaf) -> Codebook:
        return _with_advice(codebook, old, new) if old.name else codebook


class SaveAxis(_Save, kw_only=True, tag="save_axis"):
    """Adds an axis, or with a key changes one."""

    entry_type, plural = Axis, "axes"

    question: str | None = None
    includes: str | None = None
    excludes: str | None = None


class SaveGroup(_Save, kw_only=True, tag="save_group"):
    """Adds a group, or with a key changes one. Its leaves follow it to another axis."""

    entry_type, plural = Group, "groups"

    axis: str | None = None

    def _followed(self, codebook: Codebook, old: Group, new: Group) -> Codebook:
        moved = (replace(leaf, axis=new.axis) if leaf.group == new.key else leaf for leaf in codebook.leaves)
        return replace(codebook, leaves=tuple(moved))


class SaveReason(_Save, kw_only=True, tag="save_reason"):
    """Adds a reason code, or with a key changes one."""

    entry_type, plural = Reason, "reasons"


class Merge(_Change, kw_only=True, tag="merge"):
    """The leaf's records and cues go to another leaf."""

    key: str
    into: str

    def apply(self, codebook: Codebook) -> tuple[Codebook, str]:
        leaf, target = _find(codebook.leaves, self.key), _find(codebook.leaves, self.into)
        if leaf is target:
            raise RefusedError(f"Choose another leaf to merge {leaf.name} into.")
        cues = tuple(dict.fromkeys((*target.cues, leaf.name.lower(), *leaf.cues)))[:MOST_CUES]
        codebook, _ = SaveLeaf(key=target.key, cues=cues).apply(_with_advice(codebook, leaf, target))
        former = Former(leaf.key, leaf.name, Fate.MERGED, (target.key,))
        return without(codebook, former), f"Merged {leaf.name} into {target.name}"


class Part(msgspec.Struct, forbid_unknown_fields=True):
    """One side of a split: a new leaf, or by its name one that exists."""

    name: str
    definition: str = ""
    question: str = ""


class Split(_Change, kw_only=True, tag="split"):
    """The leaf gives way to its parts, and reviewers sort its records among them."""

    key: str
    parts: list[Part]

    def apply(self, codebook: Codebook) -> tuple[Codebook, str]:
        leaf = _find(codebook.leaves, self.key)
        if len({part.name.strip().casefold() for part in self.parts}) < max(2, len(self.parts)):
            raise RefusedError("A split needs at least two parts, each with a name of its own.")
        existing = {other.name.casefold(): other.key for other in codebook.leaves if other is not leaf}
        keys, added = list[str](), list[Leaf]()
        for part in self.parts:
            name = part.name.strip()
            keys.append(existing.get(name.casefold()) or key_for(name, {*_keys_of(codebook), *keys}))
            if name.casefold() not in existing:
                # Each part keeps the old cues, so that a claim which suggested the whole now suggests them all.
                question = part.question.strip() or plain_question(name)
                wording = {"name": name, "definition": part.definition.strip(), "question": question}
                added.append(replace(leaf, key=keys[-1], drafted_by="", **wording))
        at = codebook.leaves.index(leaf)
        codebook = replace(codebook, leaves=(*codebook.leaves[:at], *added, *codebook.leaves[at:]))
        former = Former(leaf.key, leaf.name, Fate.SPLIT, tuple(keys))
        return without(codebook, former), f"{leaf.name} {codebook.fate_of(former)}"


class Retire(_Change, kw_only=True, tag="retire"):
    """A leaf or a reason code goes, and its records go to review."""

    key: str

    def apply(self, codebook: Codebook) -> tuple[Codebook, str]:
        entry = _find((*codebook.leaves, *codebook.reasons), self.key)
        return without(codebook, Former(entry.key, entry.name, Fate.RETIRED)), f"Retired {entry.name}"


class Remove(_Change, kw_only=True, tag="remove"):
    """A group goes and its leaves stay in their axis; or an axis goes and its leaves are retired."""

    key: str

    def apply(self, codebook: Codebook) -> tuple[Codebook, str]:
        entry = _find((*codebook.axes, *codebook.groups), self.key)
        for leaf in codebook.leaves:
            if leaf.axis == entry.key:
                codebook = without(codebook, Former(leaf.key, leaf.name, Fate.RETIRED))
        removed = replace(
            codebook,
            axes=tuple(axis for axis in codebook.axes if axis is not entry),
            groups=tuple(group for group in codebook.groups if entry.key not in {group.key, group.axis}),
            leaves=tuple(replace(leaf, group="") if leaf.group == entry.key else leaf for leaf in codebook.leaves),
            priority=tuple(key for key in codebook.priority if key != entry.key),
        )
        return removed, f"Removed {entry.name}"


class Configure(_Change, kw_only=True, tag="configure"):
    """Changes the codebook's own settings: those that are given."""

    name: str | None = None
    credit: str | None = None
    priority: tuple[str, ...] | None = None

    def apply(self, codebook: Codebook) -> tuple[Codebook, str]:
        fields = {field: value for field, value in asdict(self).items() if value is not None}
        return replace(codebook, **fields), "Changed the settings"


Change = SaveLeaf | SaveAxis | SaveGroup | SaveReason | Merge | Split | Retire | Remove | Configure


def changed(codebook: Codebook, change: Change) -> tuple[Codebook, str]:
    """The codebook after the change, and a line that says what was done. Refuses to make a faulty one."""
    result, summary = change.apply(codebook)
    if fault := next(faults_in(result), None):
        raise RefusedError(fault)
    return result, summary


def without(codebook: Codebook, gone: Former) -> Codebook:
    """Leaves that went earlier follow this one, so that every successor is a current leaf."""

    def followed(former: Former) -> Former:
        if gone.key not in former.successors:
            return former
        keys = (key for old in former.successors for key in (gone.successors if old == gone.key else [old]))
        fate = gone.fate if former.fate == Fate.MERGED else former.fate
        return replace(former, fate=fate, successors=tuple(dict.fromkeys(keys)))

    def forgetting(leaf: Leaf) -> Leaf:
        return replace(leaf, neighbours={key: when for key, when in leaf.neighbours.items() if key != gone.key})

    return replace(
        codebook,
        leaves=tuple(forgetting(leaf) for leaf in codebook.leaves if leaf.key != gone.key),
        reasons=tuple(reason for reason in codebook.reasons if reason.key != gone.key),
        former=(*map(followed, codebook.former), gone),
    )


def succeeding(codebook: Codebook, published: Codebook) -> Codebook:
    """The codebook as the next version after `published`: whatever that knew and this lacks is accounted for."""
    present, known = codebook.entry_by_key, {**published.former_by_key, **published.entry_by_key}
    told = {former.key: former for former in codebook.former if former.key in known}
    untold = (former for former in published.former if former.key not in {*present, *told})
    result = replace(codebook, former=tuple(untold))
    for key, entry in known.items():
        if key in told:
            result = without(result, told[key])
        elif key not in present and isinstance(entry, Entry):
            result = without(result, Former(key, entry.name, Fate.RETIRED))
    return result


def _with_advice(codebook: Codebook, old: Leaf, new: Leaf) -> Codebook:
    """Other leaves' advice to choose `old` instead now names `new`."""

    def advised(leaf: Leaf) -> Leaf:
        if old.key not in leaf.neighbours or leaf.key == new.key:
            return leaf
        advice = leaf.neighbours[old.key].replace(old.name, new.name, 1)
        return replace(leaf, neighbours={**leaf.neighbours, new.key: advice})

    return replace(codebook, leaves=tuple(map(advised, codebook.leaves)))


def _find(entries: Iterable[E], key: str) -> E:
    if (entry := next((entry for entry in entries if entry.key == key), None)) is None:
        raise RefusedError(f"“{key}” is not in the draft. Someone may have removed it.")
    return entry


def _keys_of(codebook: Codebook) -> Sequence[str]:
    """A former key is never given out again, because old revisions still name it."""
    return [*codebook.axis_by_key, *codebook.group_by_key, *codebook.entry_by_key, *codebook.former_by_key]
