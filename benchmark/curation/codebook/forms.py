"""A form for each kind of change to a draft."""

import re
from collections.abc import Mapping
from typing import Any, ClassVar

from django import forms
from django.http import QueryDict
from msgspec.structs import asdict

from taxonomy import changes
from taxonomy.codebook import Codebook, Entry, Leaf
from taxonomy.faults import LONGEST_NAME, LONGEST_TEXT

MOST_PARTS = 4


def _name(label: str = "Name", **options: Any) -> forms.CharField:
    return forms.CharField(label=label, max_length=LONGEST_NAME, **options)


def _text(label: str, help_text: str = "", rows: int = 2, longest: int | None = LONGEST_TEXT) -> forms.CharField:
    widget = forms.Textarea(attrs={"rows": rows})
    return forms.CharField(label=label, help_text=help_text, required=False, max_length=longest, widget=widget)


class ChangeForm(forms.Form):
    """`entry` is what it changes, among the codebook's `entries`; None to add one."""

    entries: ClassVar[str] = ""
    needs_entry: ClassVar[bool] = False
    heading: ClassVar[str]
    """With `{}` for the entry's name."""
    new_heading: ClassVar[str] = ""
    effect = ""

    def __init__(
        self, data: QueryDict | None, codebook: Codebook, entry: Entry | None, initial: Mapping[str, Any] = {}
    ) -> None:
        super().__init__(data, initial={**initial, **(asdict(entry) if entry else {})})
        self.codebook, self.entry = codebook, entry
        self.key = entry.key if entry else None
        self.title = self.heading.format(entry.name) if entry else self.new_heading
        self.prepare()

    def prepare(self) -> None:
        """Sets what depends on the codebook."""

    def change(self) -> changes.Change:
        raise NotImplementedError

    def offer(self, name: str, choices: list[Any]) -> None:
        self.fields[name].choices = [("", "Choose…"), *choices]  # type: ignore[attr-defined]


class LeafForm(ChangeForm):
    entries, heading, new_heading = "leaves", "Edit {}", "Add a leaf"

    name = _name()
    place = forms.ChoiceField(label="Axis or group")
    definition = _text("Definition", "What is true of a good picture.")
    question = _text("Question for judges", "It must fit two to four lettered images. Leave it empty for a plain one.")
    cues = _text("Cues", "Words that authors use for it, between commas. Leaves are suggested from these.", 3, None)
    neighbours = _text(
        "Not to be confused with", "One a line: a leaf's name, a colon, and when to choose it instead.", 3, None
    )

    def prepare(self) -> None:
        codebook, places = self.codebook, []
        for axis in codebook.axes:
            groups = (group for group in codebook.groups if group.axis == axis.key)
            places += [(axis.key, axis.name), *((group.key, f"{axis.name} › {group.name}") for group in groups)]
        self.offer("place", places)
        if isinstance(leaf := self.entry, Leaf):
            advice = (f"{codebook.name_of(key)}: {when}" for key, when in leaf.neighbours.items())
            shown = {"place": leaf.group or leaf.axis, "cues": ", ".join(leaf.cues), "neighbours": "\n".join(advice)}
            self.initial.update(shown)
            self.effect = "Records keep their leaf and their review when it is renamed, moved or reworded."

    def clean_cues(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, map(str.strip, re.split(r"[,;\n]", self.cleaned_data["cues"])))))

    def clean_neighbours(self) -> dict[str, str]:
        others = sorted((leaf for leaf in self.codebook.leaves if leaf.key != self.key), key=lambda it: -len(it.name))
        neighbours = {}
        for line in filter(None, map(str.strip, self.cleaned_data["neighbours"].splitlines())):
            leaf = next((leaf for leaf in others if line.lower().startswith(f"{leaf.name.lower()}:")), None)
            if leaf is None:
                raise forms.ValidationError(f"“{line[:60]}” does not start with another leaf's name and a colon.")
            neighbours[leaf.key] = line[len(leaf.name) + 1 :].strip()
        return neighbours

    def change(self) -> changes.SaveLeaf:
        fields = dict(self.cleaned_data)
        group = self.codebook.group_by_key.get(place := fields.pop("place"))
        axis, group_key = (group.axis, group.key) if group else (place, "")
        return changes.SaveLeaf(key=self.key, axis=axis, group=group_key, **fields)


