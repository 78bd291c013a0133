import csv
import io
import json
import re
import zipfile

import pytest
from PIL import Image

from accounts.errors import RefusedError
from benchmark.releases.folder import verify_folder
from benchmark.releases.models import Export
from papers import files
from papers.proposals import Role
from tests import factories
from tests.factories import METHODS, approve, submitted_sheet, tile_colour

MANY = {"Input": Role.INPUT, **{f"Net {letter}{letter}": Role.BASELINE for letter in "PQRS"}, "FineNet": Role.PROPOSED}
BENCH_FIELDS = (
    "id paper_id fig_id row row_raw question choices answer answer_known methods image_paths leaf_name leaf_path "
    "leaf_definition rationale explanation must_cite_visual caption fig_refs v5_visual_attr v5_claim_raw v5_claim_norm "
    "v5_taxonomy_axis v5_taxonomy_leaf v5_taxonomy_conf v5_data_point_key source"
)


@pytest.fixture
def release(admin, annotator):
    """A test paper with two data points of two questions each; a training paper of three, capped at two."""
    approve(admin, submitted_sheet(annotator, factories.figure(admin.project, methods=MANY)))
    approve(admin, submitted_sheet(annotator, factories.figure(admin.project, rows=3), criterion="the thin spokes"))
    for paper, side in zip(admin.project.papers.order_by("pk"), ("test", "train"), strict=True):
        paper.side, paper.licence, paper.venue = side, "CC BY 4.0", "=CVPR"
        paper.save()
    return factories.release(admin, leaf_cap=2)


@pytest.fixture
def export(admin, release, tmp_path):
    return lambda format: factories.export(admin, release, format, tmp_path / "export")


@pytest.fixture
def load_dataset(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    import datasets

    return lambda folder: datasets.load_dataset(str(folder), cache_dir=str(tmp_path / "cache"))


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_our_folder_is_complete(export):
    folder = export("folder")
    questions = lines(folder / "questions.jsonl")
    assert len(verify_folder(folder).files) == 6 + 7 + (12 + 12)
    assert sorted((q["split"], q["in_benchmark"], q["in_training"]) for q in questions) == [
        *[("test", False, False)] * 2,
        *[("test", True, False)] * 2,
        ("train", False, False),
        *[("train", False, True)] * 2,
    ]
    for question in questions:
        assert question["methods"][question["choices"].index(question["answer"])] == "FineNet"
        assert Image.open(folder / question["composite"]).info == {}
    assert "Which image shows fine details most clearly?\nLook in particular at: the thin spokes." in {
        q["question"] for q in questions
    }
    assert "Sharper Wheels, Part 1 (=CVPR). Licence: CC BY 4.0." in (folder / "LICENSES.md").read_text()


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (lambda folder: (folder / "questions.jsonl").write_text("{}"), "questions.jsonl has changed"),
        (lambda folder: (folder / "codebook.json").unlink(), "codebook.json is missing"),
        (lambda folder: (folder / "extra.png").touch(), "extra.png is not in the manifest"),
        (lambda folder: (folder / "manifest.json").write_text("{"), "is damaged"),
        (lambda folder: (folder / "manifest.json").write_text('{"format_version": 2}'), "A newer Workbench"),
    ],
)
def test_verify_names_what_is_wrong(export, damage, fault):
    folder = export("folder")
    damage(folder)
    with pytest.raises(RefusedError, match=fault):
        verify_folder(folder)


@pytest.mark.parametrize("format", Export.Format.values)
def test_every_format_gives_the_same_bytes_twice(admin, release, format):
    first = factories.export(admin, release, format)
    Export.objects.all().delete()
    assert factories.export(admin, release, format) == first


def test_mlcroissant_reads_our_folder(export):
    import mlcroissant

    folder = export("folder")
    records = list(mlcroissant.Dataset(folder / "croissant.json").records("questions"))
    assert [(record["questions/id"].decode(), record["questions/answer"].decode()) for record in records] == [
        (line["id"], line["answer"]) for line in lines(folder / "questions.jsonl")
    ]


@pytest.mark.parametrize("format", ["imagefolder", "parquet"])
def test_datasets_loads_the_hugging_face_exports(export, release, load_dataset, format):
    dataset = load_dataset(export(format))
    assert dataset.num_rows == {"train": 2, "test": 4}
    for row in dataset["test"]:
        question = release.questions.get(key=row["id"])
        assert (row["answer"], row["choices"]) == (question.answer, list(question.letters))
        assert row["image"].tobytes() == Image.open(io.BytesIO(files.read(question.composite))).tobytes()


def test_pycocotools_finds_each_panel_on_its_figure(export):
    from pycocotools.coco import COCO

    folder = export("coco")
    coco = COCO(folder / "panels.json")
    [image] = [image for image in coco.dataset["images"] if image["split"] == "train"]
    panels = coco.loadAnns(coco.getAnnIds(imgIds=image["id"], catIds=coco.getCatIds(catNms=["output"])))
    assert (len(coco.anns), len(panels)) == (24, 9)
    for panel in panels:
        left, top, width, height = panel["bbox"]
        corner = Image.open(folder / image["file_name"]).getpixel((left + width - 1, top + height - 1))
        assert (width, height, corner) == (
            200,
            200,
            tile_colour(top // 220, list(METHODS).index(panel["attributes"]["method"]), 3),
        )


def test_the_blind_pack_has_nothing_that_tells(admin, release):
    content = factories.export(admin, release, "blind")
    with zipfile.ZipFile(io.BytesIO(content)) as pack:
        questions = [json.loads(line) for line in pack.read("questions.jsonl").splitlines()]
        assert sorted(pack.namelist()) == [
            "README.md",
            *(question["composite"] for question in questions),
            "questions.jsonl",
        ]
    assert [list(question) for question in questions] == [["id", "question", "choices", "composite"]] * 2
    assert not re.search(rb"FineNet|Net PP|Wheels|paper_|spokes", content)


def test_the_authors_format_meets_their_validator(export):
    data = export("visionq") / "data"
    pool, bench = lines(data / "mcq/pool.jsonl"), lines(data / "bench/test_questions.jsonl")
    points = {point["data_point_key"]: point for point in lines(data / "bench/data_points.jsonl")}
    assert (len({record["id"] for record in pool}), len(points), len(bench)) == (7, 7, 2)
    assert (data / "bench/scored_ids.txt").read_text().split() == [record["id"] for record in bench]
    assert [len(lines(data / f"mcq/{name}.jsonl")) for name in ("train", "val", "test")] == [2, 0, 4]
    for record in pool:
        paper, figure, row = record["id"].split("__")
        assert set(BENCH_FIELDS.split()) <= record.keys()
        assert (record["caption"], record["row_raw"], record["v5_data_point_key"]) == (
            "",
            "_default",
            f"{paper}/{figure}::{row}",
        )
        assert record["methods"][record["choices"].index(record["answer"])] == "FineNet"
        assert (
            record["v5_claim_norm"] == f"image {record['answer'][1]} keeps the thin spokes that the other methods blur."
        )
        boxes = points[record["v5_data_point_key"]]["evidence"]["bboxes"]
        assert [box["crop_path"] for box in boxes][:-1] == record["image_paths"]
        assert boxes[-1]["method_raw"] == "Input"
        for box in boxes:
            assert box["crop_path"].startswith(f"{paper}/figures/{figure}/crops/bbox_{box['bbox_id']:02}_")
            assert (data / "images" / box["crop_path"]).is_file()
    assert {row["venue"] for row in csv.DictReader((data / "papers.csv").open())} == {"'=CVPR"}
