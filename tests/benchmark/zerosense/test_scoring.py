import csv
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from accounts.errors import RefusedError
from benchmark.zerosense.families import FAMILIES
from benchmark.zerosense.recipe import Condition, Recipe
from benchmark.zerosense.scoring.curves import ReadPage, score_pages
from benchmark.zerosense.scoring.measures import Measure, difference, measured, normalised
from benchmark.zerosense.scoring.result import Scoring, Status
from benchmark.zerosense.scoring.table import csv_of
from benchmark.zerosense.scoring.transcriptions import by_page, entries_in

SIDES = (1280, 1024, 640, 512)
RATIOS = [800 / tokens for tokens in (400, 256, 100, 64)]
IDS = {"00001-natural-7.5x", "00001-zerosense-7.5x"}


def test_each_measure_is_what_its_name_says():
    assert measured("the cot the", "the cat sat down") == pytest.approx(
        {"accuracy": 8 / 16, "character_precision": 8 / 11, "word_precision": 1 / 2, "exact": 0, "same_text": 0}
    )
    assert measured(" the cat\n", "the cat") == dict.fromkeys(Measure, 1)
    assert measured("the cat", "the\ncat") == dict.fromkeys(Measure, 1) | {"exact": 0}
    assert measured("", "the cat") == dict.fromkeys(Measure, 0)
    assert measured("渡舟", "渡船")["word_precision"] == 0.5


@pytest.mark.parametrize(
    ("reply", "truth"),
    [
        ("```text\n## **Ferry** \\[1\\]\n\n`times`\n```", "Ferry [1] times"),
        ("<|ref|>text<|/ref|><|det|>[[1, 2, 3, 4]]<|/det|>\nFerry<｜end▁of▁sentence｜>", "Ferry"),
        ('"it\'s" 1-2', "“it’s” 1–2"),
        ("渡船 每天, 早上", "渡\n船每天，早上"),
        ("a * b # c", "a\n* b\n# c"),
    ],
)
def test_formatting_is_no_error(reply, truth):
    assert measured(reply, truth)["accuracy"] == 1


@given(st.text("ab 的*\n", max_size=30), st.text("ab 的*\n", max_size=30))
def test_the_diff_holds_both_texts_and_exactly_the_edits_that_are_counted(read, truth):
    changes = difference(read, truth)
    drawn, written = ("".join(change[side] for change in changes) for side in (0, 1))
    assert (drawn, written) == (normalised(truth), normalised(read))
    edits = sum(max(map(len, change)) for change in changes if change.drawn != change.read)
    assert 1 - edits / max(len(drawn), len(written), 1) == pytest.approx(measured(read, truth)["accuracy"])


def result_of(natural, nonsense, axis="deepseek-ocr", legible_em=15, status=lambda *at: Status.READ, reported=None):
    """From accuracies, with a row for each pair and a column for each of SIDES."""
    pages = [
        ReadPage(
            *(pair + 1, condition, side, side, side / 64, dict.fromkeys(FAMILIES, 800), "a" * 1000),
            status(pair, side, condition),
            "a" * round(1000 * scores[pair][at]),
            reported,
        )
        for condition, scores in ((Condition.NATURAL, natural), (Condition.ZEROSENSE, nonsense))
        for pair in range(len(natural))
        for at, side in enumerate(SIDES)
    ]
    return score_pages(Recipe(steps=SIDES), len(natural), Scoring(axis, legible_em), pages)


def test_the_decomposition_follows_the_paper():
    result = result_of([[1, 1, 0.95, 0.9]] * 2, [[0.92, 0.875, 0.51, 0.2]] * 2)
    curve = result.curves[Measure.ACCURACY]
    assert [point.x for point in result.points] == RATIOS
    assert curve.line == pytest.approx((1, -0.04))
    assert [row.prior.value for row in curve.rows] == pytest.approx([0.08, 0.125, 0.44, 0.7])
    assert [row.raw.value for row in curve.rows] == pytest.approx([0.92, 0.875, 0.68, 0.5])
    assert [row.k.value for row in curve.rows] == pytest.approx([1, 1, 0.75, 0.4])
    assert not any(row.flags or row.k.interval for row in curve.rows)
    assert result.calibration_of(Measure.ACCURACY).startswith(
        "Raw OCR = 1.0000 − 0.04000 × ratio, the least-squares line through the 4 fully read ZeroSense pages with 15"
    )


def test_values_out_of_range_are_flagged_and_not_clipped():
    result = result_of([[1, 1, 0.1, 1]], [[0.8, 0.6875, 0.4, 0.3]])
    *_, third, fourth = result.curves[Measure.ACCURACY].rows
    assert (third.k.value, third.prior.value) == pytest.approx((2, -0.3), rel=0.02)
    assert third.flags == "The prior is below 0; K is above 1"
    assert (fourth.k, fourth.flags) == (None, "Raw OCR is below 0")
    rows = [row for row in csv.DictReader(csv_of(result).splitlines()) if row["size"] == "640 px"][:5]
    assert [(row["quantity"], row["flag"], bool(row["calibration"])) for row in rows[2:]] == [
        ("Prior", "The prior is below 0", False),
        ("Raw OCR", "", True),
        ("K", "K is above 1", True),
    ]
    assert float(rows[2]["value"]) == pytest.approx(-0.3)


