import io
import json
import zipfile

import msgspec
import pytest
from PIL import Image

from accounts.errors import RefusedError
from benchmark.judging.models import Run
from benchmark.judging.runs import queue_baseline
from benchmark.releases.imports.published import ineligibility
from benchmark.releases.imports.report import Report
from benchmark.releases.requests import apply_import, receive_import
from papers import files
from papers.png import png_of
from tests import factories
from tests.factories import zipped

LAYOUTS = {
    "first": {
        "bench": "visionq/data/benchmark/test_questions.jsonl",
        "points": "visionq/data/benchmark/data_points.jsonl",
        "pool": "download/mcq/dpo_v5_1.jsonl",
        "papers": "visionq/data/paper_list.csv",
        "roots": ["download/bench", "download/mcq"],
    },
    "second": {
        "bench": "data/bench/test_questions.jsonl",
        "points": "data/bench/data_points.jsonl",
        "pool": "data/mcq/pool.jsonl",
        "papers": "data/papers.csv",
        "roots": ["data/images"],
    },
}


def crop_path(paper, box):
    return f"paper_{paper}/figures/fig_2_p3/crops/bbox_0{box}_x.png"


def record(paper, **changes):
    return {
        "id": f"paper_{paper}__fig_2_p3__top",
        "paper_id": f"paper_{paper}",
        "fig_id": "fig_2_p3",
        "row": "top",
        "question": "Which method demonstrates better crisp wires?",
        "choices": ["(A)", "(B)"],
        "answer": "(B)",
        "answer_known": True,
        "methods": ["SlowNet [8]", "WireNet (Ours)"],
        "image_paths": [crop_path(paper, 1), crop_path(paper, 2)],
        "leaf_name": "Boundary",
        "v5_taxonomy_axis": "Object Form",
        "v5_visual_attr": "crisp wires",
        "v5_claim_raw": "WireNet draws crisper wires.",
        "a_field_we_do_not_know": 1,
    } | changes


def jsonl(records):
    return "".join(f"{json.dumps(each)}\n" for each in records)


def published(version, *, images=True, points=True, bench=None):
    paths = LAYOUTS[version]
    bench = bench or jsonl(
        [
            record(1),
            record(
                2,
                leaf_name="Geometry Match",
                v5_taxonomy_axis="Reference Match",
                v5_visual_attr="wires, unlike SlowNet, and...",
            ),
            record(3, methods=["Input", "WireNet"]),
        ]
    )
    pool = [record(1), record(2, id="paper_2__fig_2_p3__top__c0__ctx"), record(3)]
    members = {
        paths["bench"]: bench,
        paths["pool"]: jsonl(pool),
        paths["papers"]: 'paper_id,title,year\npaper_1,"Wires, Again",2024\n'
        if points
        else "Our papers\r\nPaper ID; Title; Year\r\npaper_1; Wires, Again; 2024\r\n",
    }
    if version == "first":
        members["visionq/data/judge/test_questions.jsonl"] = jsonl(pool[1:2])
    else:
        members["judge/split_strat_v1.json"] = json.dumps(
            {"train": ["paper_1", "paper_3"], "val": [], "test": ["paper_2"]}
        )
    if points:
        box = {"bbox": [0, 0, 9, 9], "crop_path": crop_path(1, 0), "method_raw": "Ground Truth", "bbox_type": "main"}
        members[paths["points"]] = jsonl([{"data_point_key": "paper_1/fig_2_p3::top", "evidence": {"bboxes": [box]}}])
    for root in paths["roots"] if images else []:
        for paper in (1, 2, 3):
            members |= {
                f"{root}/{crop_path(paper, box)}": png_of(Image.effect_noise((64, 48), 5 + 20 * box))
                for box in range(3)
            }
    return members


def check(admin, content):
    upload = receive_import(admin, "release.zip", io.BytesIO(content))
    factories.work()
    upload.refresh_from_db()
    assert upload.report, upload.job.message
    return upload, msgspec.convert(upload.report, Report)


def imported(admin, content, skip_faults=False):
    job = apply_import(admin, check(admin, content)[0], skip_faults=skip_faults)
    factories.work()
    job.refresh_from_db()
    return job, list(admin.project.releases.filter(job=job).order_by("number"))


@pytest.mark.parametrize("points", [True, False])
@pytest.mark.parametrize("version", LAYOUTS)
def test_the_published_release_is_judged_as_published_and_audited(admin, client_of, version, points):
    _, (bench, pool) = imported(admin, zipped(published(version, points=points)))
    first, second = bench.questions.all()
    assert (first.text, first.answer, len(first.context_crops)) == (record(1)["question"], "B", int(points))
    assert (second.axis, second.leaf) == ("Reference Fidelity", "Geometry Fidelity")
    assert bench.summary.dropped_questions == {"Not scored by its authors (choice_is_context_panel)": 1}
    assert bench.summary.failed_gates == {"reference_is_shown": 1, "question_is_blind": 1, "criterion_is_whole": 1}
    assert [Image.open(io.BytesIO(files.read(each.questions.first().composite))).size for each in (bench, pool)] == [
        (152, 128),
        (1048, 528),
    ]
    assert [question.side for question in pool.questions.all()] == ["train", "test", "train"]
    assert admin.project.papers.values_list("title", "year").get(key="paper_1") == ("Wires, Again", 2024)

    queue_baseline(admin, bench, Run.Kind.SHARPNESS)
    factories.work()
    page = client_of(admin).get("/p/lab/results/1/")
    assert (page.context["board"].overall.correct, "Imported: VisionQ bench, as published" in page.text) == (2, True)
    assert list(client_of(admin).get("/p/lab/releases/1/questions/?gate=question_is_blind").context["questions"]) == [
        second
    ]


