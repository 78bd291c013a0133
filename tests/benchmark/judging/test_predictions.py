import io
import json

import pytest
from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.errors import RefusedError
from benchmark.judging.models import Run
from benchmark.judging.predictions import read_predictions, report_on
from tests import factories
from tests.benchmark.judging.judges import sees_the_winner
from tests.model_server import completion
from visionq_site.cli import main


def row(key, gold="A", letter="A", **fields):
    return {"id": key, "axis": "Relación", "n_choices": 2, "gold_letter": gold, "pred_letter": letter, **fields}


def lines(*rows):
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in rows)


def report(content, **options):
    content = content if isinstance(content, bytes) else content.encode()
    return report_on(read_predictions(io.BytesIO(content), "run.jsonl", **options))


ROWS = [
    row("p1__a"),
    row("p1__b", letter="B", raw_response="(A) is sharper than (B). Answer: A"),
    row("p2__a", "B", None, status="unparseable"),
    row("p2__b", "B", "B", status="error:Timeout"),
]


def test_nothing_leaves_the_denominator():
    scored = report(lines(*ROWS))
    counts = {name: scored[name] for name in ("n", "correct", "unparsed", "failed", "papers", "last_option_share")}
    assert counts == {"n": 4, "correct": 1, "unparsed": 1, "failed": 1, "papers": 2, "last_option_share": 0.25}
    assert report(lines(*ROWS), reparse=True)["correct"] == 2


@pytest.mark.parametrize(
    "saved",
    [
        lines(*ROWS).encode("utf-8-sig"),
        lines(*ROWS).encode("utf-16"),
        "\n" + lines(*ROWS).replace("\n", "\r\n\r\n"),
        lines(*ROWS).replace('"A"', '"(a)"').replace(": 2", ': "2"').strip(),
        lines(*({"status": "Success"} | each for each in ROWS)).replace('"A"', '"A."'),
        json.dumps(ROWS, indent=2),
    ],
    ids=["bom", "utf-16", "crlf", "spelling", "other words", "list"],
)
def test_a_file_as_people_save_it_scores_the_same(saved):
    assert report(saved) == report(lines(*ROWS))


def test_the_last_row_that_did_not_fail_stands_and_only_eligible_ones_count():
    eligible, not_eligible = ({"quality_flags": {"benchmark_eligible": flag}} for flag in (True, False))
    scored = report(
        lines(
            row("a", letter="B", **eligible),
            row("a", **eligible),
            row("a", status="error", **eligible),
            row("a", letter="B", condition="blank"),
            row("b", **not_eligible),
        )
    )
    assert (scored["n"], scored["correct"]) == (1, 1)
    assert scored["left_out"] == {"repeated": 2, "controls": 1, "not eligible": 1}


def test_the_authors_judge_files_are_read():
    record = {
        "id": "x",
        "paper_id": "p",
        "choices": "['(A)', '(B)', '(C)']",
        "answer": "(C)",
        "leaf_path": ["Relation"],
    }
    scored = report(lines(record | {"pred_text": "(C)\nIt is cleaner.", "pred_letter": "C"}))
    assert (scored["by_axis"]["Relation"]["correct"], scored["chance"]) == (1, pytest.approx(1 / 3))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no prediction"),
        (lines(row("a")) + "id,answer\n", "line 2, is not JSON"),
        (lines(row("a"), row("b", gold="C")), "line 2: It needs gold_letter or answer, from A to B"),
        (lines({"question": "Which?"}), "line 1: Object missing required field `id`"),
        (lines({"id": "a", "n_choices": 2, "answer": "A"}), "needs pred_letter or raw_response"),
        ("[" * 100_000, "is not JSON"),
        (lines(row("a", status="fine")), "line 1: Its status is 'fine'"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_its_line(content, cause):
    with pytest.raises(RefusedError, match=cause):
        report(content)


@pytest.mark.realdata
def test_the_published_predictions_score_as_published(real_data):
    folder = real_data / "fixtures/visionq"
    paths = [folder / "base_predictions.jsonl", folder / "tuned_predictions.jsonl", *folder.glob("samples/*")]
    base, tuned, *samples = json.loads(CliRunner().invoke(main, ["score", "--json", *map(str, paths)]).stdout)
    figures = [
        (each["correct"], each["n"], each["papers"], round(each["last_option_share"], 3)) for each in (base, tuned)
    ]
    assert figures == [(139, 309, 109, 0.466), (149, 309, 109, 0.359)]
    assert (round(base["chance"], 3), round(base["gold_last_share"], 3), len(samples)) == (0.322, 0.320, 11)
    assert [base["by_axis"][axis]["n"] for axis in ("Scene Layout", "Prompt Match")] == [8, 22]


@pytest.fixture
def upload(admin, client_of):
    def imported(content):
        file = SimpleUploadedFile("test_questions_or_gemma_p1.jsonl", content)
        client_of(admin).post("/p/lab/results/1/import/", {"files": file})
        factories.work()
        return Run.objects.filter(kind="imported").last()

    return imported


def test_a_downloaded_run_scores_and_imports_to_the_same_result(admin, judge, upload, client_of):
    run = judge(completion("Hmm"), completion("A", "length"), then=sees_the_winner, controls=("orders",))
    content = b"".join(client_of(admin).get(f"/p/lab/results/runs/{run.pk}/predictions.jsonl").streaming_content)
    assert json.loads(json.dumps(report(content))).items() >= run.result["overall"].items()
    copy = upload(content + lines(row("unknown")).encode())
    assert (copy.name, copy.job.message) == (
        "gemma",
        "8 of 10 right. Rows left out: 20 controls, 1 not in this release",
    )
    assert [copy.result[name] for name in ("picks", "unanswered")] == [run.result["picks"], run.result["unanswered"]]


def test_predictions_for_another_option_order_are_refused(release, upload):
    question = release.questions.exclude(winner=0).first()
    run = upload(lines(row(question.key, n_choices=3)).encode())
    assert (run.state, run.replies.count()) == ("failed", 0)
    assert "another release, or another option order" in run.job.message
