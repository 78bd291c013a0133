import pytest
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction

from accounts.errors import ConflictError, RefusedError
from accounts.models import AuditEvent, Project
from annotation import review
from annotation.gate_runs import request_gate_run
from annotation.models import DataPoint, GateFailure, Sheet
from annotation.queue import next_sheet
from annotation.sheets import submit_sheet
from papers.models import Figure
from tests import factories
from tests.annotation.drafts import WINNER, Draft
from tests.factories import decide, submitted_sheet


@pytest.fixture
def sheet(annotator):
    return submitted_sheet(annotator)


@pytest.fixture
def point(sheet):
    return sheet.data_points.get(key="d1")


def edit(author, sheet, **changes):
    sheet.refresh_from_db()
    content = sheet.parsed
    for name, value in changes.items():
        setattr(content.points[0], name, value)
    return factories.save(author, sheet, content)


def test_an_approval_is_recorded_with_its_reviewer(reviewer, point):
    decide(reviewer, point)
    assert (point.state, point.reviewer, point.passed_first_time, point.self_reviewed) == (
        "validated",
        reviewer.user,
        True,
        False,
    )
    assert AuditEvent.objects.values_list("actor", "action").last() == (reviewer.user.pk, "data_point.validated")


@pytest.mark.parametrize("verdict", ["return", "reject"])
def test_sending_back_and_rejecting_need_a_reason(reviewer, point, verdict):
    with pytest.raises(RefusedError, match="Give a reason"):
        decide(reviewer, point, verdict, note="  ")


def test_a_returned_record_comes_first_and_its_resubmission_shows_what_changed(
    annotator, reviewer, sheet, point, client_of
):
    factories.figure(annotator.project, score=1)
    decide(reviewer, point, "return", note="That is blur, not detail.", panel="p2")
    assert next_sheet(annotator) == sheet
    saved = client_of(annotator).get(f"/api/v1/sheets/{sheet.pk}/").json()["saved"]
    assert saved["reviews"]["d1"] == {"state": "returned", "note": "That is blur, not detail.", "panel": "p2"}
    submit_sheet(annotator, sheet, edit(annotator, sheet, leaf="blur", rivals=["m2"]))
    page = client_of(reviewer).get(f"/p/lab/review/{point.pk}/")
    assert page.context["changes"] == [("Rivals", "BlurNet [3], OldNet", "BlurNet [3]"), ("Leaf", "Detail", "Blur")]
    assert decide(reviewer, point).passed_first_time is False


def test_an_edit_withdraws_the_validation_of_that_point_alone(annotator, reviewer, sheet):
    factories.approve(reviewer, sheet)
    edit(annotator, sheet, criterion="the rim")
    assert dict(sheet.data_points.values_list("key", "state")) == {"d1": "draft", "d2": "validated"}
    assert AuditEvent.objects.last().action == "validation.withdrawn"


def test_a_version_that_the_reviewer_has_not_seen_cannot_be_approved(annotator, reviewer, sheet, point):
    submit_sheet(annotator, sheet, edit(annotator, sheet, leaf="blur"))
    for fingerprint in (point.fingerprint, ""):
        with pytest.raises(ConflictError):
            review.review(reviewer, point, review.Decision(review.Verdict.APPROVE, fingerprint))


def test_nothing_is_approved_before_its_crops_have_been_read(reviewer, point):
    Figure.objects.update(inscriptions={})
    with pytest.raises(RefusedError, match="still being checked"):
        decide(reviewer, DataPoint.objects.get(pk=point.pk))


def test_a_waived_warning_is_logged_and_released(annotator, admin):
    draft = Draft(annotator)
    draft.paint(WINNER, frame="red")
    submit_sheet(annotator, draft.save(), 1)
    waivers = {"winner_frame_is_ordinary": "The red is part of the scene."}
    assert decide(admin, DataPoint.objects.get(), waivers=waivers | {"has_claim": "unasked"}).waivers == waivers
    assert AuditEvent.objects.last().details["waivers"] == waivers
    assert factories.release(admin).questions.count() == 1


def test_a_block_cannot_be_waived(reviewer, point):
    Figure.objects.update(box=[50, 60, 160, 170])
    with pytest.raises(RefusedError, match="A gate blocks"):
        decide(reviewer, DataPoint.objects.get(pk=point.pk), waivers={"panels_inside_figure": "Fine by me."})


