"""Faults that take long to stage."""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests import pdfs
from tests.site import Site, wait_until
from tests.visionq_site.test_deployment import ADMIN

pytestmark = pytest.mark.slow


@pytest.mark.team
def test_killing_each_part_in_turn_loses_nothing():
    command = [sys.executable, "-m", "perf", "drill", "--json"]
    printed = subprocess.check_output(command, cwd=Path(__file__).parents[2], timeout=1500)
    rows = {row["name"]: row["ours"] for row in json.loads(printed)}
    for set_up in ("SQLite", "Team"):
        assert rows[f"{set_up}: acknowledged saves"] > 100
        assert rows[f"{set_up}: saves lost"] == rows[f"{set_up}: saves applied twice"] == 0


@pytest.fixture
def small_disk(tmp_path):
    if os.geteuid() != 0:
        pytest.skip("slow: mounting a small disk needs root")
    (tmp_path / "disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=80m", "tmpfs", tmp_path / "disk"], check=True)
    yield tmp_path / "disk"
    subprocess.run(["umount", "--lazy", tmp_path / "disk"], check=True)


def fill(ballast, leaving):
    ballast.unlink(missing_ok=True)
    with contextlib.suppress(OSError), ballast.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(2**16))
    os.truncate(ballast, ballast.stat().st_size - leaving)


@pytest.mark.parametrize("free_bytes", [20 * 10**6, 0], ids=["nearly", "to the last byte"])
def test_a_full_disk_fails_the_job_cleanly_and_damages_nothing(small_disk, tmp_path, free_bytes):
    with Site(tmp_path / "logs", VISIONQ_JOB_STALE_SECONDS="4") as site, httpx.Client(timeout=30) as api:
        site.data_dir = site.env["VISIONQ_DATA_DIR"] = small_disk / "data"
        api.headers["Authorization"] = f"Bearer {site.start('serve', '--no-workers').shell(ADMIN)}"
        api.post(f"{site.url}/api/v1/projects/", json={"name": "Lab"})
        api.base_url = f"{site.url}/api/v1/projects/lab"
        job = api.put("uploads/first.pdf", content=pdfs.paper()).json()["job"]

        fill(small_disk / "ballast", free_bytes)
        refused = api.put("uploads/second.pdf", content=pdfs.paper("Another", 1))
        assert (refused.status_code, refused.json()["error"]["code"]) == (507, "disk_full")
        worker = site.start_worker("worker")
        if free_bytes:  # Files stop short of the end, so the database still takes people's work.
            assert api.post("invitations/").status_code == 201
        if free_bytes or site.env["DATABASE_URL"]:
            wait_until(lambda: api.get(f"jobs/{job}/").json()["state"] == "failed")
            assert api.get(f"jobs/{job}/").json()["message"].startswith("The disk is full")
        else:  # Not even a failure can be recorded, so the job waits.
            wait_until(lambda: "database or disk is full" in site.output)
            assert api.post("invitations/").status_code == 507
        assert api.get("papers/").json()["count"] == 0
        assert site.run("backup", small_disk).stderr.count("The disk is full") == (not free_bytes)

        (small_disk / "ballast").unlink()
        api.post(f"jobs/{job}/retry/")
        wait_until(lambda: api.get(f"jobs/{job}/").json()["state"] == "done")
        assert (api.get("figures/").json()["count"], worker.poll()) == (1, None)
        assert site.succeed("check").startswith("Intact")
        assert list(small_disk.rglob("*.draft")) + list(small_disk.rglob("*.part")) == []
