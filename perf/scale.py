"""Every page, API route, command and job that spans a project, in generated projects on both databases."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import msgspec
import psutil

from perf.processes import inside, run, wait_for_jobs, watching
from perf.rows import Options, Row
from perf.servers import team_servers
from tests.site import ON_SQLITE, Site

JOBS = {
    "gates on every record": "annotation.gate_runs.request_gate_run(access)",
    "codebook construction": (
        "benchmark.curation.codebook.construction.request_construction(access, Construction.Source.CORPUS)"
    ),
    "moving figures up": "benchmark.curation.coverage.boosting.request_boost(access)",
}
COMMANDS = ["coverage --out {0}/coverage", "release --dry-run", "check", "clean", "backup {0}/backup.zip"]


def measure(options: Options) -> Iterator[Row]:
    helps = [run("-m", "visionq_site", "--help").seconds for _ in range(5)]
    yield Row("visionq --help", "s", statistics.median(helps), bound=0.3)
    with team_servers() as (postgres, redis):
        team = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        for figures in options.figures:
            for database, variables in {"SQLite": ON_SQLITE, "PostgreSQL": team}.items():
                with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "data"), **variables) as site:
                    for row in _project(site, figures):
                        yield msgspec.structs.replace(row, name=f"{figures:,} {database}: {row.name}")


def _project(site: Site, figures: int) -> Iterator[Row]:
    site.succeed("manage", "migrate")
    values = inside(site, f"from perf.timing import seed; seed({figures})")
    yield from msgspec.json.decode(
        inside(site, f"from perf.timing import time_all; time_all({values})"), type=list[Row]
    )
    for name, call in JOBS.items():
        yield _job(site, name, call)
    for command in COMMANDS:
        cost = run("-m", "visionq_site", *command.format(site.data_dir.parent).split(), env=site.env)
        yield Row(f"visionq {command.split()[0]}", "s", cost.seconds, remark=f"{cost.peak_mb:.0f} MB")
    started = time.monotonic()
    site.start()
    yield Row("visionq, until it is ready", "s", time.monotonic() - started, bound=2)


def _job(site: Site, name: str, call: str) -> Row:
    """Each has a new worker, so that its memory is its own."""
    module = call.partition("(")[0].rpartition(".")[0]
    access = "from accounts.access import system_access; access = system_access(Project.objects.get())"
    inside(site, f"import {module}; {access}; {call}")
    worker = site.spawn("worker", stdout=subprocess.DEVNULL)
    try:
        with watching(psutil.Process(worker.pid)) as cost:
            wait_for_jobs(site)
    finally:
        worker.terminate()
        worker.wait()
    return Row(f"job: {name}", "s", cost.seconds, remark=f"{cost.peak_mb:.0f} MB")
