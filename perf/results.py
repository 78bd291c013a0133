"""The results pages of 20 judges on a release of the paper's size, over HTTP."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import httpx

from perf.judging import LAB
from perf.processes import inside
from perf.rows import Options, Row
from tests.site import Site

QUESTIONS, JUDGES = 4524, 20
TABS = ["", "axes/", "leaves/", "breakdown/", "cost/", "controls/", "compare/", "people/", "missed/", "runs/", "new/"]
SEED = f"""{LAB}
from django.test import Client
image, client = noise(0), Client()
generated_runs(access, generated_release(access, {QUESTIONS}, lambda _: image), {JUDGES})
client.force_login(User.objects.create_superuser("root"))
print(client.cookies.output(header="").split(";")[0].strip())
"""


def measure(options: Options) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "data")) as site:
        site.succeed("manage", "migrate")
        cookie = inside(site, SEED)
        site.start()
        time.sleep(5)  # The workers are still starting.
        with httpx.Client(base_url=f"{site.url}/p/lab/", headers={"Cookie": cookie}, timeout=60) as client:
            for path in [*(f"results/1/{tab}" for tab in TABS), "results/runs/1/", "quiz/1/"]:
                times = [1000 * client.get(path).raise_for_status().elapsed.total_seconds() for _ in range(9)]
                yield Row(path, "ms", statistics.median(times), bound=300, remark=f"{times[0]:.0f} the first time")