class AxisForm(ChangeForm):
    entries, heading, new_heading = "axes", "Edit {}", "Add an axis"

    name = _name()
    definition = _text("Definition")
    question = _text("Test", "What an annotator asks to tell whether a claim belongs here.")
    includes = _text("Includes")
    excludes = _text("Excludes")

    def change(self) -> changes.Change:
        return changes.SaveAxis(key=self.key, **self.cleaned_data)


class GroupForm(ChangeForm):
    entries, heading, new_heading = "groups", "Edit {}", "Add a group"
    effect = "A group orders the leaves of an axis. To put a leaf in it, edit the leaf."

    name = _name()
    axis = forms.ChoiceField()
    definition = _text("Definition")

    def prepare(self) -> None:
        self.offer("axis", [(axis.key, axis.name) for axis in self.codebook.axes])

    def change(self) -> changes.Change:
        return changes.SaveGroup(key=self.key, **self.cleaned_data)


class ReasonForm(ChangeForm):
    entries, heading, new_heading = "reasons", "Edit {}", "Add a reason code"

    name = _name()
    definition = _text("Definition", "Why a judge cannot check such a claim.")

    def change(self) -> changes.Change:
        return changes.SaveReason(key=self.key, **self.cleaned_data)


class MergeForm(ChangeForm):
    entries, needs_entry, heading = "leaves", True, "Merge {}"
    effect = "Its records and cues go to the other leaf. Validated records stay validated."

    into = forms.ChoiceField(label="Into")

    def prepare(self) -> None:
        by_axis = self.codebook.leaf_choices
        self.offer("into", [(axis, [leaf for leaf in leaves if leaf[0] != self.key]) for axis, leaves in by_axis])

    def change(self) -> changes.Change:
        return changes.Merge(key=self.key or "", into=self.cleaned_data["into"])


class SplitForm(ChangeForm):
    entries, needs_entry, heading = "leaves", True, "Split {}"
    effect = "Its records go back to review, where each is given one of the parts. A part may be a leaf that exists."

    def prepare(self) -> None:
        for number in range(1, MOST_PARTS + 1):
            self.fields[f"name{number}"] = _name(f"Part {number}", required=number <= 2)
            self.fields[f"definition{number}"] = _text(f"Definition of part {number}", rows=1)

    def change(self) -> changes.Change:
        given = self.cleaned_data
        parts = (changes.Part(given[f"name{n}"], given[f"definition{n}"]) for n in range(1, MOST_PARTS + 1))
        return changes.Split(key=self.key or "", parts=[part for part in parts if part.name or part.definition])


class SettingsForm(ChangeForm):
    heading = new_heading = "Name and priority order"
    effect = "A claim that fits several axes belongs to the one with the lowest number. The leaf picker follows this."

    name = _name("Name of the codebook")
    credit = _text("Credit", "Shown under the codebook, and exported with it.", 3)

    def prepare(self) -> None:
        self.initial.update(name=self.codebook.name, credit=self.codebook.credit)
        for rank, axis in enumerate(self.codebook.axes_by_priority, 1):
            self.fields[f"rank-{axis.key}"] = forms.IntegerField(label=axis.name, initial=rank)

    def change(self) -> changes.Change:
        given = self.cleaned_data
        order = sorted((axis.key for axis in self.codebook.axes_by_priority), key=lambda key: given[f"rank-{key}"])
        return changes.Configure(name=given["name"], credit=given["credit"], priority=tuple(order))


FORMS: dict[str, type[ChangeForm]] = {
    "leaf": LeafForm,
    "axis": AxisForm,
    "group": GroupForm,
    "reason": ReasonForm,
    "merge": MergeForm,
    "split": SplitForm,
    "settings": SettingsForm,
}
