"""Measures of agreement, each with a 95% interval from resampling whole figures."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000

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
    sums, counts = (_weights(len(figures)) @ np.array(figures)).T
    return _estimate(sums / counts, int(counts[0]))


def alpha_of(figures: Sequence[Sequence[Unit]]) -> Estimate | None:
    """Krippendorff's alpha for nominal labels. None where it is undefined: with no units, or only ever one label."""
    figures = [units for units in figures if units]
    given = [[label for unit in units for label in unit] for units in figures]
    labels = sorted({label for each in given for label in each})
    if len(labels) < 2:
        return None
    weights = _weights(len(figures))
    counts = weights @ np.array([[each.count(label) for label in labels] for each in given])
    observed = weights @ np.array([sum(map(_clashes, units)) for units in figures])
    total = counts.sum(axis=1)
    expected = (total**2 - (counts**2).sum(axis=1)) / (total - 1)
    return _estimate(1 - observed[expected > 0] / expected[expected > 0], sum(map(len, figures)))


def _clashes(unit: Unit) -> float:
    return sum(first != second for first, second in permutations(unit, 2)) / (len(unit) - 1)


def _weights(figures: int) -> NDArray[np.float64]:
    """How often each figure is drawn: first in the sample itself, then in each resample."""
    draws = np.random.default_rng(0).multinomial(figures, np.full(figures, 1 / figures), RESAMPLES)
    return np.vstack([np.ones(figures), draws])


def _estimate(values: NDArray[np.float64], n: int) -> Estimate:
    low, high = map(float, np.quantile(values[1:], [0.025, 0.975]))
    return Estimate(float(values[0]), n, None if np.isclose(low, high) else (low, high))