def test_without_images_it_is_audited_but_cannot_be_judged(admin):
    _, (bench, _) = imported(admin, zipped(published("second", images=False)))
    assert (bench.summary.counts.questions, len(bench.summary.failed_gates)) == (2, 3)
    with pytest.raises(RefusedError, match="without images"):
        queue_baseline(admin, bench, Run.Kind.RANDOM)


def test_a_dry_run_stores_nothing_and_reports_each_fault_by_line(admin):
    faulty = [
        record(2, image_paths=[crop_path(2, 1), crop_path(2, 7)]),
        record(3, leaf_name="Sparkle"),
        record(3, image_paths=[crop_path(3, 1), "../../secret.png"]),
        record(3, answer="(C)"),
        record(1),
    ]
    content = zipped(published("second", bench=f'\ufeff{jsonl([record(1)])}\r\n{{"id": "cut\n{jsonl(faulty)}'))
    _, report = check(admin, content)
    assert [str(remark) for remark in report.remarks] == [
        "data/bench/test_questions.jsonl, line 3: Input data was truncated.",
        f"data/bench/test_questions.jsonl, line 4: The image {crop_path(2, 7)} is missing.",
        "data/bench/test_questions.jsonl, line 5: The leaf “Sparkle” is unknown.",
        "data/bench/test_questions.jsonl, line 6: The path ../../secret.png leaves the folder.",
        "data/bench/test_questions.jsonl, line 7: Its answer is unknown, or not one of its choices.",
        "data/bench/test_questions.jsonl, line 8: The id paper_1__fig_2_p3__top has been used already.",
    ]
    job, releases = imported(admin, content)
    assert (job.message, releases, admin.project.papers.count()) == ("It has 6 faults, so nothing was imported.", [], 0)
    _, (bench, _) = imported(admin, content, skip_faults=True)
    assert (bench.summary.counts.questions, bench.summary.dropped_questions) == (1, {"Its line had a fault": 6})


def test_a_truncated_crop_is_used_and_noted_as_its_authors_do(admin):
    members = published("second")
    path = f"data/images/{crop_path(1, 1)}"
    members[path] = members[path][:1500]
    _, report = check(admin, zipped(members))
    assert (report.faults, sum("is cut short" in remark.message for remark in report.remarks)) == (0, 2)


@pytest.mark.parametrize(
    ("methods", "reason"),
    [
        (["Mask R-CNN", "Ours"], "choice_is_context_panel"),
        (["(b)", "Ours"], "choice_is_context_panel"),
        (["Ground-Truth", "Ours"], None),
        (["NeRF", "NeRF", "Ours"], "duplicate_method_label"),
        (["Ours (4 views)", "Proposed, 8 views"], "single_method_family_after_ref_strip"),
    ],
)
def test_eligibility_follows_the_authors_rules_with_their_quirks(methods, reason):
    assert ineligibility(methods) == reason


@pytest.fixture
def ours(admin, annotator):
    for _ in range(2):
        factories.approve(admin, factories.submitted_sheet(annotator))
    return factories.release(admin)


def test_our_export_survives_a_round_trip_byte_for_byte(admin, outsider, ours):
    original = factories.export(admin, ours, "folder")
    _, [copy] = imported(outsider, original)
    assert factories.export(outsider, copy, "folder") == original


def test_our_export_in_the_authors_format_imports_with_the_same_answers(admin, outsider, ours):
    _, (_, pool) = imported(outsider, factories.export(admin, ours, "visionq"))
    facts = [
        sorted(each.questions.values_list("crops", "context_crops", "winner", "side", "leaf")) for each in (ours, pool)
    ]
    assert facts[0] == facts[1]


def test_a_tampered_export_is_reported(admin, ours):
    with zipfile.ZipFile(io.BytesIO(factories.export(admin, ours, "folder"))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    composite = ours.questions.first().key
    _, report = check(admin, zipped(members | {f"composites/{composite}.png": b"other"}))
    assert [str(remark) for remark in report.remarks] == [
        f"questions.jsonl, line 1: The image composites/{composite}.png has changed since it was exported."
    ]


@pytest.mark.realdata
def test_real_pool_records_import(admin, real_data):
    pool = (real_data / "fixtures/visionq/samples/judge_base_predictions.jsonl").read_text()
    _, report = check(admin, zipped({"data/mcq/pool.jsonl": pool}))
    assert (report.faults, report.releases[0].counts.questions) == (0, 3)
