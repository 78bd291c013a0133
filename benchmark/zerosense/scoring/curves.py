"""The paper's decomposition at each step of a sweep: natural = prior + raw OCR × K.

Intervals come from resampling whole pairs, with every size and twin of each, and calibrating raw OCR again each time.
"""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from accounts.errors import RefusedError
from benchmark.stats import RESAMPLES, wilson
from benchmark.zerosense.families import FAMILIES
from benchmark.zerosense.recipe import Condition, Recipe
from benchmark.zerosense.scoring.measures import Measure, measured
from benchmark.zerosense.scoring.result import (
    PIXELS_PER_EM,
    REPORTED,
    Calibration,
    Curve,
    Estimate,
    Point,
    Result,
    Row,
    Scoring,
    Status,
)

Array = NDArray[np.float64]
ROUNDING = 1e-9
TEMPLATE_TOKENS, MARKER_SHARE = 50, 0.25
"""What a chat template and the markers round an image may add to its nominal count."""


class ReadPage(NamedTuple):
    pair: int
    """From 1."""
    condition: Condition
    step: float
    side: int
    em: float
    natural_text_tokens: dict[str, int]
    truth: str
    status: Status
    transcription: str
    reported_tokens: int | None = None
    """The server's count of the request, less the prompt's own words."""


class _Table:
    """A row for each pair, and a column for each step."""

    def __init__(self, recipe: Recipe, pairs: int, family: str, pages: Iterable[ReadPage]) -> None:
        steps, conditions = recipe.ordered_steps, recipe.conditions
        self.scores = np.zeros((pairs, len(steps), len(conditions), len(Measure)))
        self.side, self.em, self.text_tokens, self.reported, self.is_read = np.zeros((5, pairs, len(steps)))
        self.statuses: list[Counter[Status]] = [Counter() for _ in steps]
        for page in pages:
            at = page.pair - 1, steps.index(page.step)
            self.side[at], self.em[at], self.text_tokens[at] = page.side, page.em, page.natural_text_tokens[family]
            self.reported[at] = max(self.reported[at], page.reported_tokens or 0)
            if page.status.is_scored:
                self.scores[at][conditions.index(page.condition)] = [*measured(page.transcription, page.truth).values()]
            if page.status != Status.READ:
                self.statuses[at[1]][page.status] += 1
            elif page.condition == Condition.ZEROSENSE:
                self.is_read[at] = 1


def score_pages(recipe: Recipe, pairs: int, scoring: Scoring, pages: Iterable[ReadPage]) -> Result:
    """`pages` are all those of the suite, read or not."""
    family = scoring.axis if scoring.axis in FAMILIES else recipe.family
    table = _Table(recipe, pairs, family, pages)
    tokens = _vision_tokens(table, scoring.axis)
    x = table.em if tokens is None else table.text_tokens / tokens

    # Two target ratios may have given one image, which counts once.
    is_new = np.diff(table.side, axis=1, prepend=0) != 0
    legible = (table.em >= scoring.legible_em) & (table.is_read == 1) & is_new
    has_slope = any(len(set(row[mask])) > 1 for row, mask in zip(x, legible, strict=True))
    calibration = None
    if legible.any():
        calibration = Calibration(int(legible.sum()), float(x[legible].min()), float(x[legible].max()), has_slope)

    points = [
        Point(
            step,
            recipe.step_label(step),
            x=float(x[:, at].mean()),
            side=float(table.side[:, at].mean()),
            em=float(table.em[:, at].mean()),
            vision_tokens=None if tokens is None else float(tokens[:, at].mean()),
            statuses=dict(table.statuses[at]),
        )
        for at, step in enumerate(recipe.ordered_steps)
    ]
    curves = _curves(recipe.conditions, table.scores, x, legible, has_slope=has_slope)
    warnings = _disagreement(table, tokens, points) if scoring.axis in FAMILIES and tokens is not None else []
    if tokens is not None:
        warnings += _equal_costs(points)
    return Result(
        pairs, recipe.sampler, scoring, recipe.tokenizers.get(family, ""), points, curves, calibration, warnings
    )


def _vision_tokens(table: _Table, axis: str) -> Array | None:
    if axis == PIXELS_PER_EM:
        return None
    if axis != REPORTED:
        return np.array([[FAMILIES[axis].vision_tokens(int(side)) for side in row] for row in table.side], float)
    known = table.reported > 0
    if not known.any(axis=0).all():
        raise RefusedError("The reader reported no token counts for some sizes. Score the run on another axis.")
    # A failed call has no count, and takes the mean of its step.
    return np.where(known, table.reported, table.reported.sum(axis=0) / known.sum(axis=0))


