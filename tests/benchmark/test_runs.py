import itertools
import json

import pytest
from PIL import Image, ImageFilter

from annotation.blind.png import png_of
from benchmark.judging import baselines
from benchmark.judging.models import Run
from benchmark.judging.runs import queue_baseline, queue_model
from benchmark.providers import runner
from benchmark.providers.models import Connection
from jobs.control import retry
from papers import files
from tests import factories
from tests.model_server import completion, png_in
from tests.site import free_port

KEY = "sk-very-secret-key"


@pytest.fixture(autouse=True)
def _no_backoff(monkeypatch):
    monkeypatch.setattr(runner, "_backoff", lambda state: 0)


@pytest.fixture
def release(admin, annotator):
    """Ten questions of three choices, from two papers."""
    for rows in (4, 6):
        factories.approve(admin, factories.submitted_sheet(annotator, factories.figure(admin.project, rows=rows)))
    return factories.release(admin)


@pytest.fixture
def connection(db, model_server):
    connection = Connection(name="Local", base_url=model_server.url, concurrency=1)
    connection.set_key(KEY)
    connection.save()
    return connection


@pytest.fixture
def right(release):
    answers = {files.read(question.composite): question.answer for question in release.questions.all()}
    assert len(answers) == 10
    return lambda request: completion(f"It is close.\nAnswer: {answers[png_in(request)]}")


@pytest.fixture
def judge(admin, release, connection, model_server):
    def run_with(*script, then):
        replies = itertools.chain(script, itertools.repeat(then))
        model_server.answer = lambda request: reply(request) if callable(reply := next(replies)) else reply
        return finish(queue_model(admin, release, connection, "tiny-vlm", 0))

    return run_with


def finish(run):
    factories.work()
    return Run.objects.get(pk=run.pk)


def test_a_model_is_sent_the_composite_and_nothing_that_tells(judge, right, model_server, release):
    run = judge(then=right)
    assert (run.result["overall"]["correct"], run.result["overall"]["n"]) == (10, 10)
    assert set(run.replies.values_list("input_tokens", "output_tokens")) == {(700, 5)}
    assert model_server.authorizations == {f"Bearer {KEY}"}
    request = model_server.requests[0]
    assert (request["model"], request["temperature"]) == ("tiny-vlm", 0)
    words = json.dumps([request["messages"][0], request["messages"][1]["content"][1]])
    assert "Which image shows fine details most clearly?" in words
    assert not [telling for telling in ("Net", "Wheels", "spokes", "paper_") if telling in words]


def test_failed_and_unreadable_replies_count_as_wrong_and_are_listed_apart(judge, right):
    run = judge(
        (400, {"error": "image too large"}),
        completion("A or B"),
        completion("Answer: A. But wait", finish_reason="length"),
        completion(None, refusal="I cannot help."),
        completion(""),
        then=right,
    )
    assert (run.result["overall"]["accuracy"], run.result["overall"]["n"]) == (0.5, 10)
    assert run.result["unanswered"] == {"error": 1, "unparsed": 2, "truncated": 1, "refused": 1}


@pytest.mark.parametrize(
    "hiccup",
    [(429, {}, {"Retry-After": "0"}), (500, {}), (529, {}), (200, {"error": {"message": "down"}}), (200, "<html>")],
)
def test_a_passing_failure_is_tried_again(judge, right, model_server, hiccup):
    assert judge(hiccup, hiccup, then=right).result["overall"]["correct"] == 10
    assert len(model_server.requests) == 12


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        ((401, {"error": f"Bad key {KEY}"}), "Check the connection's key"),
        ((429, {"error": {"code": "insufficient_quota"}}), "out of credit"),
        ((404, {}), "Check the model's name"),
    ],
)
def test_a_broken_connection_stops_the_run_and_a_retry_asks_only_the_rest(
    admin, judge, right, model_server, failure, cause
):
    run = judge(*[right] * 6, then=failure)
    assert (run.job.state, run.result, run.replies.count()) == ("failed", None, 6)
    assert cause in run.job.message
    assert KEY not in run.job.message
    model_server.answer, model_server.requests = right, []
    retry(admin, run.job)
    assert (finish(run).result["overall"]["correct"], len(model_server.requests)) == (10, 4)


def test_an_outage_is_not_scored(judge, connection):
    Connection.objects.update(base_url=f"http://127.0.0.1:{free_port()}/v1")
    run = judge(then=None)
    assert (run.job.state, run.result, run.replies.count()) == ("failed", None, 0)
    assert "No answer from" in run.job.message


def test_an_unfinished_run_is_not_ranked(admin, judge, right, release, client_of):
    judge(right, then=(401, {}))
    queue_baseline(admin, release, Run.Kind.RANDOM)
    factories.work()
    page = client_of(admin).get("/p/lab/results/1/")
    assert [row["run"].name for row in page.context["rows"]] == ["Random baseline"]
    assert "Stopped after 1 of 10 questions" in page.text


def test_a_models_reply_stays_text(admin, judge, client_of):
    run = judge(then=completion("<script>alert(1)</script>\0 Answer: A"))
    assert (
        "&lt;script&gt;alert(1)&lt;/script&gt; Answer: A" in client_of(admin).get(f"/p/lab/results/runs/{run.pk}/").text
    )


def test_the_random_baseline_is_even_and_repeatable():
    choices = [baselines.random_choice(0, f"q{number}", 3) for number in range(3000)]
    assert all(900 < choices.count(choice) < 1100 for choice in range(3))
    assert choices != [baselines.random_choice(1, f"q{number}", 3) for number in range(3000)]


def test_the_sharpness_baseline_picks_the_sharp_crop():
    sharp = Image.effect_noise((32, 32), 60)
    assert baselines.sharpest([png_of(sharp.filter(ImageFilter.GaussianBlur(radius))) for radius in (2, 0, 1)]) == 1
    spot = Image.new("L", (4, 3))
    spot.putpixel((1, 1), 10)
    assert baselines.sharpness(png_of(spot)) == 25**2  # Its two inner pixels give -40 and 10.
