"""Moving the figures that are likely to fill thin leaves to the front of the annotators' queue."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Count, QuerySet

from accounts.access import Access, system_access
from accounts.errors import RefusedError
from accounts.models import Project, Role
from annotation.queue import unheld_figures
from benchmark.curation.coverage.sources import Coverage
from jobs.attempts import Attempt
from jobs.control import Task, enqueue
from jobs.models import Job
from papers.claims import proposed_claims
from papers.models import Figure
from papers.text import count_of
from taxonomy.suggest import suggest_leaves
from taxonomy.versions import current_version

BOOST = Task("curation.boost")


class Candidate(NamedTuple):
    claim_rank: int
    doubt: float
    figure: int
    paper: int


def request_boost(access: Access, leaves: Sequence[str] = ()) -> Job:
    """For the leaves with these keys; with none, for every thin leaf."""
    access.require(Role.REVIEWER)
    codebook = current_version(access.project).codebook
    if not set(leaves) <= codebook.leaf_by_key.keys():
        raise RefusedError("That leaf is no longer in the codebook.")
    title = f"Find figures for {', '.join(map(codebook.name_of, leaves)) or 'thin leaves'}"
    return enqueue(access, BOOST, title, leaves=list(leaves))


def boost(attempt: Attempt, leaves: list[str]) -> None:
    """A figure is likely to fill a leaf if that is the first suggestion for one of its best claims.

    Each leaf gets as many figures as it lacks data points, from as many papers as can be; the thinnest chooses first.
    """
    project = attempt.access.project
    corpus = Coverage(system_access(project)).corpus
    thin = (each for each in corpus.supports if each.shortfall and (not leaves or each.key in leaves))
    wanted = {each.key: each.shortfall for each in sorted(thin, key=lambda each: each.points)}
    candidates, figures = defaultdict[str, list[Candidate]](list), unheld_figures(project)
    total = figures.count()
    for done, (figure, claims) in enumerate(proposed_claims(figures)):
        attempt.progress(done, total, "Reading claims")
        if not figure.boosted_for or figure.boosted_for in wanted:
            for rank, claim in enumerate(claims):
                for key in suggest_leaves(claim, corpus.codebook)[:1]:
                    candidates[key].append(Candidate(rank, -figure.score, figure.pk, figure.paper_id))
    taken: set[int] = set()
    with attempt.writing():
        project.figures.filter(boost__gt=0, boosted_for__in=list(wanted)).update(boost=0, boosted_for="")
        for key, count in wanted.items():
            chosen = _spread([each for each in candidates[key] if each.figure not in taken])[:count]
            project.figures.filter(pk__in=chosen).update(boost=1, boosted_for=key)
            taken.update(chosen)
        attempt.access.log("queue.boosted", leaves=leaves, figures=len(taken))
        none = "No waiting figure has a claim that suggests such a leaf. Add papers that do."
        attempt.finish(f"{count_of(len(taken), 'figure')} moved to the front of the queue" if taken else none)


def _spread(candidates: list[Candidate]) -> list[int]:
    """The best figure of each paper, before any paper's second."""
    turns: dict[int, int] = {}
    seen = Counter[int]()
    for candidate in sorted(candidates):
        if candidate.figure not in turns:
            turns[candidate.figure] = seen[candidate.paper]
            seen[candidate.paper] += 1
    return sorted(turns, key=turns.__getitem__)


def boosted_by_leaf(project: Project) -> dict[str, int]:
    """The figures that were moved up and still wait."""
    waiting: QuerySet[Figure] = unheld_figures(project).filter(boost__gt=0)
    return dict(waiting.values_list("boosted_for").annotate(count=Count("*")).order_by())


def clear_boosts(access: Access) -> None:
    access.require(Role.REVIEWER)
    count = access.project.figures.filter(boost__gt=0).update(boost=0, boosted_for="")
    access.log("queue.restored", figures=count)
