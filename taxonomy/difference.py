"""What differs between two versions of a codebook, and what that does to records."""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum

import msgspec

from taxonomy.codebook import Axis, Codebook, Entry, Fate, Group, Leaf, Reason

KINDS = {Axis: "Axis", Group: "Group", Leaf: "Leaf", Reason: "Reason code"}
CUES, ADVICE = "Cues changed", "Advice changed"
WORDINGS = ("definition", "question", "includes", "excludes")


class Effect(StrEnum):
    NONE = "none"
    CARRIED = "carried"
    """Its records keep their review, under the new name, place or wording."""
    REVIEW = "review"
    """Its records go back to review, where each is given a current leaf."""


class Difference(msgspec.Struct):
    kind: str
    key: str
    name: str
    what: str
    before: str = ""
    after: str = ""
    effect: Effect = Effect.NONE

    @property
    def is_minor(self) -> bool:
        """Most of these follow from a change to another leaf."""
        return self.what in {CUES, ADVICE}


def differences(old: Codebook, new: Codebook) -> list[Difference]:
    """Those that send records to review come first, and minor ones last."""
    found = [
        *_among(old.axis_by_key, new.axis_by_key, old, new),
        *_among(old.group_by_key, new.group_by_key, old, new),
        *_among(old.leaf_by_key, new.leaf_by_key, old, new),
        *_among(old.reason_by_key, new.reason_by_key, old, new),
    ]
    settings = {"Name": (old.name, new.name), "Credit": (old.credit, new.credit)}
    if [axis.key for axis in old.axes_by_priority] != [axis.key for axis in new.axes_by_priority]:
        settings["Priority order"] = _priority(old), _priority(new)
    found += [
        Difference("Setting", "", name, "Changed", before, after)
        for name, (before, after) in settings.items()
        if before != after
    ]
    return sorted(found, key=lambda each: (each.is_minor, each.effect != Effect.REVIEW))


def _among(
    before: Mapping[str, Entry], after: Mapping[str, Entry], old: Codebook, new: Codebook
) -> Iterator[Difference]:
    for key, entry in {**before, **after}.items():
        kind, is_label = KINDS[type(entry)], isinstance(entry, Leaf | Reason)
        if key not in before:
            yield Difference(kind, key, entry.name, "Added", after=entry.definition)
        elif key in after:
            was, now = _facts(before[key], old), _facts(entry, new)
            for what in was:
                if was[what][0] != now[what][0]:
                    effect = Effect.CARRIED if is_label else Effect.NONE
                    yield Difference(kind, key, entry.name, what, was[what][1], now[what][1], effect)
            if isinstance(entry, Leaf) and isinstance(earlier := before[key], Leaf):
                yield from _list_change(entry, CUES, earlier.cues, entry.cues, ", ")
                yield from _list_change(entry, ADVICE, _advice(earlier, old), _advice(entry, new), " ")
        elif is_label and (former := new.former_by_key.get(key)):
            fate = new.fate_of(former)
            effect = Effect.CARRIED if former.fate == Fate.MERGED else Effect.REVIEW
            yield Difference(kind, key, entry.name, fate[0].upper() + fate[1:], effect=effect)
        else:
            yield Difference(kind, key, entry.name, "Removed", effect=Effect.REVIEW if is_label else Effect.NONE)


def _facts(entry: Entry, codebook: Codebook) -> dict[str, tuple[object, str]]:
    """For each kind of change, the value to compare and how to show it."""
    facts: dict[str, tuple[object, str]] = {"Renamed": (entry.name, entry.name)}
    if isinstance(entry, Leaf | Group):
        group = codebook.group_by_key.get(entry.group) if isinstance(entry, Leaf) else None
        path = [codebook.axis_by_key[entry.axis], *filter(None, [group])]
        facts["Moved"] = [step.key for step in path], " › ".join(step.name for step in path)
    for field in WORDINGS:
        text = getattr(entry, field, "")
        facts[f"{field.capitalize()} changed"] = text, text
    return facts


def _list_change(leaf: Leaf, what: str, was: Sequence[str], now: Sequence[str], between: str) -> Iterator[Difference]:
    """Shows only what went and what came."""
    gone, come = ([text for text in one if text not in other] for one, other in ((was, now), (now, was)))
    if gone or come:
        yield Difference(KINDS[Leaf], leaf.key, leaf.name, what, between.join(gone), between.join(come))


def _advice(leaf: Leaf, codebook: Codebook) -> list[str]:
    return [when if (name := codebook.name_of(key)) in when else f"{name}: {when}" for key, when in leaf.advice]


def _priority(codebook: Codebook) -> str:
    return ", ".join(axis.name for axis in codebook.axes_by_priority)