def test_mending_makes_a_revision_and_approves_it(reviewer, sheet, point):
    decide(reviewer, point, mend=review.Mend("m4", ["m3"], "blur", "the rim"))
    sheet.refresh_from_db()
    mended = sheet.parsed.points[0]
    assert (mended.rivals, mended.leaf, mended.criterion, sheet.revision) == (["m3"], "blur", "the rim", 2)
    assert (point.state, point.leaf, point.passed_first_time, sheet.state) == ("validated", "blur", False, "submitted")


def test_a_mend_that_a_gate_blocks_changes_nothing(reviewer, sheet, point):
    with pytest.raises(RefusedError, match="contains “OldNet”"):
        decide(reviewer, point, mend=review.Mend("m4", ["m3"], "blur", "unlike OldNet"))
    assert DataPoint.objects.values_list("state", "leaf", "sheet__revision").get(pk=point.pk) == (
        "submitted",
        "detail",
        1,
    )


@pytest.mark.parametrize("form", [{"verdict": "approve"}, {"mend": "", "winner": "m4", "rivals": "m2", "leaf": "blur"}])
def test_in_a_team_nobody_approves_their_own_work_not_even_a_site_admin(admin, client_of, form):
    admin.user.is_superuser = True
    admin.user.save()
    point = submitted_sheet(admin).data_points.first()
    assert review.assign(admin, DataPoint.objects.all(), admin.user) == 0
    assert not review.waiting_for(admin).exists()
    response = client_of(admin).post(f"/p/lab/review/{point.pk}/", {"fingerprint": point.fingerprint, **form})
    assert response.status_code == 403
    assert set(DataPoint.objects.values_list("state", "leaf")) == {("submitted", "detail")}


def test_in_a_solo_project_they_may(admin):
    Project.objects.update(mode="solo")
    admin.project.refresh_from_db()
    assert decide(admin, submitted_sheet(admin).data_points.first()).self_reviewed


def test_an_annotator_cannot_review(annotator, reviewer):
    with pytest.raises(PermissionDenied):
        decide(annotator, submitted_sheet(reviewer).data_points.first())


def test_assigned_records_come_first_and_are_kept_from_other_reviewers(admin, reviewer, sheet):
    first, second = sheet.data_points.order_by("pk")
    review.assign(admin, DataPoint.objects.filter(pk=second.pk), reviewer.user)
    assert (review.next_to_review(reviewer), review.next_to_review(reviewer, second)) == (second, first)
    assert list(review.waiting_for(admin)) == [first]


def test_running_the_gates_lists_failures_until_they_are_mended(annotator, reviewer, sheet, client_of):
    submitted_sheet(annotator)
    sheet.figure.paper.documents.update(letters="anothertext")
    job = request_gate_run(reviewer)
    factories.work()
    job.refresh_from_db()
    assert job.message == "2 failures in 4 data points"
    page = client_of(reviewer).get("/p/lab/review/gates/")
    assert [(gate.name, count) for gate, count, _ in page.context["failing"]] == [("claim_is_verbatim", 2)]
    assert f'href="/p/lab/annotate/{sheet.pk}/#d2"' in page.text
    edit(annotator, sheet, leaf="blur")
    assert GateFailure.objects.get().data_point.key == "d2"


@pytest.mark.parametrize("change", [{"reason": "metric_calibration"}, {"leaf": ""}])
def test_the_database_refuses_a_submitted_record_with_both_or_neither_label(point, change):
    with pytest.raises(IntegrityError), transaction.atomic():
        DataPoint.objects.update(**change)


@pytest.mark.parametrize(
    "box", [[-5, 0, 9, 9], [0, 0, 613, 9], [0, 0, 9, 793], [9, 0, 9, 9], [0, 9, 9, 1], [0, 0, 9, None]]
)
def test_the_database_refuses_a_panel_that_is_out_of_range(sheet, box):
    Sheet.objects.update(content={"panels": [{"box": [0, 0, 612, 792]}]})
    with pytest.raises(IntegrityError, match="must lie on its page"), transaction.atomic():
        Sheet.objects.update(content={"panels": [{"box": [0, 0, 612, 792]}, {"box": box}]})
