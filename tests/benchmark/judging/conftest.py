import itertools

import pytest

from benchmark.judging.recipes import Order
from benchmark.providers import runner
from benchmark.providers.models import Connection
from papers import files
from tests import factories
from tests.benchmark.judging.judges import KEY, finish
from tests.model_server import completion, png_in


@pytest.fixture(autouse=True)
def _no_backoff(monkeypatch):
    monkeypatch.setattr(runner, "_backoff", lambda state: 0)


@pytest.fixture
def release(admin, annotator):
    """Ten questions of three choices and one input, from two papers: one on the test side, one for training."""
    for rows in (4, 6):
        factories.approve(admin, factories.submitted_sheet(annotator, factories.figure(admin.project, rows=rows)))
    return factories.release(admin, test=50, validation=0)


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
    """Runs a model that gives the scripted replies, and from then on `then`."""

    def run_with(*script, then, model=None, **order):
        replies = itertools.chain(script, itertools.repeat(then))
        model_server.answer = lambda request: reply(request) if callable(reply := next(replies)) else reply
        model_server.requests.clear()
        return finish(factories.queue_model(admin, release, connection, Order(**order), **model or {}))

    return run_with
