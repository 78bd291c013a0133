"""Estimating and queuing runs. A worker carries them out (see `asking`)."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
from django.db import transaction

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.models import Role
from annotation.blind.layouts import Layout
from benchmark.judging.catalogue import catalogue_of
from benchmark.judging.judges import require_connection
from benchmark.judging.models import Judge, Run
from benchmark.judging.plan import plan_for, plan_of_control, size_of
from benchmark.judging.protocols import protocol_for
from benchmark.judging.recipes import CONTROLS, Condition, Order, Recipe, Slice
from benchmark.judging.results import Usage
from benchmark.providers.hub import versions
from benchmark.providers.opening import task_for
from benchmark.releases.models import Release
from jobs.control import Task, enqueue
from jobs.models import Queue
from papers.text import count_of

JUDGE = Task("judging.run", Queue.MODELS)
ASSUMED_TOKENS = (1500, 200)
WHY_NO_CALLS: dict[str, str] = {
    Condition.REFERENCE: "None of these questions has a reference or an input",
    Condition.MISMATCHED: "No other paper has a question with as many choices",
}


class Estimate(NamedTuple):
    judge: Judge
    questions: int
    calls: int
    cost: float | None
    """None without prices. Replies in the cache will cost nothing, and are not taken off."""


def recipe_for(release: Release, judge: Judge, order: Order) -> Recipe:
    wanted = _slice_for(judge, order)
    controls = tuple(str(control) for control in CONTROLS if control in order.controls)
    return Recipe(versions(), wanted, protocol_for(order.protocol, release.summary), judge.model, controls, order.fresh)


def estimates(release: Release, judges: Sequence[Judge], order: Order) -> list[Estimate]:
    """Refuses whatever `queue_judges` would."""
    if Condition.REFERENCE in order.controls and protocol_for(order.protocol, release.summary).layout == Layout.JUDGE:
        raise RefusedError("The paper's judge layout has no place for a reference. Leave that control out.")
    _require_images(release)
    earlier = Run.objects.filter(judge__in=judges, result__isnull=False).order_by("pk")
    usages = msgspec.convert(dict(earlier.values_list("judge", "result__usage")), dict[int, Usage])
    return [_estimate(release, judge, order, usages.get(judge.pk)) for judge in judges]


@transaction.atomic
def queue_judges(access: Access, release: Release, judges: Sequence[Judge], order: Order) -> list[Run]:
    estimates(release, judges, order)
    runs = []
    for judge in judges:
        require_connection(access, judge.connection)
        run = Run(release=release, kind=Run.Kind.MODEL, name=judge.name, judge=judge, connection=judge.connection)
        run.billions, run.budget = judge.billions, order.budget
        runs.append(queue(access, run, recipe_for(release, judge, order)))
    return runs


def baseline_on(release: Release, kind: Run.Kind) -> Run | None:
    return release.runs.filter(kind=kind, is_withdrawn=False).first()


@transaction.atomic
def queue_baseline(access: Access, release: Release, kind: Run.Kind) -> Run:
    """It answers every question, so that it can stand on every leaderboard."""
    if baseline_on(release, kind):
        raise RefusedError(f"The {kind.label.lower()} has been run on this release, and would give the same again.")
    _require_images(release)
    return queue(access, Run(release=release, kind=kind, name=kind.label), Recipe(versions(), Slice("all")))


def queue(access: Access, run: Run, recipe: Recipe, task: Task = JUDGE, **arguments: Any) -> Run:
    access.require(Role.ADMIN)
    run.recipe = msgspec.to_builtins(recipe)
    task = task_for(task, recipe.model) if recipe.model else task
    run.job = enqueue(access, task, f"Judge {str(run.release).lower()} with {run.name}", **arguments)
    run.save()
    access.log("run.queued", run=run.pk, judge=run.name, release=run.release.number)
    return run


def has_images(release: Release) -> bool:
    return not (release.is_imported and release.questions.filter(composite="").exists())


def _require_images(release: Release) -> None:
    if not has_images(release):
        raise RefusedError("This release was imported without images, so it cannot be judged.")


def _estimate(release: Release, judge: Judge, order: Order, usage: Usage | None) -> Estimate:
    catalogue, wanted = catalogue_of(release), _slice_for(judge, order)
    asked = catalogue.select(wanted)
    if not asked.any():
        raise RefusedError(f"{release} has no question in this slice: {wanted}.")
    if judge.adapter and (seen := int((asked & catalogue.papers.mask(*judge.adapter.papers)).sum())):
        raise RefusedError(
            f"{judge} was tuned on the papers of {count_of(seen, 'question')} here, so its score would be too high. "
            "Run it on the test side of a release with the split that it was trained on."
        )
    for control in order.controls:
        if not size_of(plan_of_control(catalogue, asked, control)):
            raise RefusedError(f"{WHY_NO_CALLS[control]}. Leave out the control “{CONTROLS[control]}”.")
    calls = size_of(plan_for(catalogue, asked, order.controls))
    known = usage and (judge.model.cost_of(usage.input_tokens, usage.output_tokens) or usage.cost)
    each = known or judge.model.cost_of(*ASSUMED_TOKENS)
    return Estimate(judge, int(asked.sum()), calls, each and each * calls)


def _slice_for(judge: Judge, order: Order) -> Slice:
    return msgspec.structs.replace(order.slice, set=order.slice.set or ("test" if judge.adapter else "all"))
