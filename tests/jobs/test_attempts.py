import os
import signal
import time
from datetime import timedelta
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from accounts.errors import RefusedError
from accounts.models import AuditEvent
from jobs import control
from jobs.attempts import claim_next, handles, run
from jobs.control import Task, enqueue
from jobs.isolation import isolated
from jobs.models import Job, Queue
from jobs.sweep import MAX_CRASHES, hand_back, sweep
from tests.factories import work

WRITE, FAIL = Task("tests.write"), Task("tests.fail")


@handles(WRITE)
def write(attempt, word="done"):
    with attempt.writing():
        attempt.access.log(word)
        attempt.finish(word)


@handles(FAIL)
def fail(attempt, expected):
    with attempt.writing():
        attempt.access.log("half done")
        raise RefusedError("The file is bad.") if expected else ZeroDivisionError("oops")


def written():
    return list(AuditEvent.objects.order_by("pk").values_list("action", flat=True))


def state_of(job):
    return Job.objects.values_list("state", "message").get(pk=job.pk)


def go_silent():
    Job.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=5))


def test_a_job_is_claimed_once_and_only_from_its_own_queue(admin):
    job = enqueue(admin, WRITE, "Write")
    assert claim_next(Queue.MODELS, "one") is None
    assert claim_next(Queue.DEFAULT, "one").job == job
    assert claim_next(Queue.DEFAULT, "two") is None


def test_a_worker_that_was_given_up_for_dead_cannot_write(admin):
    job = enqueue(admin, WRITE, "Write")
    slow = claim_next(Queue.DEFAULT, "slow")
    go_silent()
    sweep()
    quick = claim_next(Queue.DEFAULT, "quick")
    run(slow)
    assert (written(), state_of(job)[0]) == ([], "running")
    run(quick)
    assert (written(), state_of(job)[0]) == (["done"], "done")


def test_the_sweep_leaves_a_live_job_alone(admin):
    job = enqueue(admin, WRITE, "Write")
    claim_next(Queue.DEFAULT, "live")
    sweep()
    assert state_of(job)[0] == "running"


def test_a_job_that_keeps_killing_its_worker_fails(admin):
    job = enqueue(admin, WRITE, "Write")
    for _ in range(MAX_CRASHES):
        assert claim_next(Queue.DEFAULT, "doomed")
        go_silent()
        sweep()
    assert state_of(job) == ("failed", "Its worker died 3 times while running it, perhaps for lack of memory.")


def test_a_stopping_worker_hands_back_only_its_own_jobs(admin):
    jobs = [enqueue(admin, WRITE, "Write") for _ in range(2)]
    claim_next(Queue.DEFAULT, "stopping")
    claim_next(Queue.DEFAULT, "staying")
    hand_back("stopping")
    assert [state_of(job)[0] for job in jobs] == ["queued", "running"]


def test_a_cancelled_job_writes_nothing_until_it_is_retried(admin):
    job = enqueue(admin, WRITE, "Write")
    attempt = claim_next(Queue.DEFAULT, "one")
    control.cancel(admin, job)
    run(attempt)
    assert (written(), state_of(job)[0]) == ([], "cancelled")
    control.retry(admin, job)
    work()
    assert (written(), state_of(job)[0]) == (["done"], "done")
    with pytest.raises(RefusedError, match="nothing to retry"):
        control.retry(admin, job)


def test_only_its_owner_or_an_admin_controls_a_job(annotator, reviewer):
    job = enqueue(annotator, WRITE, "Write")
    with pytest.raises(PermissionDenied):
        control.cancel(reviewer, job)
    control.cancel(annotator, job)
    assert state_of(job)[0] == "cancelled"


@pytest.mark.parametrize(
    ("expected", "message"),
    [(True, "The file is bad."), (False, "Unexpected ZeroDivisionError: oops. The worker's log has the details.")],
)
def test_a_failure_is_recorded_and_leaves_nothing_half_written(admin, expected, message):
    job = enqueue(admin, FAIL, "Fail", expected=expected)
    work()
    assert (written(), state_of(job)) == ([], ("failed", message))


def test_a_job_waits_for_those_before_it(admin):
    first = enqueue(admin, WRITE, "First", word="first")
    held = claim_next(Queue.DEFAULT, "one")
    enqueue(admin, WRITE, "Second", after=[first], word="second")
    work()
    assert written() == []
    run(held)
    work()
    assert written() == ["first", "second"]


@pytest.mark.parametrize(
    ("call", "seconds", "cause"),
    [
        (partial(time.sleep, 60), 0.5, "more than 0.5 seconds"),
        (partial(signal.raise_signal, signal.SIGKILL), 60, "crashed"),
    ],
)
def test_a_hang_or_crash_in_a_child_fails_only_that_call(admin, call, seconds, cause):
    enqueue(admin, WRITE, "Write")
    attempt = claim_next(Queue.DEFAULT, "one")
    with pytest.raises(RefusedError, match=cause):
        isolated(attempt, call, seconds=seconds)
    assert isolated(attempt, os.getppid, seconds=60) == os.getpid()


def test_the_jobs_page_shows_progress_and_causes(admin, client_of):
    enqueue(admin, FAIL, "Read <b>bad</b>.pdf", expected=True)
    work()
    enqueue(admin, WRITE, "Write")
    claim_next(Queue.DEFAULT, "one").progress(3, 4, "Nearly there")
    page = client_of(admin).get("/p/lab/jobs/").text
    for shown in ("Read &lt;b&gt;bad&lt;/b&gt;.pdf", "The file is bad.", "Retry", 'aria-valuenow="75"', "Nearly there"):
        assert shown in page


def test_cancelling_a_job_wakes_a_worker_for_those_that_waited(admin, monkeypatch, django_capture_on_commit_callbacks):
    first = enqueue(admin, WRITE, "First")
    enqueue(admin, Task(WRITE.name, Queue.MODELS), "Second", after=[first])
    woken = []
    monkeypatch.setattr(control, "wake", woken.append)
    with django_capture_on_commit_callbacks(execute=True):
        control.cancel(admin, first)
    assert woken == ["models"]
