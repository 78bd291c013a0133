import json

import pytest

from tests import pdfs
from tests.site import Site


@pytest.mark.any_database
def test_ingest_reads_a_folder_and_reports_bad_files_by_name(site, tmp_path):
    folder = tmp_path / "papers"
    (folder / "2024").mkdir(parents=True)
    (folder / "2024" / "good.pdf").write_bytes(pdfs.paper())
    (folder / "copy.pdf").write_bytes((folder / "2024" / "good.pdf").read_bytes())
    (folder / "locked [v2].pdf").write_bytes(pdfs.encrypted())
    (folder / "about.csv").write_text("file;year\ngood.pdf;2024\n")
    result = site.run("ingest", folder)
    assert result.returncode == 1
    for line in (
        "good.pdf: 1 figure, 1 comparison",
        "copy.pdf: It is already",
        "locked [v2].pdf: Failed",
        "1 file could not",
    ):
        assert line in result.stderr
    assert site.query("SELECT title, year FROM papers_paper") == [("Sharper Pictures by Looking Twice", 2024)]


def test_extract_needs_no_data_folder(new_site, tmp_path):
    (tmp_path / "paper.pdf").write_bytes(pdfs.paper())
    assert new_site.run("extract", tmp_path / "paper.pdf", "--out", tmp_path / "out").returncode == 0
    assert json.loads((tmp_path / "out" / "paper.json").read_text())["figures"][0]["caption"] == pdfs.CAPTION
    assert not new_site.data_dir.exists()


@pytest.mark.any_database
def test_the_demo_reaches_a_judged_release_and_leaves_work_to_try(site, tmp_path):
    result = site.run("demo", "--export", tmp_path / "release")
    assert result.returncode == 0, result.stderr
    assert "is intact" in site.run("verify", tmp_path / "release").stdout
    summary = json.loads((tmp_path / "release" / "manifest.json").read_text())["summary"]
    assert (summary["counts"]["papers"], summary["synthetic"]) == (10, True)
    assert summary["generated_data_points"] == summary["data_points"] >= 30
    assert site.query("SELECT DISTINCT state FROM annotation_datapoint ORDER BY state") == [
        ("submitted",),
        ("validated",),
    ]
    assert site.query("SELECT count(*) FROM papers_figure WHERE triage = 'comparison' AND NOT pinned") == [(4,)]
    assert site.query("SELECT count(*) FROM judging_reply") == [(2 * summary["counts"]["questions"],)]
    assert site.query("SELECT count(*) FROM accounts_user") == [(0,)]
    assert site.query("SELECT count(*) FROM zerosense_reading WHERE accuracy > 0.99")[0][0] >= 6
    assert site.query("SELECT name FROM zerosense_readerrun WHERE result_json IS NOT NULL") == [("RapidOCR",)]

    jobs = site.query("SELECT id, state, attempt FROM jobs_job ORDER BY id")
    assert "is not empty" in site.run("demo", "--export", tmp_path / "release").stderr
    assert site.run("demo").returncode == 0
    assert site.query("SELECT id, state, attempt FROM jobs_job ORDER BY id") == jobs


VALIDATE = """
from accounts.access import system_access
from tests import factories, pdfs
from tests.annotation.drafts import Draft
from annotation.sheets import submit_sheet
admin = system_access(Project.objects.create(name="Lab", slug="lab"))
for seed in range(2):
    factories.upload(admin, "paper.pdf", open(f"{folder}/{{seed}}.pdf", "rb").read())
    draft = Draft(admin, Figure.objects.last())
    draft.claim(pdfs.CLAIM, in_paper=False)
    submit_sheet(admin, draft.save(), 1)
    factories.approve(admin, draft.sheet)
"""


@pytest.fixture
def pdf_folder(tmp_path):
    (tmp_path / "pdfs").mkdir()
    for seed in range(2):
        (tmp_path / "pdfs" / f"{seed}.pdf").write_bytes(pdfs.paper(f"Sharper Pictures, Part {seed}", seed))
    return tmp_path / "pdfs"


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.any_database
def test_a_release_is_built_exported_rebuilt_from_pdfs_and_imported(site, tmp_path, pdf_folder):
    assert "There is no project yet" in site.run("release").stderr
    site.shell(VALIDATE.format(folder=pdf_folder))
    built = site.run("release", "--test", 100, "--validation", 0, "--export", tmp_path / "whole")
    assert "test: 2 questions, 2 papers" in built.stdout, built.stderr
    site.run("export", "--format", "annotations", "--out", tmp_path / "light")
    assert not list((tmp_path / "light").rglob("*.png"))

    short = site.run("rebuild", tmp_path / "light", "--pdfs", pdf_folder / "0.pdf", "--out", tmp_path / "again")
    assert (short.returncode, "No PDF has the recorded SHA-256 for paper_" in short.stderr) == (1, True)
    rebuilt = site.run("rebuild", tmp_path / "light", "--pdfs", pdf_folder, "--out", tmp_path / "again")
    assert "all match the originals" in rebuilt.stdout, rebuilt.stderr
    assert files_in(tmp_path / "again") == files_in(tmp_path / "whole")

    assert "Release 1: 2 questions" in site.run("import", tmp_path / "again", "--project", "Elsewhere").stderr


@pytest.mark.team
def test_sqlite_and_postgresql_build_the_same_bytes(site, tmp_path, pdf_folder):
    laptop = Site(tmp_path / "laptop")
    laptop.env |= {"DATABASE_URL": "", "REDIS_URL": ""}
    for installation, name in ((site, "team"), (laptop, "solo")):
        installation.run("manage", "migrate")
        installation.shell(VALIDATE.format(folder=pdf_folder))
        assert installation.run("release", "--export", tmp_path / name).returncode == 0
    assert (laptop.data_dir / "visionq.sqlite3").exists()
    assert site.query("SELECT file FROM releases_export") == laptop.query("SELECT file FROM releases_export")
    assert files_in(tmp_path / "team") == files_in(tmp_path / "solo")
