"""Filtering a project's data points, and writing them as CSV."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from django import forms
from django.db.models import Case, Count, Exists, OuterRef, Q, QuerySet, Value, When
from django.http import QueryDict

from accounts.access import Access
from accounts.models import User
from annotation.gates import GATES
from annotation.models import DataPoint, GateFailure, Sheet
from annotation.review import visible_points
from papers.spreadsheets import csv_line
from taxonomy.codebook import Codebook

HEADER = [
    "id",
    "paper_id",
    "paper",
    "figure",
    "state",
    "annotator",
    "axis",
    "leaf",
    "reason",
    "winner",
    "rivals",
    "claim",
    "reviewer",
    "review_note",
]
STATES = {**dict(DataPoint.State.choices), "held": "Held", "superseded": "Superseded"}
_SHOWN_FOR_STANDING: dict[str, str] = {
    Sheet.Standing.WAITING: "held",
    Sheet.Standing.DISPUTED: "held",
    Sheet.Standing.SUPERSEDED: "superseded",
}


def in_state(state: str) -> Q:
    """As people see it: a record of a sheet that is not final is held or superseded, whatever its own state."""
    if standings := [standing for standing, shown in _SHOWN_FOR_STANDING.items() if shown == state]:
        return Q(standing__in=standings)
    return Q(state=state, standing__in=["", Sheet.Standing.FINAL])


def shown_state(point: DataPoint) -> str:
    return _SHOWN_FOR_STANDING.get(point.standing, point.state)


def count_by_state(points: QuerySet[DataPoint]) -> Counter[str]:
    counts = Counter[str]()
    for standing, state, count in points.values_list("standing", "state").annotate(count=Count("*")).order_by():
        counts[_SHOWN_FOR_STANDING.get(standing, state)] += count
    return counts


class Filters(forms.Form):
    q = forms.CharField(label="Search claims and notes", required=False)
    paper = forms.CharField(label="Paper", required=False)
    method = forms.CharField(label="Method", required=False)
    leaf = forms.ChoiceField(label="Leaf", required=False)
    reason = forms.ChoiceField(label="Reason code", required=False)
    person = forms.ChoiceField(label="Person", required=False)
    gate = forms.ChoiceField(label="Failed gate", required=False)
    state = forms.ChoiceField(required=False, choices=STATES, widget=forms.HiddenInput)

    def __init__(self, query: QueryDict, access: Access, codebook: Codebook) -> None:
        super().__init__(query)
        self._access = access
        gone = [(former.key, former.name) for former in codebook.former if former.key not in codebook.merged_into]
        choices: dict[str, Callable[[], list[Any]]] = {
            "leaf": lambda: [*codebook.leaf_choices, *([("Split or retired", gone)] if gone else [])],
            "reason": lambda: [(reason.key, reason.name) for reason in codebook.reason_by_key.values()],
            "person": lambda: [(name, name) for name in self._people],
            "gate": lambda: [(gate.name, gate.title) for gate in GATES],
        }
        for name, field in self.fields.items():
            field.widget.attrs.update({"aria-label": field.label, "placeholder": field.label})
            if name in choices and isinstance(field, forms.ChoiceField):
                # Worked out only when they are shown or chosen from, which a script's plain list does not need.
                blank, listed = ("", f"Any {str(field.label).lower()}"), choices[name]
                field.choices = lambda blank=blank, listed=listed: [blank, *listed()]

    @cached_property
    def _people(self) -> dict[str, int]:
        project = self._access.project
        worked = Exists(Sheet.objects.filter(project=project, author=OuterRef("pk")))
        people = User.objects.filter(Q(pk__in=project.memberships.values("user")) | worked).order_by("username")
        return dict(people.values_list("username", "pk"))

    def points(self, *, any_state: bool = False) -> QuerySet[DataPoint]:
        """None if a filter is not understood, so that an export or assignment never takes in more than was meant."""
        points = visible_points(self._access).order_by("pk")
        if not self.is_valid():
            return points.none()
        wanted = self.cleaned_data
        person, papers = wanted["person"] and self._people[wanted["person"]], self._access.project.papers
        conditions = {
            "q": Q(claim__icontains=wanted["q"]) | Q(review_note__icontains=wanted["q"]),
            "paper": Q(paper__in=papers.filter(Q(title__icontains=wanted["paper"]) | Q(key=wanted["paper"]))),
            "method": Q(methods__icontains=wanted["method"]),
            "leaf": Q(leaf=wanted["leaf"]),
            "reason": Q(reason=wanted["reason"]),
            "person": Q(author=person) | Q(reviewer=person) | Q(assignee=person),
            "gate": Q(pk__in=GateFailure.objects.filter(gate=wanted["gate"]).values("data_point")),
            "state": Q() if any_state else in_state(wanted["state"]),
        }
        return points.filter(*(condition for name, condition in conditions.items() if wanted[name]))

    def counts_and_ids(self) -> tuple[Counter[str], "list[int] | QuerySet[DataPoint, int]"]:
        """The matches in every state, counted; and those in the wanted state, in order."""
        in_any_state = self.points(any_state=True)
        if not (self.cleaned_data.get("q") or self.cleaned_data.get("method")):
            return count_by_state(in_any_state), self.points().values_list("pk", flat=True)
        # No index serves a search, so the rows are read once, in the order in which they are stored.
        whens = [When(standing=standing, then=Value(shown)) for standing, shown in _SHOWN_FOR_STANDING.items()]
        shown = dict(in_any_state.order_by().values_list("pk", Case(*whens, default="state")))
        wanted = self.cleaned_data.get("state")
        return Counter(shown.values()), sorted([pk for pk in shown if shown[pk] == wanted] if wanted else shown)


def with_details(points: QuerySet[DataPoint]) -> QuerySet[DataPoint]:
    """With what a list shows of each, and no more."""
    points = points.select_related("sheet__author", "sheet__figure__paper", "reviewer", "assignee")
    return points.only(
        *("project", "key", "state", "standing", "leaf", "reason", "claim", "methods", "review_note", "reviewed_at"),
        *("sheet__kind", "sheet__author__username", "reviewer__username", "assignee__username"),
        *(f"sheet__figure__{field}" for field in ("number", "document", "paper__key", "paper__title")),
    )


def as_csv(points: QuerySet[DataPoint], codebook: Codebook) -> Iterator[str]:
    yield "\ufeff" + csv_line(HEADER)  # The mark tells Excel that it is UTF-8.
    for point in with_details(points).iterator(chunk_size=1000):
        figure, leaf = point.sheet.figure, codebook.leaf_by_key.get(point.leaf)
        winner, *rivals = point.candidates or [""]
        place = [str(point.pk), figure.paper.key, figure.paper.title, figure.number]
        label = [codebook.axis_by_key[leaf.axis].name, leaf.name] if leaf else ["", codebook.name_of(point.leaf)]
        verdict = [point.reason, winner, "; ".join(rivals), point.claim, str(point.reviewer or ""), point.review_note]
        yield csv_line([*place, shown_state(point), point.sheet.made_by, *label, *verdict])