def test_k_has_no_slope_from_one_legible_size_and_is_absent_with_none():
    scores = [[1] * 4] * 2, [[0.9, 0.8, 0.6, 0.45], [0.7, 0.8, 0.6, 0.35]]
    flat = result_of(*scores, legible_em=20)
    assert flat.curves[Measure.ACCURACY].rows[3].k.value == pytest.approx(0.5)
    assert "It has no slope" in flat.calibration_of(Measure.ACCURACY)
    none = result_of(*scores, legible_em=21)
    assert [(row.raw, row.k) for row in none.curves[Measure.ACCURACY].rows] == [(None, None)] * 4
    assert "There is no K" in json.dumps(none.as_record())


def test_intervals_are_paired_and_agree_with_scipy():
    from scipy.stats import bootstrap

    generator = np.random.default_rng(1)
    difficulty = generator.uniform(0.4, 0.8, (40, 1))
    nonsense = (difficulty + generator.normal(0, 0.01, (40, 4)) - [0, 0.01, 0.1, 0.2]).round(3)
    natural = (nonsense + 0.1 + generator.normal(0, 0.01, (40, 4))).round(3)
    row = result_of(natural, nonsense).curves[Measure.ACCURACY].rows[3]

    def k(pairs):
        line = np.polyfit(np.tile(RATIOS[:2], 40), nonsense[pairs, :2].ravel(), 1)
        return nonsense[pairs, 3].mean() / np.polyval(line, RATIOS[3])

    for estimate, statistic in ((row.k, k), (row.prior, lambda pairs: (natural - nonsense)[pairs, 3].mean())):
        expected = bootstrap([np.arange(40)], statistic, n_resamples=2000, method="percentile", rng=0)
        low, high = expected.confidence_interval
        assert estimate.interval == pytest.approx((low, high), abs=0.08 * (high - low))
    assert np.ptp(row.prior.interval) < np.ptp(row.scores[Condition.NATURAL].interval) / 5


def test_failures_score_nothing_are_counted_apart_and_do_not_calibrate():
    endings = {(0, 1280): Status.FAILED, (1, 512): Status.CUT_OFF, (2, 512): Status.REFUSED}
    ones = [[1] * 4] * 4
    result = result_of(
        ones, ones, status=lambda *at: endings.get(at[:2], Status.READ) if at[2] != "natural" else Status.READ
    )
    rows = result.curves[Measure.ACCURACY].rows
    assert [row.scores[Condition.ZEROSENSE].value for row in rows] == [0.75, 1, 1, 0.75]
    assert [point.shortfall for point in result.points] == ["1 failed", "", "", "1 cut off, 1 refused"]
    assert (result.calibration.pages, rows[3].raw.value) == (7, pytest.approx(1))
    assert result.curves[Measure.EXACT].rows[1].scores[Condition.NATURAL].interval == pytest.approx((0.51, 1), abs=0.01)


def test_a_servers_own_token_counts_are_checked_against_the_rule_and_can_replace_it():
    ones = [[1] * 4]
    assert "counted about 1,000 tokens" in result_of(ones, ones, reported=1000).warnings[0]
    assert result_of(ones, ones).warnings == []
    assert [point.x for point in result_of(ones, ones, "reported", reported=1000).points] == [0.8] * 4
    assert [point.x for point in result_of(ones, ones, "em").points] == [20, 16, 10, 8]


def read(name, content):
    return by_page(entries_in(name, content), IDS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", '\r\n{"id": "00001-natural-7.5x", "transcription": "é\\nb"}\r\n\r\n'),
        ("a.json", '[\n{"image": "images\\\\00001-natural-7.5x.png", "label": "x",\n"answer": "é\\nb"}]'),
        ("a.jsonl", '{"id": "00001-natural-7.5x", "sampler": "s", "text": "truth", "prediction": "é\\nb"}'),
        ("out/00001-natural-7.5x.png.TXT", "é\r\nb"),
    ],
)
def test_transcriptions_are_read_as_tools_write_them(name, text, encoding):
    assert read(name, text.encode(encoding)) == {"00001-natural-7.5x": (Status.READ, "é\nb")}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"text": "\n"}, (Status.EMPTY, "\n")),
        ({"text": None}, (Status.FAILED, "")),
        ({"text": "a", "finish_reason": "length"}, (Status.CUT_OFF, "a")),
        ({"text": "a\0\ud800"}, (Status.READ, "a\ufffd\ufffd")),
    ],
)
def test_a_transcription_may_say_how_it_ended(fields, expected):
    assert read("a.jsonl", json.dumps({"id": min(IDS), **fields}).encode()) == {min(IDS): expected}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no transcription"),
        (b"id,text\n", "neither JSON nor JSON lines"),
        (b"\xe9\xe9\xe9", "Save it as UTF-8"),
        (b"[" * 10**5, "neither JSON nor JSON lines"),
        (b'{"text": "a"}', "entry 1: it needs an “id”"),
        (b'{"id": "7", "text": "a"}', "no page '7'. Its pages are named like '00001-natural-7.5x'"),
        (b'{"id": "00001-natural-7.5x", "text": "a"}' * 2, "entry 2: 00001-natural-7.5x has a transcription already"),
        (b'{"id": "00001-natural-7.5x", "text": "truth", "sampler": "s"}', "needs a “transcription”"),
        (b'{"id": "00001-natural-7.5x", "text": "a", "status": "odd"}', "its status is 'odd'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_transcriptions_that_cannot_be_used_are_refused_with_the_cause(content, cause):
    with pytest.raises(RefusedError, match=cause):
        read("a.jsonl", content)
