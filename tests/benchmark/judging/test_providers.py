import threading
import time

import pytest
from django.db import connections

from benchmark.judging.models import Run
from benchmark.providers.models import Connection
from tests import factories
from tests.benchmark.judging.judges import ALWAYS_A, KEY
from tests.model_server import completion


def message(text, stop_reason="end_turn"):
    content = [{"type": "thinking", "thinking": "Answer: C"}, {"type": "text", "text": text}]
    return 200, {"content": content, "stop_reason": stop_reason, "usage": {"input_tokens": 9, "output_tokens": 2}}


def test_anthropics_api_is_spoken(judge, connection, model_server):
    connection.api = "anthropic"
    connection.save()
    script = (529, {}), message("A", "refusal"), message("A", "max_tokens")
    run = judge(*script, then=message("B"), model={"temperature": None})
    request = model_server.requests[0]
    assert (request.keys(), model_server.authorizations) == ({"model", "max_tokens", "system", "messages"}, {KEY})
    assert [part["type"] for part in request["messages"][0]["content"]] == ["image", "text"]
    assert run.result["unanswered"] == {"refused": 1, "truncated": 1}
    assert run.replies.values_list("letter", "reasoning", "input_tokens").last() == ("B", "Answer: C", 9)


def test_a_reasoning_model_is_called_in_its_own_way_and_billed_for_its_thoughts(judge, model_server):
    _, body = completion("B", reasoning="Answer: A")
    body["usage"] |= {"total_tokens": 1000, "cost": 0.25}
    settings = {"temperature": None, "max_tokens": 900, "token_field": "max_completion_tokens", "extra": {"seed": 3}}
    run = judge(then=(200, body), model=settings)
    assert model_server.requests[0].keys() == {"model", "messages", "max_completion_tokens", "seed"}
    assert set(run.replies.values_list("letter", "output_tokens", "cost")) == {("B", 300, 0.25)}


def test_retry_after_is_waited_out(judge):
    times = []

    def timed(reply):
        return lambda request: times.append(time.monotonic()) or reply

    judge(timed((429, {}, {"Retry-After": "0.5"})), then=timed(ALWAYS_A))
    assert times[1] - times[0] >= 0.5


@pytest.mark.parametrize(("limits", "seconds"), [({"concurrency": 3}, 0), ({"calls_per_minute": 1200}, 0.8)])
def test_limits_hold_over_two_workers(transactional_db, admin, release, connection, model_server, limits, seconds):
    Connection.objects.update(**{"concurrency": 3, **limits})
    open_calls, crowds, starts = [], [], []

    def answer(request):
        open_calls.append(request)
        crowds.append(len(open_calls))
        starts.append(time.monotonic())
        time.sleep(0.05)
        open_calls.pop()
        return ALWAYS_A

    def work():
        factories.work()
        connections.close_all()

    model_server.answer = answer
    for name in ("one", "two"):
        factories.queue_model(admin, release, connection, name=name)
    workers = [threading.Thread(target=work) for _ in range(2)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert [run.state for run in Run.objects.all()] == ["finished"] * 2
    assert (len(crowds), max(crowds) <= 3, starts[-1] - starts[0] >= seconds) == (20, True, True)


def test_the_test_button_lists_models_and_shows_one_an_image(site_admin, client_of, connection, model_server):
    def press(**data):
        url = f"/connections/{connection.pk}/test/"
        return client_of(site_admin).post(url, data, follow=True, headers={"Referer": "/connections/"}).text

    assert "answers, and offers 1 model" in press()
    model_server.answer = lambda request: completion("Red.")
    assert "tiny-vlm replied: “Red.”" in press(model="tiny-vlm")
    model_server.answer = lambda request: (401, {"error": f"Bad key {KEY}"})
    page = press(model="tiny-vlm")
    assert ("Check the connection" in page, KEY in page) == (True, False)
