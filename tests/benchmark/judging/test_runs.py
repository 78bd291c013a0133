import json
import threading

import pytest
from django.core.exceptions import PermissionDenied

from accounts.errors import RefusedError
from benchmark.judging import asking, replies, steering
from benchmark.judging.models import Run
from benchmark.judging.recipes import Order, Slice
from benchmark.judging.runs import estimates, queue_judges
from benchmark.providers import endpoint
from benchmark.providers.models import Adapter, Connection
from tests import factories
from tests.benchmark.judging.judges import ALWAYS_A, KEY, finish
from tests.model_server import completion, image_in, text_in
from tests.site import free_port

PRICES = {"input_price": 1000, "output_price": 60_000}  # A dollar a call.
REJECTED = (400, {"error": "image too large"})


def test_a_model_is_sent_the_composite_and_nothing_that_tells(judge, right, model_server):
    run = judge(then=right)
    assert (run.result["overall"]["correct"], run.result["overall"]["n"]) == (10, 10)
    assert set(run.replies.values_list("input_tokens", "output_tokens")) == {(700, 5)}
    assert model_server.authorizations == {f"Bearer {KEY}"}
    request = model_server.requests[0]
    assert (request["model"], request["temperature"]) == ("tiny-vlm", 0)
    words = json.dumps([request["messages"][0], request["messages"][1]["content"][1]])
    assert "Which image shows fine details most clearly?" in words
    assert not [telling for telling in ("Net", "Wheels", "spokes", "paper_") if telling in words]
    assert KEY not in json.dumps(run.recipe)


def test_three_right_one_wrong_and_six_errors_give_thirty_percent(judge, right):
    def wrong(request):
        return completion("Answer: B" if right(request) == completion("It is close.\nAnswer: A") else "Answer: A")

    run = judge(right, right, right, wrong, *[REJECTED] * 6, then=completion("Red"))
    assert (run.result["overall"]["accuracy"], run.result["unanswered"]) == (0.3, {"error": 6})


def test_failed_and_unreadable_replies_count_as_wrong_and_are_listed_apart(judge, right):
    run = judge(
        REJECTED,
        completion("A or B"),
        completion("Answer: A. But wait", finish_reason="length"),
        completion(None, refusal="I cannot help."),
        completion(""),
        then=right,
    )
    assert (run.result["overall"]["accuracy"], run.result["overall"]["n"]) == (0.5, 10)
    assert run.result["unanswered"] == {"error": 1, "unparsed": 2, "truncated": 1, "refused": 1}


def test_refusals_in_words_never_get_a_letter(judge):
    result = judge(then=completion("I'm sorry, I can't compare these.")).result
    assert (result["overall"]["accuracy"], result["unanswered"]) == (0, {"unparsed": 10})


@pytest.mark.parametrize(
    "hiccup",
    [(429, {}, {"Retry-After": "0"}), (500, {}), (529, {}), (200, {"error": {"message": "down"}}), (200, "<html>")],
)
def test_a_passing_failure_is_tried_again(judge, right, model_server, hiccup):
    assert judge(hiccup, hiccup, then=right).result["overall"]["correct"] == 10
    assert len(model_server.requests) == 12


def test_a_call_that_hangs_is_given_up_and_tried_again(judge, right, monkeypatch):
    monkeypatch.setattr(endpoint, "DEADLINE_SECONDS", 1)
    over = threading.Event()
    run = judge(lambda request: over.wait(30) and ALWAYS_A, then=right)
    over.set()
    assert run.result["overall"]["correct"] == 10


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        ((401, {"error": f"Bad key {KEY}"}), "Check the connection's key"),
        ((429, {"error": {"code": "insufficient_quota"}}), "out of credit"),
        ((404, {}), "Check the model's name"),
        ((503, {}), "HTTP 503"),
    ],
)
def test_a_broken_connection_pauses_the_run_and_it_resumes_with_the_rest(
    admin, judge, right, model_server, failure, cause
):
    run = judge(*[right] * 6, then=failure)
    assert (run.state, run.result, run.replies.count()) == ("paused", None, 6)
    assert cause in run.job.message
    assert KEY not in run.job.message
    steering.resume(admin, run, None)
    assert finish(run).replies.count() == 6  # A resume that dies at once hides nothing.

    model_server.answer, model_server.requests = right, []
    steering.resume(admin, run, None)
    assert (finish(run).result["overall"]["correct"], len(model_server.requests)) == (10, 4)


def test_an_outage_is_not_scored_and_its_address_can_be_mended(admin, judge, right, connection, model_server):
    connection.base_url = f"http://127.0.0.1:{free_port()}/v1"
    connection.save()
    run = judge(then=right)
    assert (run.state, run.replies.count()) == ("paused", 0)
    assert "No answer from" in run.job.message
    Connection.objects.update(base_url=model_server.url)
    steering.resume(admin, Run.objects.get(), None)
    assert finish(run).result["overall"]["correct"] == 10


def test_a_half_done_run_does_not_move_to_another_address(admin, judge, right):
    run = judge(right, then=(401, {}))
    Connection.objects.update(base_url=f"http://127.0.0.1:{free_port()}/v1")
    steering.resume(admin, Run.objects.get(), None)
    assert "new address" in finish(run).job.message


