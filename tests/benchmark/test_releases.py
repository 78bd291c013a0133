import io
import json
import zipfile
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from accounts.errors import RefusedError
from accounts.models import Project
from annotation.content import Mask
from annotation.sheets import create_sheet, submit_sheet
from benchmark.releases.export import export_folder
from benchmark.releases.folder import verify_folder
from benchmark.releases.questions import CONTRADICTED, DUPLICATE
from benchmark.releases.requests import Settings, request_release
from benchmark.releases.split import split_papers
from papers import files
from papers.models import Figure
from papers.proposals import Role
from tests import factories
from tests.factories import METHODS, approve, release, submitted_sheet, tile_colour


def colours_in(file):
    return {colour for _, colour in Image.open(io.BytesIO(files.read(file))).getcolors(2**16)}


def validated(annotator, reviewer, figure, content):
    sheet = create_sheet(annotator, figure)
    submit_sheet(annotator, sheet, factories.save(annotator, sheet, content))
    return approve(reviewer, sheet)


def test_only_validated_in_scope_points_become_questions(admin, annotator):
    approve(admin, submitted_sheet(annotator))
    approve(admin, submitted_sheet(annotator, leaf=None, reason="temporal_out_of_scope"))
    submitted_sheet(annotator)
    summary = release(admin).summary
    assert (summary["questions"], summary["papers"], summary["dropped_data_points"]) == (2, 1, {"Out of scope": 2})