def _disagreement(table: _Table, nominal: Array, points: list[Point]) -> list[str]:
    for at, point in enumerate(points):
        if (known := table.reported[:, at] > 0).any():
            reported, expected = table.reported[known, at].mean(), nominal[known, at].mean()
            if abs(reported - expected) > TEMPLATE_TOKENS + MARKER_SHARE * expected:
                return [
                    f"At “{point.label}” the server counted about {reported:,.0f} tokens for an image, and this "
                    f"family's rule gives {expected:,.0f}. If it resizes images in its own way, these ratios are "
                    "wrong: score the run again by the server's token counts."
                ]
    return []


def _equal_costs(points: list[Point]) -> list[str]:
    alike = [f"“{one.label}” and “{other.label}”" for one, other in pairwise(points) if one.x == other.x]
    return [f"These cost the same vision tokens, and so share a ratio: {'; '.join(alike)}."] if alike else []


def _curves(
    conditions: list[Condition], scores: Array, x: Array, legible: NDArray[np.bool_], *, has_slope: bool
) -> dict[Measure, Curve]:
    """Below, the first axis of each array is the resample, and its first entry is the data as they are."""
    pairs, nonsense = len(scores), conditions.index(Condition.ZEROSENSE)
    y, on, on_x = scores[:, :, nonsense], legible[:, :, None], (legible * x)[:, :, None]
    moments = [each.sum(axis=1) for each in (on, on_x, on_x**2, on * y, on_x * y)]
    means, mean_x, count, sum_x, sum_xx, sum_y, sum_xy = _resampled_means([scores, x, *moments])
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = sum_xx - sum_x**2 / count
        slope = (sum_xy - sum_x * sum_y / count) / np.where(spread > ROUNDING, spread, np.nan)
        slope = slope if has_slope else np.zeros_like(slope)
        intercept = (sum_y - slope * sum_x) / count
        raw = intercept[:, None] + slope[:, None] * mean_x[:, :, None]
        k = means[:, :, nonsense] / np.where(raw > ROUNDING, raw, np.nan)

    def row(step: int, at: int, measure: Measure) -> Row:
        found = {condition: _estimate(means[:, step, index, at]) for index, condition in enumerate(conditions)}
        for score in found.values() if measure.is_yes_or_no else ():
            score.interval = wilson(round(score.value * pairs), pairs)
        prior = _estimate(means[:, step, 0, at] - means[:, step, nonsense, at], "The prior")
        return Row(found, prior, _if_defined(raw[:, step, at], "Raw OCR"), _if_defined(k[:, step, at], "K"))

    return {
        measure: Curve(
            [row(step, at, measure) for step in range(x.shape[1])],
            (float(intercept[0, at]), float(slope[0, at])) if legible.any() else None,
        )
        for at, measure in enumerate(Measure)
    }


def _resampled_means(arrays: list[Array]) -> list[Array]:
    pairs, generator = len(arrays[0]), np.random.default_rng(0)
    columns = np.hstack([each.reshape(pairs, -1) for each in arrays], dtype=float)
    weights = (np.bincount(generator.integers(pairs, size=pairs), minlength=pairs) for _ in range(RESAMPLES))
    means = np.array([columns.sum(axis=0), *(weight.astype(float) @ columns for weight in weights)]) / pairs
    parts = np.split(means, np.cumsum([each[0].size for each in arrays[:-1]]), axis=1)
    return [part.reshape(-1, *each.shape[1:]) for part, each in zip(parts, arrays, strict=True)]


def _if_defined(values: Array, name: str) -> Estimate | None:
    return None if math.isnan(values[0]) else _estimate(values, name)


def _estimate(values: Array, name: str = "") -> Estimate:
    value, resampled = float(values[0]), values[1:]
    flag = f"{name} is above 1" if value > 1 + ROUNDING else f"{name} is below 0" if value < -ROUNDING else ""
    # A resample in which it is undefined could lie at either end.
    low = np.sort(np.nan_to_num(resampled, nan=-np.inf))[int(0.025 * RESAMPLES)]
    high = np.sort(np.nan_to_num(resampled, nan=np.inf))[int(0.975 * RESAMPLES)]
    is_known = np.isfinite([low, high]).all() and high - low > ROUNDING
    return Estimate(value, (float(low), float(high)) if is_known else None, flag)
