"""Accuracy with its chance level and its 95% intervals."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

Z = 1.96
RESAMPLES = 4000

Interval = tuple[float, float]


class Outcome(NamedTuple):
    paper: str
    choices: int
    correct: bool


class Score(msgspec.Struct):
    n: int
    correct: int
    papers: int
    accuracy: float
    chance: float
    wilson: Interval
    clustered: Interval | None
    """None where resampling papers would only feign certainty: there is one, or all score alike."""


def score(outcomes: Sequence[Outcome]) -> Score:
    n, correct = len(outcomes), sum(outcome.correct for outcome in outcomes)
    return Score(
        n=n,
        correct=correct,
        papers=len({outcome.paper for outcome in outcomes}),
        accuracy=correct / n,
        chance=math.fsum(1 / outcome.choices for outcome in outcomes) / n,
        wilson=wilson(correct, n),
        clustered=clustered(outcomes),
    )


def wilson(correct: int, n: int) -> Interval:
    share, spread = correct / n, Z**2 / n
    centre = (share + spread / 2) / (1 + spread)
    half_width = Z * math.sqrt(share * (1 - share) / n + spread / (4 * n)) / (1 + spread)
    return max(0, centre - half_width), min(1, centre + half_width)


def clustered(outcomes: Sequence[Outcome]) -> Interval | None:
    """A percentile bootstrap over papers, because the questions of one paper are not independent."""
    import numpy as np  # The web process reads stored scores, and should not load numpy for that.

    tallies: defaultdict[str, list[int]] = defaultdict(lambda: [0, 0])
    for outcome in outcomes:
        tallies[outcome.paper][0] += outcome.correct
        tallies[outcome.paper][1] += 1
    correct, asked = np.array([tallies[paper] for paper in sorted(tallies)]).T
    generator = np.random.default_rng(0)
    draws = (generator.integers(len(asked), size=len(asked)) for _ in range(RESAMPLES))
    means = sorted(float(correct[draw].sum() / asked[draw].sum()) for draw in draws)
    low, high = means[int(0.025 * RESAMPLES)], means[int(0.975 * RESAMPLES)]
    return (low, high) if low < high else None
