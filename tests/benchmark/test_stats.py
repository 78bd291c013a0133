import json

import pytest

from benchmark.stats import Outcome, score, wilson


def test_wilson_matches_the_published_value():
    assert wilson(195, 309) == pytest.approx((0.5760, 0.6830), abs=5e-5)


def test_chance_is_the_mean_over_the_same_questions():
    assert score([Outcome("p", 2, True), Outcome("p", 4, False)]).chance == 0.375


@pytest.mark.parametrize("papers", ["aaaa", "aabb"])
def test_papers_that_cannot_differ_give_no_clustered_interval(papers):
    result = score([Outcome(paper, 2, index % 2 == 0) for index, paper in enumerate(papers)])
    assert (result.accuracy, result.clustered) == (0.5, None)


def test_the_clustered_interval_counts_papers_and_not_questions():
    result = score([Outcome(f"paper {paper}", 2, paper % 2 == 0) for paper in range(100) for _ in range(20)])
    assert result.clustered == pytest.approx(wilson(50, 100), abs=0.015)
    assert result.wilson == pytest.approx((0.478, 0.522), abs=0.001)


@pytest.mark.realdata
def test_the_published_base_run_scores_as_in_the_paper(real_data):
    lines = (real_data / "fixtures/visionq/base_predictions.jsonl").read_text().splitlines()
    rows = [row for row in map(json.loads, lines) if row["quality_flags"]["benchmark_eligible"]]
    result = score([Outcome(row["id"].split("__")[0], row["n_choices"], row["correct"]) for row in rows])
    assert (result.correct, result.n, result.papers, round(result.chance, 3)) == (139, 309, 109, 0.322)
