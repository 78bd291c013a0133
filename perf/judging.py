"""Measures a judge run beside Inspect AI, and the results pages, on the real application.

python -m perf.judging [--inspect PYTHON] [--questions 4524]

PYTHON is that of an environment with inspect-ai and openai. Neither side's start-up is counted.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
import psutil

from tests.site import Site, free_port, wait_until

QUESTIONS, AT_ONCE, LATENCY, JUDGES = 1000, 32, 0.2, 20
LAB = """
from accounts.access import system_access
from annotation.blind.png import png_of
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
TABS = ["", "axes/", "leaves/", "breakdown/", "cost/", "controls/", "compare/", "people/", "missed/", "runs/", "new/"]


def rates(cpu_seconds: float, seconds: float) -> dict[str, float]:
    ceiling = AT_ONCE / LATENCY
    return {"cpu_ms": 1000 * cpu_seconds / QUESTIONS, "share_of_ceiling": QUESTIONS / seconds / ceiling}


def time_run(folder: Path, inspect: str | None) -> dict[str, dict[str, float]]:
    port = free_port()
    address = f"http://127.0.0.1:{port}/v1"
    server = subprocess.Popen([sys.executable, "-m", "perf.model_server", str(port), str(LATENCY)])
    try:
        with Site(folder / "run") as site:
            site.succeed("manage", "migrate")
            connection = f"Connection.objects.create(name='Lab', base_url='{address}', concurrency={AT_ONCE})"
            site.shell(f"{LAB}generated_release(access, {QUESTIONS}, noise); {connection}")
            worker = psutil.Process(site.start_worker("worker", "--queue", "models").pid)

            def run(order: str) -> tuple[float, float]:
                before = sum(worker.cpu_times()[:2])
                site.shell(
                    f"{LAB}from benchmark.judging.recipes import *\n"
                    f"factories.queue_model(access, Release.objects.get(), Connection.objects.get(), {order})"
                )
                while site.query("SELECT 1 FROM jobs_job WHERE state IN ('queued', 'running')"):
                    time.sleep(0.5)
                cpu = sum(worker.cpu_times()[:2]) - before
                return cpu, float(site.shell("print(Job.objects.last().duration.total_seconds())"))

            run("Order(Slice(sample=2))")
            figures = {"ours": rates(*run("Order(fresh=True)"))}
            assert site.query("SELECT count(*) FROM judging_reply WHERE letter = 'B'") == [(QUESTIONS + 2,)]
            if inspect:
                command = [inspect, "-c", INSPECT, address, site.data_dir, folder / "logs", str(AT_ONCE)]
                figures["inspect"] = rates(*json.loads(subprocess.check_output(command, cwd=folder).splitlines()[-1]))
            return figures
    finally:
        server.terminate()


def time_pages(folder: Path, questions: int) -> dict[str, dict[str, float]]:
    with Site(folder / "pages") as site:
        site.succeed("manage", "migrate")
        seeding = (
            f"{LAB}image = noise(0)\n"
            f"generated_runs(access, generated_release(access, {questions}, lambda _: image), {JUDGES})"
        )
        assert site.spawn("manage", "shell", "-v", "0", "-c", seeding).wait() == 0
        login = "from django.test import Client; c = Client(); c.force_login(User.objects.create_superuser('root'))"
        cookie = site.shell(f"{login}; print(c.cookies.output(header='').split(';')[0].strip())")
        site.start()
        paths = [f"results/1/{tab}" for tab in TABS]
        paths += ["results/runs/1/", "quiz/1/", "training/", "training/releases/1/pairs/"]
        with httpx.Client(base_url=f"{site.url}/p/lab/", headers={"Cookie": cookie}, timeout=60) as client:
            wait_until(lambda: client.get("jobs/").is_success)
            time.sleep(5)  # The workers are still starting.
            figures = {}
            for path in paths:
                times = [1000 * client.get(path).raise_for_status().elapsed.total_seconds() for _ in range(9)]
                figures[path] = {"first_ms": times[0], "median_ms": statistics.median(times)}
            return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--inspect", metavar="PYTHON")
    parser.add_argument("--questions", type=int, default=4524, help="of the release whose pages are timed")
    parser.add_argument("--only", choices=["run", "pages"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name, run in ({} if options.only == "pages" else time_run(Path(folder), options.inspect)).items():
            print(f"{name}: {run['cpu_ms']:.2f} CPU ms a question, {run['share_of_ceiling']:.0%} of the ceiling")
        for path, page in ({} if options.only == "run" else time_pages(Path(folder), options.questions)).items():
            print(f"{path:32} {page['median_ms']:5.0f} ms; the first time {page['first_ms']:5.0f}")


if __name__ == "__main__":
    main()
