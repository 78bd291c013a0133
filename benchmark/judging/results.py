"""The result of a finished run. The worker works it out once, so that pages need not read the replies."""

import msgspec
import numpy as np
from django.db.models import Avg, Count, Q, Sum

from annotation.blind.question import MAX_CHOICES
from benchmark import stats
from benchmark.judging.catalogue import Catalogue, Mask, catalogue_of
from benchmark.judging.models import Reply, Run
from benchmark.judging.plan import Showing
from benchmark.judging.recipes import ORDERS, Condition
from benchmark.judging.replies import Picks, picks_of, replies_in
from jobs.attempts import Attempt


class Control(msgspec.Struct):
    chance: float
    against_standard: stats.Difference
    same_answer: float
    """The share of questions with a letter both times, and the same one."""


class Orders(msgspec.Struct):
    chance: float
    mean: stats.Difference
    """Of each question's accuracy over its orders, against the released order."""
    vote: stats.Difference
    """Right only if every order gave a letter and the winner had the most votes alone."""
    fully_answered: int
    consistent: int
    """Of the fully answered questions, those with the same crop chosen in every order."""
    consistent_by_chance: float | None
    first_slot_share: float
    last_slot_share: float


class Usage(msgspec.Struct):
    """Means over the standard replies, cached ones included."""

    input_tokens: float | None
    output_tokens: float | None
    latency_ms: float | None
    cost: float | None


class Result(msgspec.Struct):
    picks: str
    overall: stats.Score
    unanswered: dict[str, int]
    """Standard replies without a letter, by status. They count as wrong."""
    failed_calls: int
    """Under any condition."""
    usage: Usage
    spent: float
    controls: dict[str, Control]
    orders: Orders | None


def stored_result(run: Run) -> Result:
    return msgspec.convert(run.result, Result)


def spent_on(run: Run) -> float:
    return run.replies.aggregate(spent=Sum("cost", filter=Q(cached=False)))["spent"] or 0


def scores_of(catalogue: Catalogue, picks: list[Picks], mask: Mask) -> list[stats.Score]:
    correct = np.reshape([each.correct[mask] for each in picks], (len(picks), mask.sum()))
    return stats.scores(correct, catalogue.choices[mask], catalogue.papers.codes[mask])


def result_of(run: Run) -> Result:
    catalogue, controls = catalogue_of(run.release), run.parsed_recipe.controls
    standard, replies = picks_of(run, catalogue), replies_in(run)
    unanswered = replies.exclude(status=Reply.Status.ANSWERED).values_list("status").annotate(Count("pk"))
    means = replies.aggregate(**{f"mean_{name}": Avg(name) for name in Usage.__struct_fields__})
    return Result(
        picks=standard.text,
        overall=scores_of(catalogue, [standard], standard.asked)[0],
        unanswered=dict(unanswered),
        failed_calls=run.replies.filter(status=Reply.Status.ERROR).count(),
        usage=Usage(*means.values()),
        spent=spent_on(run),
        controls={
            control: _control(catalogue, standard, picks_of(run, catalogue, Showing(Condition(control))))
            for control in controls
            if control != ORDERS
        },
        orders=_orders(run, catalogue, standard) if ORDERS in controls else None,
    )


def finish(attempt: Attempt, run: Run, remark: str = "") -> None:
    result = result_of(run)
    with attempt.writing():
        Run.objects.filter(pk=run.pk).update(result=msgspec.to_builtins(result), recipe=run.recipe)
        attempt.finish(f"{result.overall.correct:,} of {result.overall.n:,} right{remark}")


def _control(catalogue: Catalogue, standard: Picks, changed: Picks) -> Control:
    mask = changed.asked
    return Control(
        chance=stats.chance_of(catalogue.choices[mask]),
        against_standard=stats.paired(changed.correct[mask], standard.correct[mask], catalogue.papers.codes[mask]),
        same_answer=float((changed.answered & (changed.slots == standard.slots))[mask].mean()),
    )


def _orders(run: Run, catalogue: Catalogue, standard: Picks) -> Orders:
    mask = standard.asked
    orders = [standard, *(picks_of(run, catalogue, Showing(shift=shift)) for shift in range(1, MAX_CHOICES))]
    choices, papers = catalogue.choices[mask], catalogue.papers.codes[mask]
    options = np.array([order.options[mask] for order in orders])
    votes = np.array([(options == option).sum(axis=0) for option in range(MAX_CHOICES)])
    for_winner, whole = (options == catalogue.winners[mask]).sum(axis=0), votes.sum(axis=0) == choices
    wins_alone = whole & ((votes >= for_winner).sum(axis=0) == 1)
    answered = max(1, int(votes.sum()))
    return Orders(
        chance=stats.chance_of(choices),
        mean=stats.paired(for_winner / choices, standard.correct[mask], papers),
        vote=stats.paired(wins_alone, standard.correct[mask], papers),
        fully_answered=int(whole.sum()),
        consistent=int((votes.max(axis=0) == choices).sum()),
        consistent_by_chance=float(np.mean(choices[whole] ** (1.0 - choices[whole]))) if whole.any() else None,
        first_slot_share=sum(int((order.slots == 0).sum()) for order in orders) / answered,
        last_slot_share=sum(int(order.chose_last.sum()) for order in orders) / answered,
    )
