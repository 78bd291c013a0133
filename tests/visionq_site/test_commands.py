import json

from tests import pdfs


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


def test_extract_needs_no_data_folder(site, tmp_path):
    (tmp_path / "paper.pdf").write_bytes(pdfs.paper())
    assert site.run("extract", tmp_path / "paper.pdf", "--out", tmp_path / "out").returncode == 0
    assert json.loads((tmp_path / "out" / "paper.json").read_text())["figures"][0]["caption"] == pdfs.CAPTION
    assert not site.data_dir.exists()


def test_the_demo_reaches_a_judged_release_and_leaves_work_to_try(site, tmp_path):
    result = site.run("demo", "--export", tmp_path / "release")
    assert result.returncode == 0, result.stderr
    assert "is intact" in site.run("verify", tmp_path / "release").stdout
    manifest = json.loads((tmp_path / "release" / "manifest.json").read_text())
    assert (manifest["papers"], manifest["synthetic"]) == (10, True)
    assert manifest["generated_data_points"] == manifest["data_points"] >= 30
    assert site.query("SELECT DISTINCT state FROM annotation_datapoint ORDER BY state") == [
        ("submitted",),
        ("validated",),
    ]
    assert site.query("SELECT count(*) FROM papers_figure WHERE triage = 'comparison' AND NOT pinned") == [(4,)]
    assert site.query("SELECT count(*) FROM judging_reply") == [(2 * manifest["questions"],)]
    assert site.query("SELECT count(*) FROM accounts_user") == [(0,)]

    jobs = site.query("SELECT id, state, attempt FROM jobs_job ORDER BY id")
    assert "is not empty" in site.run("demo", "--export", tmp_path / "release").stderr
    assert site.run("demo").returncode == 0
    assert site.query("SELECT id, state, attempt FROM jobs_job ORDER BY id") == jobs
