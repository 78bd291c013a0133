"""What each person has done, and how often the machine's suggestions stood."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from statistics import median

from django.db.models import Count, Q, QuerySet, Sum
from django.utils import timezone

from accounts.access import Access
from accounts.models import Project
from annotation.models import Sheet

RECENT = timedelta(days=7)


@dataclass
class Rate:
    count: int
    of: int

    @property
    def share(self) -> float:
        return self.count / self.of


@dataclass
class Person:
    name: str
    figures: int
    recent_figures: int
    time_per_figure: timedelta | None
    points: int
    accepted: Rate
    reviews: int


def people_of(access: Access) -> list[Person]:
    """Reviewers see everyone; an annotator sees only their own row."""
    project, since = access.project, timezone.now() - RECENT
    seconds: defaultdict[str, list[float]] = defaultdict(list)
    recent: defaultdict[str, int] = defaultdict(int)
    for name, worked, at in _submitted(project).values_list("author__username", "seconds_worked", "submitted_at"):
        seconds[name].append(worked)
        recent[name] += at is not None and at > since
    counted = project.data_points.filter(sheet__in=_submitted(project)).values("sheet__author__username")
    tallies = counted.annotate(
        made=Count("pk"), reviewed=Count("passed_first_time"), passed=Count("pk", filter=Q(passed_first_time=True))
    )
    points = {row["sheet__author__username"]: (row["made"], row["reviewed"], row["passed"]) for row in tallies}
    reviews = dict(
        project.data_points.filter(reviewer__isnull=False).values_list("reviewer__username").annotate(Count("pk"))
    )
    people = []
    for name in sorted(seconds.keys() | reviews.keys()):
        made, reviewed, passed = points.get(name, (0, 0, 0))
        time = timedelta(seconds=median(seconds[name])) if seconds[name] else None
        people.append(
            Person(name, len(seconds[name]), recent[name], time, made, Rate(passed, reviewed), reviews.get(name, 0))
        )
    return [person for person in people if access.may_review or person.name == str(access.user)]


def suggestion_rates(project: Project) -> dict[str, Rate]:
    """How many suggestions people changed, of those that they were given."""
    panels = _submitted(project).aggregate(
        offered=Sum("panels_proposed", default=0), kept=Sum("panels_kept", default=0)
    )
    points = project.data_points.filter(sheet__in=_submitted(project)).aggregate(
        winners=Count("kept_winner"),
        other_winners=Count("pk", filter=Q(kept_winner=False)),
        leaves=Count("kept_leaf"),
        other_leaves=Count("pk", filter=Q(kept_leaf=False)),
    )
    rates = {
        "Panels": Rate(panels["offered"] - panels["kept"], panels["offered"]),
        "Winners": Rate(points["other_winners"], points["winners"]),
        "Leaves": Rate(points["other_leaves"], points["leaves"]),
    }
    return {name: rate for name, rate in rates.items() if rate.of}


def _submitted(project: Project) -> QuerySet[Sheet]:
    return project.sheets.filter(submitted_at__isnull=False, author__isnull=False)
