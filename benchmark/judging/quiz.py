"""People as judges. Everyone meets a release's questions in one order, so that their answers overlap."""

from typing import NamedTuple

import msgspec

from accounts.access import Access
from accounts.errors import RefusedError
from annotation.blind.question import LETTERS
from benchmark.judging.catalogue import Mask, catalogue_of
from benchmark.judging.models import Reply, Run
from benchmark.judging.plan import STANDARD, Call
from benchmark.judging.recipes import Recipe
from benchmark.judging.replies import picks_of, reply_to
from benchmark.providers.calls import Answer
from benchmark.providers.hub import versions
from benchmark.releases.models import Question, Release


class Turn(NamedTuple):
    answered: int
    total: int
    left_out: int
    next_index: int | None
    """Of the next question, in the quiz's order. Unlike its key, it says nothing of the paper."""


def turn_of(access: Access, release: Release) -> Turn:
    catalogue, run = catalogue_of(release), release.runs.filter(person=access.user).first()
    answered = (picks_of(run, catalogue).asked if run else catalogue.nothing())[catalogue.quiz_order]
    allowed = _allowed(access, release)[catalogue.quiz_order]
    waiting = allowed & ~answered
    index = int(waiting.argmax()) if waiting.any() else None
    return Turn(int(answered.sum()), int((allowed | answered).sum()), int((~allowed & ~answered).sum()), index)


def question_at(release: Release, index: int) -> Question | None:
    catalogue = catalogue_of(release)
    if not 0 <= index < len(catalogue.quiz_order):
        return None
    return release.questions.get(pk=int(catalogue.ids[catalogue.quiz_order[index]]))


def answer(access: Access, release: Release, index: int, letter: str) -> None:
    """An answer that is sent twice counts once."""
    catalogue = catalogue_of(release)
    position = int(catalogue.quiz_order[index]) if 0 <= index < len(catalogue.quiz_order) else None
    if position is None or not _allowed(access, release)[position]:
        raise RefusedError("This question is not in your quiz.")
    if letter not in list(LETTERS[: catalogue.choices[position]]):
        raise RefusedError("Choose one of the question's letters.")
    defaults = {"kind": Run.Kind.PERSON, "name": str(access.user), "recipe": msgspec.to_builtins(Recipe(versions()))}
    run, _ = release.runs.get_or_create(person=access.user, defaults=defaults)
    reply = reply_to(run, catalogue, Call(position, STANDARD), Answer(letter))
    Reply.objects.bulk_create([reply], ignore_conflicts=True)


def take_back(access: Access, release: Release) -> None:
    """For a slip of the finger."""
    if last := Reply.objects.filter(run__release=release, run__person=access.user).order_by("pk").last():
        last.delete()


def _allowed(access: Access, release: Release) -> Mask:
    """Whoever annotated, adjudicated or reviewed a figure has seen its paper's methods and claims."""
    project, user = access.project, access.user
    sheets = project.sheets.filter(author=user).values_list("figure__paper__key", flat=True)
    cases = project.cases.filter(adjudicator=user).values_list("figure__paper__key", flat=True)
    reviewed = project.data_points.filter(reviewer=user).values("paper")
    reviews = project.papers.filter(pk__in=reviewed).values_list("key", flat=True).order_by()
    return ~catalogue_of(release).papers.mask(*sheets.union(cases, reviews))
