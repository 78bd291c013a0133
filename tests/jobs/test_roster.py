from datetime import timedelta

from django.utils import timezone

from jobs.control import Task, enqueue
from jobs.models import Job, Queue, WorkerProcess
from jobs.roster import report_in, staffing
from jobs.sweep import hand_back

LONG_AGO = timezone.now() - timedelta(minutes=5)


def short_queues():
    return [each.queue for each in staffing() if each.is_short]


def test_a_queue_is_short_once_its_workers_have_stopped_or_fallen_silent(db):
    report_in("lab1:10:a", Queue.DEFAULT, 2)
    report_in("lab2:11:b", Queue.MODELS, 4)
    assert short_queues() == []
    hand_back("lab2:11:b")
    assert short_queues() == ["models"]
    WorkerProcess.objects.update(seen_at=LONG_AGO)
    assert short_queues() == ["default", "models"]


def test_a_job_that_nobody_will_take_says_so_to_its_project(annotator, site_admin, client_of):
    enqueue(annotator, Task("tests.tune", Queue.TRAINING), "Tune")
    warning = "No worker takes the training queue"
    assert warning not in client_of(annotator).get("/p/lab/jobs/").text
    Job.objects.update(created_at=LONG_AGO)
    assert warning in client_of(annotator).get("/p/lab/jobs/").text
    assert warning in client_of(site_admin).get("/workers/").text
    report_in("gpu:12:c", Queue.TRAINING, 1)
    assert warning not in client_of(annotator).get("/p/lab/jobs/").text
    assert "gpu, process 12" in client_of(site_admin).get("/workers/").text
