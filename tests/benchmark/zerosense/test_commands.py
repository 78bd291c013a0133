import json

import pytest
from click.testing import CliRunner

from tests.benchmark.zerosense.making import SENTENCE, json_lines
from tests.model_server import completion
from visionq_site.cli import main

SMALL = ["--width", "120", "--height", "60", "--margin", "5"]


def zerosense(*arguments):
    return CliRunner().invoke(main, ["zerosense", *map(str, arguments)], catch_exceptions=False)


def rows_of(folder):
    return [json.loads(line) for line in (folder / "pages.jsonl").read_text().splitlines()]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_render_needs_no_database_and_another_process_gives_the_same_bytes(new_site, tmp_path):
    arguments = ["render", "--pages", 2, "--seed", 5, "--out"]
    result = new_site.run("zerosense", *arguments, tmp_path / "a")
    assert result.returncode == 0, result.stderr
    assert not new_site.data_dir.exists()
    assert "word-frequency approximation" in result.stdout
    assert [(row["pair"], row["condition"], row["sampler"]) for row in rows_of(tmp_path / "a")] == [
        (pair, condition, "word-frequency approximation") for pair in (1, 2) for condition in ("natural", "zerosense")
    ]
    zerosense(*arguments, tmp_path / "b")
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert "is not empty" in zerosense(*arguments, tmp_path / "b").stderr


def test_datasets_loads_the_folder(tmp_path):
    import datasets

    zerosense("render", "--pages", 2, "--sides", "240,64", "--out", tmp_path / "a", *SMALL)
    loaded = datasets.load_dataset("imagefolder", data_dir=tmp_path / "a" / "images", cache_dir=tmp_path, split="train")
    assert {(row["id"], row["text"], row["image"].width) for row in loaded} == {
        (row["id"], row["text"], row["side"]) for row in rows_of(tmp_path / "a")
    }


def test_render_names_bad_pages_and_leaves_nothing_when_all_are_bad(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "empty.txt").write_text("")
    failed = zerosense("render", tmp_path / "in", "--out", tmp_path / "a")
    assert (failed.exit_code, contents(tmp_path / "a")) == (1, {})
    (tmp_path / "in" / "good.txt").write_text(SENTENCE)
    result = zerosense("render", tmp_path / "in", "--out", tmp_path / "a")
    assert (result.exit_code, result.stderr) == (0, "empty.txt: It has no text.\n")
    assert rows_of(tmp_path / "a")[0]["text"] == SENTENCE


def test_read_goes_on_where_it_stopped_and_score_reports_it(tmp_path):
    folder, out = tmp_path / "a", tmp_path / "read.jsonl"
    zerosense("render", "--pages", 1, "--out", folder, *SMALL)
    zerosense("read", folder, "--out", out)
    whole = out.read_bytes()
    out.write_bytes(whole[:-20])
    zerosense("read", folder, "--out", out)
    assert out.read_bytes() == whole
    (report,) = json.loads(zerosense("score", folder, out, "--json").stdout)
    assert report["curves"]["accuracy"]["rows"][0]["scores"]["zerosense"]["value"] > 0.95
    assert "Raw OCR = " in zerosense("score", folder, out).stdout

    assert "holds something other" in zerosense("read", folder, "--out", folder / "pages.jsonl").stderr
    assert "needs a “transcription”" in zerosense("score", folder, folder / "pages.jsonl").stderr
    (folder / "pages.jsonl").write_bytes(json_lines(rows_of(folder)[:1]))
    assert "does not list the pages" in zerosense("score", folder, out).stderr


@pytest.mark.slow
def test_a_suite_is_made_read_and_exported_by_real_workers(site, tmp_path, model_server):
    (tmp_path / "a.txt").write_text(SENTENCE)
    model_server.answer = lambda request: completion("The ferry")
    assert "is suite 1" in site.run("zerosense", "create", tmp_path / "a.txt", "--name", "Mine", *SMALL).stdout
    run = ["zerosense", "run", "mine", "--connection", model_server.url, "--model", "m", "--price", 0, 1000]
    assert "of its budget" in site.run(*run, "--budget", 0.01).stderr
    assert "m: character accuracy on 2 pairs" in site.run(*run).stdout
    assert len(model_server.requests) == 4
    (report,) = json.loads(site.run("zerosense", "results", "--axis", "claude", "--json").stdout)
    assert report["points"][0]["vision_tokens"] == 81
    site.run("zerosense", "export", "--out", tmp_path / "a")
    zerosense("render", tmp_path / "a.txt", "--out", tmp_path / "b", *SMALL)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
