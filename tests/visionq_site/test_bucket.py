"""S3 storage, against SeaweedFS on loopback. Its `weed` must be on PATH."""

import contextlib
import json
import subprocess

import boto3
import httpx
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests import pdfs
from tests.site import Site, free_port, wait_until
from tests.visionq_site.test_deployment import ADMIN

pytestmark = [pytest.mark.slow, pytest.mark.team]
KEY, SECRET = "tests", "only-for-these-tests"
CLEAN_AT_ONCE = """
from datetime import timedelta
from visionq_site.upkeep import stored_files
stored_files.GRACE = timedelta(seconds=-5)
print([file.size for file in stored_files.clean_up(delete=True)])
"""


@pytest.fixture
def bucket(tmp_path, monkeypatch):
    ports = {
        f"{part}.port{kind}": free_port() for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
    }
    variables = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}",
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "VISIONQ_S3_URL": "s3://lab/visionq",
        "VISIONQ_SECRET_KEY": "the same on every machine",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    identity = {"name": "tests", "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
    (tmp_path / "s3.json").write_text(json.dumps({"identities": [identity]}))
    (tmp_path / "weed").mkdir()
    options = {
        **ports,
        "ip": "127.0.0.1",
        "ip.bind": "127.0.0.1",
        "dir": tmp_path / "weed",
        "s3.config": tmp_path / "s3.json",
        "s3.port.iceberg": 0,
        "master.telemetry": "false",
        "master.volumeSizeLimitMB": 50,
    }
    command = ["weed", "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
    made = boto3.resource(
        "s3",
        endpoint_url=variables["AWS_ENDPOINT_URL"],
        aws_access_key_id=KEY,
        aws_secret_access_key=SECRET,
        config=Config(retries={"max_attempts": 0}),
    ).Bucket("lab")

    def create():
        with contextlib.suppress(BotoCoreError, ClientError):
            return made.create()

    with (tmp_path / "weed.log").open("w") as log, subprocess.Popen(command, stdout=log, stderr=log) as server:
        try:
            wait_until(create)
            yield made
        finally:
            server.kill()


def test_a_web_server_and_a_worker_with_no_disk_in_common_share_a_bucket(bucket, site, tmp_path):
    site.start("serve", "--no-workers")
    site.env["VISIONQ_DATA_DIR"] = str(tmp_path / "another machine")
    site.start_worker("worker")
    pdf = pdfs.paper()
    with httpx.Client(base_url=f"{site.url}/api/v1", headers={"Authorization": f"Bearer {site.shell(ADMIN)}"}) as api:
        api.post("projects/", json={"name": "Lab"})
        job = api.put("projects/lab/uploads/paper.pdf", content=pdf).json()["job"]
        wait_until(lambda: api.get(f"projects/lab/jobs/{job}/").json()["finished_at"])
        assert api.get("projects/lab/figures/1.png").content.startswith(b"\x89PNG")
        assert api.get("projects/lab/documents/1.pdf").content == pdf
    assert list(tmp_path.glob("*/files/*")) == []

    bucket.put_object(Key="someone-elses.txt", Body=b"x")
    assert site.shell(f"from papers import files; files.store(b'unused', '.bin')\n{CLEAN_AT_ONCE}") == "[6]"
    site.succeed("backup", tmp_path / "backup.zip")
    [stored] = [each for each in bucket.objects.all() if each.key.endswith(".pdf")]
    stored.delete()
    assert ".pdf is missing" in site.run("check").stdout
    assert "mended" in site.succeed("check", "--mend-from", tmp_path / "backup.zip")

    with Site(tmp_path / "elsewhere", VISIONQ_S3_URL="s3://lab/restored") as other:
        other.succeed("restore", tmp_path / "backup.zip")
        assert other.succeed("check") == site.succeed("check")
    assert bucket.Object("someone-elses.txt").get()["Body"].read() == b"x"


@pytest.mark.parametrize("mistake", [{"AWS_SECRET_ACCESS_KEY": "wrong"}, {"VISIONQ_S3_URL": "s3://absent"}])
def test_a_bucket_that_cannot_be_used_stops_the_start_with_one_line(bucket, site, mistake):
    site.env |= mistake
    [line] = site.run().stderr.splitlines()
    assert line.startswith("Error: Cannot use the bucket")