def test_a_budget_pauses_the_run_before_it_is_passed(admin, judge, right, connection):
    Connection.objects.update(concurrency=8)
    run = judge(then=right, model=PRICES, budget=4.5)
    assert (run.replies.count(), run.job.message) == (4, "$4.00 of its budget of $4.50 is spent. Raise it to go on.")
    steering.resume(admin, run, 10)
    assert finish(run).result["spent"] == pytest.approx(10)


def test_the_estimate_counts_calls_and_learns_the_cost(admin, judge, right, release, connection):
    order, saved = Order(controls=("orders", "blank")), factories.judge(admin, connection, **PRICES)
    assert estimates(release, [saved], order)[0][1:] == (10, 40, pytest.approx(40 * 13.5))
    judge(then=right, model=PRICES, slice=Slice(sample=2))
    assert estimates(release, [saved], order)[0].cost == pytest.approx(40)


def test_the_same_request_is_not_paid_for_twice(judge, right, model_server):
    judge(then=right, model=PRICES)
    again = judge(then=ALWAYS_A, model=PRICES)
    assert (model_server.requests, again.result["overall"]["correct"], again.result["spent"]) == ([], 10, 0)


@pytest.mark.parametrize(
    "change", [{"fresh": True}, {"protocol": "paper"}, {"model": {"temperature": 1}}, {"model": {"extra": {"seed": 2}}}]
)
def test_any_change_to_the_request_makes_a_new_call(judge, model_server, change):
    judge(then=ALWAYS_A)
    judge(then=ALWAYS_A, **change)
    assert len(model_server.requests) == 10


@pytest.mark.parametrize(("control", "calls"), [("criterion_removed", 10), ("mirrored", 10)])
def test_a_changed_prompt_or_image_alone_makes_a_new_call(judge, model_server, control, calls):
    judge(then=ALWAYS_A)
    judge(then=ALWAYS_A, controls=(control,))
    assert len(model_server.requests) == calls


def test_an_empty_reply_is_not_cached(judge):
    judge(then=completion(""))
    assert set(judge(then=completion("B")).replies.values_list("letter", flat=True)) == {"B"}


def test_another_seed_scores_another_sample(judge, right):
    asked = [
        set(judge(then=right, slice=Slice(sample=5, seed=seed)).replies.values_list("question", flat=True))
        for seed in (1, 2, 1)
    ]
    assert [len(each) for each in asked] == [5, 5, 5]
    assert asked[0] == asked[2] != asked[1]


def test_failed_calls_alone_are_made_again(admin, judge, right, model_server):
    run = judge(right, REJECTED, REJECTED, completion("Hmm."), then=right)
    model_server.requests.clear()
    steering.retry_failures(admin, run)
    result = finish(run).result
    assert (len(model_server.requests), result["overall"]["correct"], result["unanswered"]) == (2, 9, {"unparsed": 1})


def test_rescoring_reads_the_stored_replies_and_calls_nothing(admin, judge, right, model_server, monkeypatch):
    with monkeypatch.context() as older_parser:
        older_parser.setattr(replies, "read_letter", lambda *_: None)
        run = judge(then=right)
    assert run.result["overall"]["correct"] == 0
    steering.rescore(admin, run)
    assert (finish(run).job.message, len(model_server.requests)) == ("10 of 10 right; 10 read differently", 10)


def test_a_paused_or_cancelled_run_keeps_its_replies(admin, judge, right, model_server, monkeypatch):
    keep = asking.reply_to

    def pause_at_third(run, *details):
        if len(model_server.requests) == 3:
            steering.pause(admin, run)
        return keep(run, *details)

    monkeypatch.setattr("jobs.attempts.SECONDS_BETWEEN_REPORTS", 0)
    monkeypatch.setattr(asking, "reply_to", pause_at_third)
    run = judge(then=right)
    assert (run.state, run.replies.count()) == ("paused", 3)
    steering.withdraw(admin, run)
    run = finish(run)
    assert run.state == "cancelled"
    steering.resume(admin, run, None)
    assert (finish(run).state, len(model_server.requests)) == ("finished", 10)


def test_the_papers_protocol_has_its_layout_and_asks_again(judge, model_server):
    run = judge(*[completion("Hard to say.")] * 4, then=completion("(A)"), protocol="paper")
    assert (len(model_server.requests), run.result["unanswered"]) == (13, {"unparsed": 1})
    assert sorted(run.replies.values_list("input_tokens", flat=True))[-2:] == [1400, 2100]
    request = model_server.requests[0]
    assert [part["type"] for part in request["messages"][1]["content"]] == ["text", "image_url"]
    assert text_in(request).startswith("Which image shows fine details")
    assert image_in(request).size == (3 * 200 + 32, 200 + 64 + 16)  # One row, and so no input.


def test_a_tuned_judge_takes_the_test_side_and_is_refused_on_papers_that_it_saw(admin, release, connection):
    seen = list(release.questions.filter(side="train").values_list("paper_key", flat=True))
    tuned = factories.judge(admin, connection)
    tuned.adapter = Adapter.objects.create(project=admin.project, name="Tuned", papers=seen)
    assert estimates(release, [tuned], Order())[0].questions == 10 - len(seen)
    with pytest.raises(RefusedError, match=f"tuned on the papers of {len(seen)} questions"):
        queue_judges(admin, release, [tuned], Order(Slice("all")))


def test_a_connection_serves_only_the_projects_that_it_is_open_to(admin, release, connection):
    saved = factories.judge(admin, connection)
    connection.projects.clear()
    with pytest.raises(PermissionDenied, match="not open to this project"):
        queue_judges(admin, release, [saved], Order())
