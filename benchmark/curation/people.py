"""What each person has done, and how often the machine's suggestions stood."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import timedelta
from statistics import median

from django.db.models import Count, Q, Sum
from django.utils import timezone

from accounts.access import Access
from accounts.models import User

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


@dataclass
class Work:
    people: list[Person]
    suggestions: dict[str, Rate]
    """How many suggestions people changed, of those that they were given."""


def work_of(access: Access) -> Work:
    """Reviewers see everyone; an annotator sees only their own row."""
    project = access.project
    sheets = project.sheets.filter(submitted_at__isnull=False, author__isnull=False)
    seconds: defaultdict[int | None, list[float]] = defaultdict(list)
    for author, worked in sheets.values_list("author", "seconds_worked"):
        seconds[author].append(worked)
    recent = Count("submitted_at", filter=Q(submitted_at__gt=timezone.now() - RECENT))
    sums = sheets.values("author").annotate(recent=recent, offered=Sum("panels_proposed"), kept=Sum("panels_kept"))
    recents = {row["author"]: row["recent"] for row in sums}
    offered, kept = (sum(row[name] for row in sums) for name in ("offered", "kept"))

    passed: defaultdict[int | None, Counter[bool | None]] = defaultdict(Counter)
    winners, leaves = Counter[bool | None](), Counter[bool | None]()
    points = project.data_points.filter(author__isnull=False).exclude(standing="")
    kinds = points.values_list("author", "standing", "passed_first_time", "kept_winner", "kept_leaf")
    for author, _, first_time, winner, leaf, count in kinds.annotate(count=Count("*")):
        passed[author][first_time] += count
        winners[winner] += count
        leaves[leaf] += count
    reviews = dict(project.data_points.values_list("reviewer").annotate(count=Count("*")))

    shown = User.objects.filter(pk__in=seconds.keys() | reviews.keys() - {None}).values_list("username", "pk")
    people = [
        Person(
            name=name,
            figures=len(seconds[pk]),
            recent_figures=recents.get(pk, 0),
            time_per_figure=timedelta(seconds=median(seconds[pk])) if seconds[pk] else None,
            points=passed[pk].total(),
            accepted=_rate(passed[pk], True),
            reviews=reviews.get(pk, 0),
        )
        for name, pk in sorted(shown)
        if access.may_review or name == str(access.user)
    ]
    rates = {"Panels": Rate(offered - kept, offered), "Winners": _rate(winners, False), "Leaves": _rate(leaves, False)}
    return Work(people, {name: rate for name, rate in rates.items() if rate.of})


def _rate(counts: Counter[bool | None], outcome: bool) -> Rate:
    return Rate(counts[outcome], counts[True] + counts[False])
