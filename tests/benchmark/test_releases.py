import contextlib
import io
import zipfile
from collections import Counter
from unittest.mock import Mock

import pytest
from PIL import Image

from accounts.errors import RefusedError
from accounts.models import Project
from annotation.content import Content, Mask
from annotation.queue import next_sheet
from annotation.sheets import create_sheet, submit_sheet
from benchmark.releases import building, rendering
from benchmark.releases.frozen import Settings
from benchmark.releases.models import Export, Question, Release, Rendering
from benchmark.releases.questions import CONTRADICTED, DUPLICATE
from benchmark.releases.requests import request_release
from jobs.models import Job
from papers import files
from papers.models import Figure
from papers.proposals import Role
from taxonomy.models import CodebookVersion
from taxonomy.versions import current_version
from tests import factories
from tests.factories import METHODS, approve, export, release, submitted_sheet, tile_colour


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
    assert (summary.counts.questions, summary.counts.papers, summary.dropped_data_points) == (2, 1, {"Out of scope": 2})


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
    [crop] = release(admin).questions.get().context_crops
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
    assert (summary.counts.questions, summary.dropped_questions) == (3, {DUPLICATE: 1, CONTRADICTED: 2})


def test_a_record_that_a_gate_now_blocks_is_left_out(admin, annotator):
    sheet = approve(admin, submitted_sheet(annotator))
    left, top, right, _ = sheet.figure.box
    Figure.objects.update(box=[left, top, right, top + factories.STEP])
    assert release(admin).summary.dropped_data_points == {"Stopped by the gate panels_inside_figure": 1}


def test_the_same_records_give_the_same_bytes_and_later_edits_change_nothing(admin, annotator):
    sheet = approve(admin, submitted_sheet(annotator))
    first = release(admin)
    original = export(admin, first, "folder")
    Rendering.objects.all().delete()
    assert export(admin, release(admin), "folder") == original

    factories.save(annotator, sheet, Content())
    admin.project.papers.update(title="Renamed", licence="CC0")
    version = current_version(admin.project)
    CodebookVersion.objects.create(
        project=admin.project, number=2, content=version.content.replace("Detail", "Finesse")
    )
    Project.objects.update(name="Renamed", mode="solo")
    Export.objects.all().delete()
    assert export(admin, Release.objects.get(pk=first.pk), "folder") == original


def test_a_small_change_renders_only_what_is_new_and_shows_in_the_difference(admin, annotator, client_of, monkeypatch):
    sheets = [approve(admin, submitted_sheet(annotator, factories.figure(admin.project, rows=4))) for _ in range(5)]
    earlier = set(release(admin, test=100, validation=0).questions.values_list("key", flat=True))
    factories.decide(admin, sheets[0].data_points.first(), "reject", note="Wrong")
    approve(admin, submitted_sheet(annotator, factories.figure(admin.project, rows=1)))
    encoded = []
    monkeypatch.setattr(
        rendering, "png_of", lambda image, encode=rendering.png_of: encoded.append(image) or encode(image)
    )
    later = set(release(admin, test=100, validation=0).questions.values_list("key", flat=True))
    difference = client_of(admin).get("/p/lab/releases/2/").context["difference"]
    assert (difference.added, difference.removed) == (later - earlier, earlier - later)
    assert (len(difference.added), len(difference.removed), difference.same + len(difference.changed)) == (1, 1, 19)
    assert len(difference.changed) <= 2
    assert len(encoded) == 4 + 1 + len(difference.changed)
    removed = client_of(admin).get("/p/lab/releases/2/questions/?change=removed").context["questions"]
    assert {question.key for question in removed} == earlier - later


def test_a_preview_says_what_a_build_then_makes(admin, annotator, client_of):
    approve(admin, submitted_sheet(annotator))
    approve(admin, submitted_sheet(annotator, leaf=None, reason="temporal_out_of_scope"))
    request_release(admin, Settings(), dry_run=True)
    factories.work()
    page = client_of(admin).get("/p/lab/releases/")
    assert "Out of scope: 2 data points" in page.text
    assert (admin.project.releases.count(), set(admin.project.papers.values_list("side", flat=True))) == (0, {""})
    assert page.context["forecast"].summary == release(admin).summary


