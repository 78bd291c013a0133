import csv
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests import pdfs
from tests.visionq_site.test_deployment import ADMIN

EXAMPLE = Path(__file__).parents[2] / "examples" / "upload_to_results.py"


@pytest.mark.any_database
def test_the_example_drives_a_project_from_upload_to_results(site, model_server, tmp_path):
    with (tmp_path / "wheels.csv").open("w") as file:
        table = csv.writer(file)
        table.writerow(["pdf", "figure", "claim", "leaf", "winner"])
        for seed in range(2):
            (tmp_path / f"part #{seed}.pdf").write_bytes(pdfs.paper(f"Sharper Pictures, Part {seed}", seed))
            table.writerow([f"part #{seed}.pdf", 1, pdfs.CLAIM, "detail", "Ours"])
    token = site.start().shell(f"{ADMIN}Connection.objects.create(name='Local', base_url='{model_server.url}')")

    command = [sys.executable, EXAMPLE, "wheels.csv", "--url", site.url, "--connection", "Local", "--model", "tiny"]
    result = subprocess.run(
        command, cwd=tmp_path, env=site.env | {"VISIONQ_TOKEN": token}, capture_output=True, text=True, timeout=200
    )

    assert result.returncode == 0, result.stderr
    [(right, asked)] = site.query("SELECT count(CASE WHEN winner = 0 THEN 1 END), count(*) FROM releases_question")
    assert len(model_server.requests) == asked >= 2
    assert f"tiny: {right} of {asked} (95% interval" in result.stdout  # It always answers A.
    zipfile.ZipFile(tmp_path / "wheels.zip").extractall(tmp_path / "release")
    assert "is intact" in site.succeed("verify", tmp_path / "release")
