"""Real workers, killed and stopped in the middle of their jobs."""

import os
import signal
import threading

import psutil
import pytest

from tests import pdfs
from tests.model_server import completion
from tests.site import alive, wait_until

QUEUE_A_RUN = """
from accounts.access import system_access
from tests import factories
project = Project.objects.create(name="Lab", slug="lab")
admin = system_access(project)
factories.approve(admin, factories.submitted_sheet(admin, factories.figure(project, rows=6)))
connection = Connection.objects.create(name="Local", base_url="{url}", concurrency=1)
factories.queue_model(admin, factories.release(admin), connection)
"""
UPLOAD = """
from accounts.access import system_access
from papers.intake.uploads import receive
access = system_access(Project.objects.get_or_create(name="Lab", slug="lab")[0])
receive(access, "paper.pdf", open("{path}", "rb"), 1)
"""


@pytest.fixture
def site(site):
    site.env["VISIONQ_JOB_STALE_SECONDS"] = "4"
    return site


@pytest.fixture
def stalled_call(site, model_server):
    """A run of six questions is queued, and its fourth call hangs until this event is set."""
    resume = threading.Event()

    def answer(request):
        if len(model_server.requests) == 4:
            resume.wait(120)
        return completion("Answer: A")

    model_server.answer = answer
    site.shell(QUEUE_A_RUN.format(url=model_server.url))
    yield resume
    resume.set()


@pytest.fixture
def upload(site, tmp_path):
    (tmp_path / "paper.pdf").write_bytes(pdfs.paper())
    return lambda: site.shell(UPLOAD.format(path=tmp_path / "paper.pdf"))


def job(site, task, column="state"):
    return site.query(f"SELECT {column} FROM jobs_job WHERE task = '{task}'")[0][0]


def test_a_run_outlives_its_killed_worker_and_holds_up_no_ingest(site, model_server, stalled_call, upload):
    site.start()
    wait_until(lambda: len(model_server.requests) == 4)
    upload()
    wait_until(lambda: job(site, "papers.ingest") == "done")
    assert job(site, "judging.run", "state || attempt") == "running1"

    os.kill(int(job(site, "judging.run", "worker").split(":")[1]), signal.SIGKILL)
    wait_until(lambda: job(site, "judging.run") == "done")
    assert site.query("SELECT count(*), count(DISTINCT question_id) FROM judging_reply") == [(6, 6)]
    assert len(model_server.requests) == 7  # Only the call in flight was made again.


def test_an_ingest_finishes_once_after_its_worker_is_killed(site, upload):
    upload()
    worker = site.spawn("worker")
    wait_until(lambda: job(site, "papers.ingest") == "running")
    orphans = wait_until(psutil.Process(worker.pid).children)
    worker.kill()
    worker.wait()
    assert site.query("SELECT count(*) FROM papers_paper") == [(0,)]

    site.start()
    wait_until(lambda: job(site, "papers.ingest") == "done")
    assert job(site, "papers.ingest", "attempt") == 2
    assert site.query("SELECT count(*) FROM papers_figure") == [(1,)]
    assert site.query("SELECT count(*) FROM accounts_auditevent WHERE action = 'document.added'") == [(1,)]
    assert not alive(orphans)


@pytest.mark.any_database
def test_ctrl_c_keeps_the_reply_in_flight_and_hands_the_job_back(site, model_server, stalled_call):
    site.start()
    wait_until(lambda: len(model_server.requests) == 4)
    site.process.send_signal(signal.SIGINT)
    wait_until(lambda: job(site, "judging.run") == "queued")
    stalled_call.set()
    site.process.wait(30)
    site.start()
    wait_until(lambda: job(site, "judging.run") == "done")
    assert (len(model_server.requests), job(site, "judging.run", "crashes")) == (6, 0)
