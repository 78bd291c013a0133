"""A judge run on the real application, beside Inspect AI. Neither side's start-up is counted."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import psutil

from perf.processes import wait_for_jobs
from perf.rows import Options, Row
from tests.site import Site, free_port

QUESTIONS, AT_ONCE, LATENCY = 1000, 32, 0.2
LAB = """
from accounts.access import system_access
from papers.png import png_of
from papers import files
from perf.judged import *
from PIL import Image
access = system_access(Project.objects.get_or_create(name="Lab", slug="lab")[0])
noise = lambda number: files.store(png_of(Image.frombytes("RGB", (316, 316), np.random.bytes(3 * 316**2))), ".png")
"""
INSPECT = """
import json, pathlib, sys, time
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser, ContentImage, ContentText
from inspect_ai.scorer import answer
from inspect_ai.solver import generate
address, folder, logs, at_once = sys.argv[1:]
images = sorted(pathlib.Path(folder).rglob("*.png"))
def run(images):
    text = ContentText(text="Which image shows fine details most clearly?")
    samples = [Sample([ChatMessageUser(content=[ContentImage(image=str(path)), text])], target="B") for path in images]
    (log,) = eval(
        Task(samples, solver=generate(), scorer=answer("letter")), model="openai-api/lab/judge", model_base_url=address,
        model_args={"api_key": "none"}, max_connections=int(at_once), log_images=False, log_realtime=False,
        log_dir=logs, display="none",
    )
    assert log.status == "success" and log.results.completed_samples == len(images), log.error
run(images[:2])
started, cpu = time.monotonic(), time.process_time()
run(images)
print(json.dumps([time.process_time() - cpu, time.monotonic() - started]))
"""


def rates(cpu_seconds: float, seconds: float) -> tuple[float, float]:
    return 1000 * cpu_seconds / QUESTIONS, 100 * QUESTIONS / seconds / (AT_ONCE / LATENCY)


def time_run(folder: Path, inspect: str | None) -> list[tuple[float, float]]:
    port = free_port()
    address = f"http://127.0.0.1:{port}/v1"
    server = subprocess.Popen([sys.executable, "-m", "perf.model_server", str(port), str(LATENCY)])
    try:
        with Site(folder / "run") as site:
            site.succeed("manage", "migrate")
            connection = f"Connection.objects.create(name='Lab', base_url='{address}', concurrency={AT_ONCE})"
            site.shell(f"{LAB}generated_release(access, {QUESTIONS}, noise); {connection}")
            worker = psutil.Process(site.start_worker("worker", "--queue", "models").pid)

            def judge(order: str) -> tuple[float, float]:
                before = sum(worker.cpu_times()[:2])
                site.shell(
                    f"{LAB}from benchmark.judging.recipes import *\n"
                    f"factories.queue_model(access, Release.objects.get(), Connection.objects.get(), {order})"
                )
                wait_for_jobs(site)
                cpu = sum(worker.cpu_times()[:2]) - before
                return cpu, float(site.shell("print(Job.objects.last().duration.total_seconds())"))

            judge("Order(Slice(sample=2))")
            figures = [rates(*judge("Order(fresh=True)"))]
            assert site.query("SELECT count(*) FROM judging_reply WHERE letter = 'B'") == [(QUESTIONS + 2,)]
            if inspect:
                command = [inspect, "-c", INSPECT, address, site.data_dir, folder / "logs", str(AT_ONCE)]
                figures.append(rates(*json.loads(subprocess.check_output(command, cwd=folder).splitlines()[-1])))
            return figures
    finally:
        server.terminate()


def measure(options: Options) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        cpu, shares = zip(*time_run(Path(folder), options.inspect), strict=True)
    yield Row("A question", "CPU ms", *cpu, ratio_target=3)
    yield Row("Of the ceiling that latency sets", "%", *shares, bound=90, more_is_better=True)
