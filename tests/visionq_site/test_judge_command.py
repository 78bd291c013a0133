"""`visionq judge`, with real workers."""

import json
import os
import signal
import subprocess
import sys
import threading

import httpx
import pytest

from tests.model_server import completion
from tests.site import free_port, wait_until

SMOL = "HuggingFaceTB/SmolVLM-256M-Instruct"
RELEASE = """
from accounts.access import system_access
from tests import factories
admin = system_access(Project.objects.create(name="Lab", slug="lab"))
for rows in (4, 6):
    factories.approve(admin, factories.submitted_sheet(admin, factories.figure(admin.project, rows=rows)))
factories.release(admin)
"""


def test_a_killed_run_ends_with_one_row_a_call_and_repeats_only_those_in_flight(site, model_server, tmp_path):
    site.env["VISIONQ_JOB_STALE_SECONDS"] = "3"
    site.shell(RELEASE)
    killed, turns = threading.Event(), iter(range(1000))
    model_server.answer = lambda request: (next(turns) < 14 or killed.wait(60)) and completion("Answer: A")
    command = f"judge tiny-vlm --connection {model_server.url} --control orders --control mirrored --out {tmp_path}"
    judging = site.spawn(*command.split(), stdout=subprocess.PIPE, text=True)
    wait_until(lambda: len(model_server.requests) == 14 + 8)
    os.kill(int(site.query("SELECT worker FROM jobs_job WHERE state = 'running'")[0][0].split(":")[1]), signal.SIGKILL)
    killed.set()

    output = judging.communicate(timeout=90)[0]
    assert (judging.returncode, len(model_server.requests)) == (0, 40 + 8)
    rows = site.query("SELECT condition, shift, count(*), count(DISTINCT question_id) FROM judging_reply GROUP BY 1, 2")
    assert sorted(rows) == [("mirrored", 0, 10, 10), *(("standard", shift, 10, 10) for shift in range(3))]
    (scored,) = json.loads(site.succeed("score", "--json", tmp_path / "tiny-vlm_predictions.jsonl"))
    assert "tiny-vlm: 10 questions, 40 calls" in output
    assert f"({scored['correct']} of 10; chance 33.3%)" in output
    assert site.run("judge", "other").stderr.startswith("Error: There is no judge called “other”.")


@pytest.mark.slow
def test_smolvlm_judges_the_demo_in_process_and_through_a_server(site, tmp_path):
    from transformers import AutoModelForImageTextToText, AutoProcessor

    # The server cannot be told not to split images, which takes ten times as long, so its copy is saved that way.
    copy = str(tmp_path / "smol")
    AutoProcessor.from_pretrained(SMOL, do_image_splitting=False).save_pretrained(copy)
    AutoModelForImageTextToText.from_pretrained(SMOL).save_pretrained(copy)
    site.succeed("demo")
    port, options = free_port(), ["--max-tokens", "32"]
    serve = [sys.executable, "-m", "transformers.cli.transformers", "serve", copy, "--device", "cpu"]
    with subprocess.Popen([*serve, "--dtype", "float32", "--host", "127.0.0.1", "--port", str(port)]) as server:
        try:
            address = f"http://127.0.0.1:{port}"
            client = httpx.Client(transport=httpx.HTTPTransport(retries=9))
            assert client.get(f"{address}/health").is_success
            site.shell(f"Connection.objects.create(name='Served', base_url='{address}/v1', concurrency=1)")
            assert site.spawn("judge", copy, "--connection", "Served", *options).wait() == 0
        finally:
            server.terminate()
    whole = '{"do_image_splitting": false}'
    assert site.spawn("judge", SMOL, "--connection", "local", "--options", whole, *options).wait() == 0
    replies = "SELECT letter FROM judging_reply WHERE input_tokens > 0 ORDER BY run_id, question_id"
    letters = [letter for (letter,) in site.query(replies)]
    assert (len(letters), all(letters)) == (80, True)
    assert letters[:40] == letters[40:]
