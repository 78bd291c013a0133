"""Measures of agreement, each with a 95% interval from resampling whole figures."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
RESAMPLES_AT_ONCE = 500

Unit = tuple[str, ...]
"""The labels that two or more people gave one thing."""


class Estimate(NamedTuple):
    value: float
    n: int
    interval: tuple[float, float] | None
    """None where resampling shows no variation, as with one figure."""


def mean_of(figures: Sequence[tuple[float, int]]) -> Estimate | None:
    """Each figure is a sum, and the number of things summed."""
    if not (figures := [figure for figure in figures if figure[1]]):
        return None
    sums, counts = _resampled(np.array(figures)).T
    return _estimate(sums / counts, int(counts[0]))


def alpha_of(figures: Sequence[Sequence[Unit]]) -> Estimate | None:
    """Krippendorff's alpha for nominal labels. None where it is undefined: with no units, or only ever one label."""
    figures = [units for units in figures if units]
    given = [[label for unit in units for label in unit] for units in figures]
    labels = sorted({label for each in given for label in each})
    if len(labels) < 2:
        return None
    columns, places = np.zeros((len(figures), len(labels) + 1)), {label: place for place, label in enumerate(labels)}
    rows = [row for row, each in enumerate(given) for _ in each]
    np.add.at(columns, (rows, [places[label] for each in given for label in each]), 1)
    columns[:, -1] = [sum(map(_clashes, units)) for units in figures]
    sums = _resampled(columns)
    counts, observed = sums[:, :-1], sums[:, -1]
    total = counts.sum(axis=1)
    expected = (total**2 - (counts**2).sum(axis=1)) / (total - 1)
    return _estimate(1 - observed[expected > 0] / expected[expected > 0], sum(map(len, figures)))


@lru_cache(maxsize=4096)
def _clashes(unit: Unit) -> float:
    return sum(first != second for first, second in permutations(unit, 2)) / (len(unit) - 1)


def _resampled(columns: NDArray[np.float64]) -> NDArray[np.float64]:
    """The sums of columns that have a row for each figure: first in the sample itself, then in each resample."""
    return np.vstack([columns.sum(axis=0), *(weights @ columns for weights in _weights(len(columns)))])


@lru_cache(maxsize=2)
def _weights(figures: int) -> list[NDArray[np.uint8]]:
    """How often each figure is drawn in each resample. In blocks, and as bytes, to keep memory low."""
    dice, blocks = np.random.default_rng(0), []
    for _ in range(RESAMPLES // RESAMPLES_AT_ONCE):
        drawn = dice.integers(figures, size=(RESAMPLES_AT_ONCE, figures))
        blocks.append(np.array([np.bincount(each, minlength=figures) for each in drawn], dtype=np.uint8))
    return blocks


def _estimate(values: NDArray[np.float64], n: int) -> Estimate:
    low, high = map(float, np.quantile(values[1:], [0.025, 0.975]))
    return Estimate(float(values[0]), n, None if np.isclose(low, high) else (low, high))
