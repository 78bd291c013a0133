"""Accuracy with its chance level and its 95% intervals, and the difference between two judges."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

Z = 1.96
RESAMPLES = 4000
PAIRED_RESAMPLES = 10_000
DRAWS_AT_ONCE = 2**17

Interval = tuple[float, float]


class Score(msgspec.Struct):
    n: int
    correct: int
    accuracy: float
    chance: float
    normalised: float
    """0 at chance and 1 when all are right."""
    wilson: Interval
    papers: int | None = None
    clustered: Interval | None = None


class Difference(msgspec.Struct):
    """The first minus the second, over the same questions."""

    n: int
    papers: int
    first: float
    second: float
    difference: float
    clustered: Interval | None
    only_first: int
    only_second: int
    mcnemar_p: float | None
    """None unless each outcome is right or wrong. It ignores that questions share papers."""


def counted(correct: int, n: int, chance: float) -> Score:
    """Without the clustered interval, which takes a thousand times as long."""
    return Score(n, correct, correct / n, chance, (correct / n - chance) / (1 - chance), wilson(correct, n))


def scores(correct: ArrayLike, choices: ArrayLike, papers: ArrayLike) -> list[Score]:
    """`correct` has a row for each judge and a column for each question."""
    rows, chance, paper_count = np.asarray(correct), chance_of(choices), len(np.unique(papers))
    return [
        msgspec.structs.replace(counted(int(row.sum()), len(row), chance), papers=paper_count, clustered=interval)
        for row, interval in zip(rows, clustered(rows, papers), strict=True)
    ]


def chance_of(choices: ArrayLike) -> float:
    return float(np.mean(1 / np.asarray(choices)))


def wilson(correct: int, n: int) -> Interval:
    share, spread = correct / n, Z**2 / n
    centre = (share + spread / 2) / (1 + spread)
    half_width = Z * math.sqrt(share * (1 - share) / n + spread / (4 * n)) / (1 + spread)
    return max(0, centre - half_width), min(1, centre + half_width)


def paired(first: ArrayLike, second: ArrayLike, papers: ArrayLike) -> Difference:
    return against([first], second, papers)[0]


def against(firsts: Sequence[ArrayLike], second: ArrayLike, papers: ArrayLike) -> list[Difference]:
    """`second` is one row for them all, or a row for each."""
    rows, others = np.broadcast_arrays(np.asarray(firsts, float), np.asarray(second, float))
    differences = []
    for row, other, interval in zip(rows, others, clustered(rows - others, papers, PAIRED_RESAMPLES), strict=True):
        only_first, only_second = int((row > other).sum()), int((row < other).sum())
        differences.append(
            Difference(
                n=len(row),
                papers=len(np.unique(papers)),
                first=float(row.mean()),
                second=float(other.mean()),
                difference=float((row - other).mean()),
                clustered=interval,
                only_first=only_first,
                only_second=only_second,
                mcnemar_p=mcnemar(only_first, only_second) if np.isin([row, other], [0, 1]).all() else None,
            )
        )
    return differences


def mcnemar(only_first: int, only_second: int) -> float:
    """The p-value, with the continuity correction."""
    discordant = only_first + only_second
    return math.erfc(math.sqrt((abs(only_first - only_second) - 1) ** 2 / discordant / 2)) if discordant else 1


def clustered(rows: ArrayLike, papers: ArrayLike, resamples: int = RESAMPLES) -> list[Interval | None]:
    """Of each row's mean: a percentile bootstrap over papers, because the questions of one are not independent.

    None where resampling would only feign certainty: there is one paper, or all score alike.
    """
    codes = np.unique(papers, return_inverse=True)[1]
    totals = np.array([np.bincount(codes, row) for row in [np.ones(len(codes)), *np.asarray(rows, float)]])
    return list(_bootstrap(totals.tobytes(), len(totals), resamples))


@lru_cache(maxsize=256)
def _bootstrap(totals_by_paper: bytes, rows: int, resamples: int) -> tuple[Interval | None, ...]:
    """The first row counts each paper's questions. All rows share their draws, so twenty judges cost as one."""
    totals = np.frombuffer(totals_by_paper).reshape(rows, -1)
    papers, generator = totals.shape[1], np.random.default_rng(0)
    step = max(1, DRAWS_AT_ONCE // papers)
    sums: list[NDArray[Any]] = []
    for start in range(0, resamples, step):
        draws = generator.integers(papers, size=(min(step, resamples - start), papers))
        draws += papers * np.arange(len(draws))[:, None]
        sums.append(totals @ np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).T.astype(float))
    asked, *right = np.hstack(sums)
    ends = np.sort(np.reshape(right, (-1, resamples)) / asked)[:, [int(0.025 * resamples), int(0.975 * resamples)]]
    return tuple((low, high) if high - low > 1e-12 else None for low, high in ends.tolist())
