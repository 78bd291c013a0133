import json

import numpy as np
import pytest
import scipy.stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint

from benchmark import stats


@pytest.mark.parametrize(("correct", "n"), [(195, 309), (0, 7), (7, 7), (1, 2), (2262, 4524)])
def test_wilson_agrees_with_statsmodels(correct, n):
    assert stats.wilson(correct, n) == pytest.approx(proportion_confint(correct, n, method="wilson"), abs=1e-4)


def test_the_published_check_values():
    score = stats.counted(195, 309, stats.chance_of([2] * 61 + [3] * 85 + [4] * 163))
    assert (*score.wilson, score.chance, score.normalised) == pytest.approx((0.5760, 0.6830, 0.3223, 0.4556), abs=5e-5)


@pytest.mark.parametrize(("first", "second"), [(30, 12), (5, 5), (0, 1), (21, 11)])
def test_mcnemar_agrees_with_statsmodels(first, second):
    assert stats.mcnemar(first, second) == pytest.approx(mcnemar([[0, first], [second, 0]], exact=False).pvalue)


def test_the_clustered_intervals_agree_with_scipy():
    random = np.random.default_rng(5)
    papers = random.integers(120, size=700)
    one, other = random.random((2, 700)) < random.random(120)[papers]

    def by_scipy(values):
        totals = np.bincount(papers, values), np.bincount(papers)
        options = {"paired": True, "method": "percentile", "rng": random}
        return tuple(
            scipy.stats.bootstrap(totals, lambda a, b, axis: a.sum(axis) / b.sum(axis), **options).confidence_interval
        )

    assert stats.scores([one], [2] * 700, papers)[0].clustered == pytest.approx(by_scipy(one), abs=0.004)
    assert stats.paired(one, other, papers).clustered == pytest.approx(by_scipy(1.0 * one - other), abs=0.004)


def test_a_judges_interval_does_not_depend_on_who_stands_beside_it():
    rows, papers = np.random.default_rng(1).random((3, 90)) < 0.5, np.arange(90) // 3
    assert stats.clustered(rows, papers)[1:2] == stats.clustered(rows[1:2], papers)


@pytest.mark.parametrize("papers", ["aaaa", "aabb"])
def test_papers_that_cannot_differ_give_no_clustered_interval(papers):
    (score,) = stats.scores([[1, 0, 1, 0]], [2] * 4, list(papers))
    assert (score.accuracy, score.clustered) == (0.5, None)


def test_the_clustered_interval_counts_papers_and_not_questions():
    papers = np.arange(2000) // 20
    (score,) = stats.scores([papers % 2], [2] * 2000, papers)
    assert score.clustered == pytest.approx(stats.wilson(50, 100), abs=0.015)
    assert score.wilson == pytest.approx((0.478, 0.522), abs=0.001)


@pytest.mark.realdata
def test_the_published_gain_has_its_interval(real_data):
    def eligible(name):
        rows = map(json.loads, (real_data / f"fixtures/visionq/{name}_predictions.jsonl").read_text().splitlines())
        return {row["id"]: row["correct"] for row in rows if row["quality_flags"]["benchmark_eligible"]}

    base, tuned = eligible("base"), eligible("tuned")
    gain = stats.paired([tuned[key] for key in base], list(base.values()), [key.split("__")[0] for key in base])
    assert (gain.difference, *gain.clustered) == pytest.approx((0.032, -0.003, 0.069), abs=0.003)