def test_each_question_has_its_mode_and_a_lone_panel_is_counted_as_dropped(admin, annotator):
    outputs = {name: role for name, role in METHODS.items() if role != Role.INPUT}
    approve(admin, submitted_sheet(annotator, factories.figure(admin.project, methods=outputs, rows=1)))
    approve(admin, submitted_sheet(annotator, leaf="reconstruction_fidelity"))
    sheet = submitted_sheet(annotator, factories.figure(admin.project, rows=4))
    content = sheet.parsed
    content.points[0].rivals = []
    factories.save(annotator, sheet, content)
    sheet.data_points.update(state="validated")
    summary = release(admin).summary
    assert summary.counts.modes == {"pair_compare": 1, "reference_pair": 2, "joint_pair": 3}
    assert summary.dropped_data_points == {"Has no rival (single_panel)": 1}


@pytest.mark.parametrize("ending", [OSError("No space left on device"), SystemExit()], ids=["fails", "is killed"])
def test_a_build_that_dies_leaves_no_partial_release(admin, annotator, monkeypatch, ending):
    approve(admin, submitted_sheet(annotator))
    job = request_release(admin, Settings())
    with monkeypatch.context() as patch, contextlib.suppress(SystemExit):
        patch.setattr(building, "_store_sides", Mock(side_effect=ending))
        factories.work()
    assert (admin.project.releases.count(), admin.project.papers.get().side) == (0, "")
    Job.objects.filter(pk=job.pk).update(state="queued")
    factories.work()
    assert (list(Release.with_partial.values_list("number", flat=True)), Question.objects.count()) == ([1], 2)


def test_an_opt_out_withdraws_downloads_and_one_step_rebuilds(admin, annotator, client_of):
    leaving = approve(admin, submitted_sheet(annotator)).figure.paper
    approve(admin, submitted_sheet(annotator))
    factories.figure(admin.project, paper=leaving)
    first, client = release(admin), client_of(admin)
    assert client.get("/p/lab/releases/1/exports/folder/").status_code == 200
    client.post(f"/p/lab/papers/{leaving.pk}/opt-out/")
    assert client.get("/p/lab/releases/1/exports/folder/").status_code == 404
    assert "downloads are withdrawn" in client.post("/p/lab/releases/1/exports/coco/", follow=True).text
    assert next_sheet(annotator) is None

    client.post("/p/lab/releases/1/rebuild/")
    factories.work()
    assert list(admin.project.releases.first().frozen_questions()) == [
        q for q in first.frozen_questions() if q.paper_key != leaving.key
    ]
    assert leaving.key.encode() not in client.get("/p/lab/releases/2/exports/folder/").getvalue()
    assert release(admin).summary.dropped_data_points == {"Its paper's authors opted out": 2}


def test_a_paper_keeps_its_side(admin, annotator):
    approve(admin, submitted_sheet(annotator))
    release(admin, test=0, validation=0)
    approve(admin, submitted_sheet(annotator))
    later = release(admin, test=100, validation=0)
    assert list(admin.project.papers.order_by("pk").values_list("side", flat=True)) == ["train", "test"]
    assert Counter(later.questions.values_list("side", flat=True)) == {"train": 2, "test": 2}
    assert release(admin, test=100, validation=0, new_split=True).summary.counts.benchmark == 4
    assert set(admin.project.papers.values_list("side", flat=True)) == {"test"}


def test_a_release_says_when_people_reviewed_their_own_work(admin, client_of):
    Project.objects.update(mode="solo")
    admin.project.refresh_from_db()
    approve(admin, submitted_sheet(admin))
    Project.objects.update(mode="team")
    release(admin)
    download = client_of(admin).get("/p/lab/releases/1/exports/folder/")
    with zipfile.ZipFile(io.BytesIO(download.getvalue())) as archive:
        assert "2 of its 2 data points were approved by their own annotator" in archive.read("README.md").decode()
    assert "2 self-reviewed" in client_of(admin).get("/p/lab/results/1/").text


def test_a_release_that_cannot_be_built_is_refused_with_the_reason(admin, annotator):
    with pytest.raises(RefusedError, match="nothing to release"):
        request_release(admin, Settings())
    approve(admin, submitted_sheet(annotator))
    with pytest.raises(RefusedError, match="more than 100%"):
        request_release(admin, Settings(test=95))
    request_release(admin, Settings())
    with pytest.raises(RefusedError, match="being built already"):
        request_release(admin, Settings())