def test_each_letter_shows_its_methods_pixels_and_the_answer_is_the_winner(admin, annotator):
    approve(admin, submitted_sheet(annotator))
    for question in release(admin).questions.all():
        row = int(question.data_point.key[1]) - 1
        expected = [tile_colour(row, list(METHODS).index(method)) for method in question.methods]
        composite = Image.open(io.BytesIO(files.read(question.composite)))
        centres = [(composite.width * (2 * index + 1) // 6, composite.height - 100) for index in range(3)]
        assert [composite.getpixel(centre) for centre in centres] == expected
        assert composite.getpixel((composite.width // 2, 250)) == tile_colour(row, 0)
        assert [colours_in(crop) for crop in question.crops] == [{colour, (0, 0, 0)} for colour in expected]
        assert dict(question.options)[question.answer] == "FineNet"
        assert composite.info == {}


def test_many_rivals_make_several_questions_that_cover_them_all(admin, annotator):
    methods = {f"Net {letter}{letter}": Role.BASELINE for letter in "PQRST"} | {"FineNet": Role.PROPOSED}
    approve(admin, submitted_sheet(annotator, factories.figure(admin.project, methods=methods, rows=1)))
    questions = release(admin).questions.all()
    assert sorted(len(question.methods) for question in questions) == [3, 4]
    assert Counter(method for question in questions for method in question.methods) == {
        **dict.fromkeys(methods, 1),
        "FineNet": 2,
    }


def test_answers_are_balanced(admin, annotator):
    for _ in range(3):
        approve(admin, submitted_sheet(annotator, factories.figure(admin.project, rows=4)))
    assert Counter(question.answer for question in release(admin).questions.all()) == {"A": 4, "B": 4, "C": 4}


def test_a_mask_hides_its_pixels(admin, annotator):
    figure = factories.figure(admin.project, rows=1)
    content = factories.content(figure)
    content.masks = [Mask("k1", content.panels[0].box)]
    validated(annotator, admin, figure, content)
    [(_, crop)] = release(admin).questions.get().context
    assert colours_in(crop) == {(128, 128, 128)}


def test_repeated_and_contradicted_questions_are_dropped_and_counted(admin, annotator):
    """Points with many rivals may differ, and still share a question."""
    methods = {f"Net {letter}{letter}": Role.BASELINE for letter in "PQRST"} | {"FineNet": Role.PROPOSED}
    figure = factories.figure(admin.project, methods=methods)
    content = factories.content(figure)
    twin, contrary = factories.content(figure).points
    twin.key, twin.rivals = "twin", ["m2", "m4"]
    contrary.key, contrary.winner, contrary.rivals = "contrary", "m2", ["m4", "m6"]
    content.methods[1].role = Role.PROPOSED
    content.points += [twin, contrary]
    validated(annotator, admin, figure, content)
    summary = release(admin).summary
    assert (summary["questions"], summary["dropped_questions"]) == (3, {DUPLICATE: 1, CONTRADICTED: 2})


def test_a_record_that_a_gate_now_blocks_is_left_out(admin, annotator):
    sheet = approve(admin, submitted_sheet(annotator))
    left, top, right, _ = sheet.figure.box
    Figure.objects.update(box=[left, top, right, top + factories.STEP])
    assert release(admin).summary["dropped_data_points"] == {"Stopped by the gate panels_inside_figure": 1}


def test_the_same_records_give_the_same_bytes_and_later_edits_change_nothing(admin, annotator):
    sheet = approve(admin, submitted_sheet(annotator))
    first, second = release(admin), release(admin)
    assert (first.number, second.number, second.archive) == (1, 2, first.archive)
    shown = list(first.questions.values("key", "text", "composite", "winner"))
    emptied = sheet.parsed
    emptied.points = []
    factories.save(annotator, sheet, emptied)
    assert list(first.questions.values("key", "text", "composite", "winner")) == shown


def test_a_paper_keeps_its_side(admin, annotator):
    approve(admin, submitted_sheet(annotator))
    release(admin, test=0, validation=0)
    approve(admin, submitted_sheet(annotator))
    later = release(admin, test=100, validation=0)
    assert list(admin.project.papers.order_by("pk").values_list("side", flat=True)) == ["train", "test"]
    assert Counter(later.questions.values_list("side", flat=True)) == {"train": 2, "test": 2}


@given(st.lists(st.integers(1, 30), min_size=1, max_size=60), st.integers(0, 100), st.integers(0, 9))
def test_the_split_places_every_paper_and_comes_near_its_shares(sizes, test, seed):
    papers = {f"paper {number}": size for number, size in enumerate(sizes)}
    sides = split_papers(papers, {}, Settings(test=test, validation=0).shares, seed)
    assert sides.keys() == papers.keys()
    assert "validation" not in sides.values()
    in_test = sum(papers[paper] for paper in papers if sides[paper] == "test")
    assert abs(in_test - sum(sizes) * test / 100) <= max(sizes)


def test_a_release_says_when_people_reviewed_their_own_work(admin, client_of):
    Project.objects.update(mode="solo")
    admin.project.refresh_from_db()
    approve(admin, submitted_sheet(admin))
    Project.objects.update(mode="team")
    release(admin)
    download = client_of(admin).get("/p/lab/releases/1/download/")
    with zipfile.ZipFile(io.BytesIO(download.getvalue())) as archive:
        assert "2 of its 2 data points were approved by their own annotator" in archive.read("README.md").decode()
    assert "2 self-reviewed" in client_of(admin).get("/p/lab/results/1/").text


@pytest.fixture
def exported(admin, annotator, tmp_path):
    approve(admin, submitted_sheet(annotator, criterion="the thin spokes"))
    export_folder(release(admin), tmp_path)
    return tmp_path


def test_an_export_is_complete_and_what_a_judge_sees_is_blind(exported):
    lines = [json.loads(line) for line in (exported / "questions.jsonl").read_text().splitlines()]
    assert verify_folder(exported) == 3 + 2 + 8
    for line in lines:
        assert (
            line["question"] == "Which image shows fine details most clearly?\nLook in particular at: the thin spokes."
        )
        assert (line["choices"], line["axis"], line["leaf"], line["split"]) == (
            list("ABC"),
            "Object Form",
            "Detail",
            "test",
        )
        assert line["methods"][line["choices"].index(line["answer"])] == "FineNet"
        assert (exported / line["composite"]).is_file()
    assert not [path for path in exported.rglob("*.png") if "net" in path.name.lower() or "paper" in path.name]


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (lambda folder: (folder / "questions.jsonl").write_text("{}"), "questions.jsonl has changed"),
        (lambda folder: (folder / "codebook.json").unlink(), "codebook.json is missing"),
        (lambda folder: (folder / "extra.png").touch(), "extra.png is not in the manifest"),
        (lambda folder: (folder / "manifest.json").write_text("{"), "is damaged"),
    ],
)
def test_verify_names_what_is_wrong(exported, damage, fault):
    damage(exported)
    with pytest.raises(RefusedError, match=fault):
        verify_folder(exported)


def test_a_release_that_cannot_be_built_is_refused_with_the_reason(admin, annotator):
    with pytest.raises(RefusedError, match="nothing to release"):
        request_release(admin, Settings())
    approve(admin, submitted_sheet(annotator))
    with pytest.raises(RefusedError, match="more than 100%"):
        request_release(admin, Settings(test=95))
    request_release(admin, Settings())
    with pytest.raises(RefusedError, match="being built already"):
        request_release(admin, Settings())
