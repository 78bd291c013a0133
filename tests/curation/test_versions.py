"""What publishing a draft does to records, open editors and releases."""

import json

import pytest
from django.core.exceptions import PermissionDenied

from accounts.errors import ConflictError, RefusedError
from annotation import review, sheets
from annotation.agreement.cases import set_share
from annotation.models import Sheet
from benchmark.curation.codebook.drafts import change_draft, discard_draft, draft_of, import_codebook, undo_step
from benchmark.curation.codebook.publishing import impact_of, publish_draft
from taxonomy.changes import Merge, Part, Retire, SaveLeaf, Split
from taxonomy.codebook import starter_codebook
from taxonomy.versions import current_version
from tests import factories
from tests.curation.test_codebook_files import SLIDES

SPLIT = Split(key="detail", parts=[Part("Thin Structure"), Part("Small Text")])


def publish(admin, *changes):
    for change in changes:
        change_draft(admin, change)
    return publish_draft(admin)


def labels(sheet):
    return set(sheet.data_points.values_list("leaf", "reason", "state"))


@pytest.fixture
def validated(admin, annotator):
    return factories.approve(admin, factories.submitted_sheet(annotator))


def test_a_draft_changes_nothing_until_an_admin_publishes_it(admin, reviewer, annotator, validated):
    draft = change_draft(reviewer, Merge(key="detail", into="texture"))
    assert labels(validated) == {("detail", "", "validated")}
    impact = impact_of(reviewer, draft)
    assert (impact.records, impact.carried, impact.to_review) == ({"detail": 2}, 2, 0)
    with pytest.raises(PermissionDenied):
        publish_draft(reviewer)
    with pytest.raises(PermissionDenied):
        change_draft(annotator, Retire(key="blur"))
    assert publish_draft(admin, "Too alike", draft.step).number == 2
    assert admin.project.codebook_versions.get(number=1).codebook == starter_codebook()
    with pytest.raises(RefusedError, match="nothing to publish"):
        publish_draft(admin)


def test_only_the_draft_that_was_seen_is_published_or_undone(admin, reviewer):
    seen = change_draft(admin, Retire(key="blur")).step
    change_draft(reviewer, Retire(key="noise"))
    for action in (publish_draft, undo_step, discard_draft):
        with pytest.raises(ConflictError):
            action(admin, seen=seen)
    assert undo_step(admin) == "Retired Noise"
    assert draft_of(admin).step == seen
    discard_draft(admin)
    assert draft_of(admin).codebook == starter_codebook()


def test_merged_records_stay_validated_even_when_an_old_editor_saves(admin, annotator, validated):
    open_in_editor = validated.parsed
    publish(admin, Merge(key="detail", into="texture"))
    assert labels(validated) == {("texture", "", "validated")}
    factories.save(annotator, validated, open_in_editor)
    assert labels(validated) == {("texture", "", "validated")}


def test_a_release_keeps_its_version_and_the_next_has_the_new_names(admin, validated):
    old = factories.release(admin)
    before = factories.export(admin, old, "folder")
    publish(admin, SaveLeaf(key="detail", name="Fine Structure", axis="image_appearance"))
    new = factories.release(admin)
    old.exports.all().delete()
    assert factories.export(admin, old, "folder") == before
    assert set(new.questions.values_list("axis", "leaf")) == {("Image Appearance", "Fine Structure")}
    assert (old.summary.codebook_version, new.summary.codebook_version) == (1, 2)


def test_split_records_are_approved_again_only_with_a_current_leaf_or_reason(admin, validated):
    publish(admin, SPLIT)
    first, second = review.waiting_for(admin)
    with pytest.raises(RefusedError, match="Detail has been split into Thin Structure and Small Text"):
        factories.decide(admin, first)
    point = validated.parsed.points[0]
    factories.decide(admin, first, mend=review.Mend(point.winner, point.rivals, "small_text", ""))
    factories.decide(admin, second, mend=review.Mend("", [], "no_leaf_fits", ""))
    assert labels(validated) == {("small_text", "", "validated"), ("", "no_leaf_fits", "validated")}


def test_a_leaf_retired_under_an_open_editor_loses_no_work(admin, annotator):
    sheet = sheets.create_sheet(annotator, factories.figure(admin.project))
    content = factories.content(sheet.figure)
    publish(admin, Retire(key="detail"))
    revision = factories.save(annotator, sheet, content)
    assert Sheet.objects.get().parsed == content
    with pytest.raises(RefusedError, match="Detail has been retired"):
        sheets.submit_sheet(annotator, sheet, revision)


def test_two_annotators_agree_across_a_merge(admin, annotator, reviewer):
    set_share(admin, 100)
    first = factories.submitted_sheet(annotator)
    publish(admin, Merge(key="detail", into="texture"))
    second = sheets.create_sheet(reviewer, first.figure, Sheet.Kind.SECOND)
    content = factories.content(first.figure, leaf="texture")
    sheets.submit_sheet(reviewer, second, factories.save(reviewer, second, content))
    assert admin.project.cases.get().state == "agreed"
    assert {point.sheet for point in review.waiting_for(admin)} == {first}


def test_another_fields_codebook_retires_every_leaf(admin, validated):
    draft = import_codebook(admin, "slides.json", json.dumps(SLIDES).encode())
    assert impact_of(admin, draft).to_review == 2
    publish_draft(admin)
    assert len(current_version(admin.project).codebook.former) == 51 + 9
    assert labels(validated) == {("detail", "", "submitted")}


def test_the_command_line_imports_and_exports(site, tmp_path):
    (file := tmp_path / "slides.json").write_text(json.dumps(SLIDES))
    assert "Version 2 is published" in site.run("codebook", "import", file, "--publish").stdout
    assert json.loads(site.run("codebook", "export", "--format", "visionq").stdout)["children"][0]["name"] == "Slide"
