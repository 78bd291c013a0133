"""The scores of a finished run. They are worked out once, by the worker, and stored."""

from collections import Counter, defaultdict

import msgspec

from benchmark.judging.models import Reply, Run
from benchmark.stats import Outcome, Score, score


class Result(msgspec.Struct):
    overall: Score
    by_axis: dict[str, Score]
    unanswered: dict[str, int]
    """Replies without a letter, by status. They count as wrong."""


def result_of(run: Run) -> Result:
    by_axis: defaultdict[str, list[Outcome]] = defaultdict(list)
    unanswered: Counter[str] = Counter()
    rows = run.replies.values_list("question__axis", "question__paper_key", "question__methods", "correct", "status")
    for axis, paper, methods, correct, status in rows:
        by_axis[axis].append(Outcome(paper, len(methods), correct))
        unanswered[status] += status != Reply.Status.ANSWERED
    overall = score([outcome for outcomes in by_axis.values() for outcome in outcomes])
    return Result(overall, {axis: score(outcomes) for axis, outcomes in by_axis.items()}, dict(+unanswered))
