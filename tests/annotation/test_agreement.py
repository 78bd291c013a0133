import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection

from accounts.errors import ConflictError
from accounts.models import Role
from annotation import review
from annotation.agreement.adjudication import Choice, adjudicate, version_of
from annotation.agreement.cases import set_share, submitted_sheets
from annotation.agreement.comparing import compare
from annotation.agreement.estimates import alpha_of
from annotation.content import Claim
from annotation.models import Case, DataPoint, Sheet
from annotation.queue import dismiss_figure, next_sheet
from annotation.sheets import submit_sheet
from tests import factories


def units(*observers):
    columns = (tuple(label for label in column if label != ".") for column in zip(*observers, strict=True))
    return [[unit] for unit in columns if len(unit) > 1]


def test_alpha_matches_the_published_worked_example():
    """The nominal example in Krippendorff, "Computing Krippendorff's Alpha-Reliability" (2011)."""
    alpha = alpha_of(units("123321412...", "1233224125.3", ".3332342251.", "12332441251."))
    assert (round(alpha.value, 3), alpha.n) == (0.743, 11)
    assert alpha.interval[0] < alpha.value < alpha.interval[1]


def test_alpha_is_undefined_without_variety_and_has_no_interval_from_one_figure():
    assert alpha_of(units("aaa", "aaa")) is None
    assert alpha_of([[("a", "a"), ("b", "b")]]) == (1, 2, None)


def annotate(author, **first_point):
    sheet = next_sheet(author)
    content = factories.content(sheet.figure)
    for name, value in first_point.items():
        setattr(content.points[0], name, value)
    submit_sheet(author, sheet, factories.save(author, sheet, content))
    sheet.refresh_from_db()
    return sheet


@pytest.fixture
def first(admin, annotator):
    """The first of two sheets on a figure."""
    set_share(admin, 100)
    factories.figure(admin.project)
    return annotate(annotator)


def decide(adjudicator, *choices):
    case = Case.objects.get()
    return adjudicate(adjudicator, case, choices, version_of(submitted_sheets(case.figure_id)))


def test_records_are_paired_by_place_and_text_and_not_by_key(project):
    figure = factories.figure(project)
    mine, theirs = factories.content(figure), factories.content(figure)
    for panel in theirs.panels:
        left, top, right, bottom = panel.box
        panel.box, panel.example = (left, top, right, bottom - 10), {"e1": "e2", "e2": "e1"}[panel.example]
    theirs.claims = [Claim("c1", "keeps the thin spokes")]
    theirs.methods[3].name = "Ours"
    theirs.points[0].winner, theirs.points[0].rivals = "m3", ["m2", "m4"]
    del theirs.panels[0]
    comparison = compare(mine, theirs)
    assert (comparison.panels, comparison.overlap) == (8, pytest.approx(7 * 0.8))
    assert [(pair.keys, pair.differences) for pair in comparison.pairs] == [
        (("d1", "d2"), []),
        (("d2", "d1"), ["Winner"]),
    ]


def test_the_share_of_figures_is_met(admin, annotator):
    set_share(admin, 30)
    for _ in range(20):
        factories.submitted_sheet(annotator, factories.figure(admin.project, rows=1))
    assert 5 <= Case.objects.count() <= 7


def test_the_second_annotator_cannot_see_the_firsts_work_by_any_route(first, reviewer, annotator, client_of):
    assert next_sheet(annotator) is None
    second = next_sheet(reviewer)
    assert (second.figure, second.kind, second.parsed.points) == (first.figure, "second", [])
    client, point = client_of(reviewer), first.data_points.first()
    for url in (
        f"/p/lab/annotate/{first.pk}/",
        f"/api/v1/sheets/{first.pk}/",
        f"/api/v1/sheets/{first.pk}/revisions/1/",
        f"/p/lab/review/{point.pk}/",
        f"/p/lab/review/{point.pk}/0.png",
        f"/p/lab/review/agreement/{Case.objects.get().pk}/",
    ):
        assert client.get(url).status_code == 404, url
    assert "spokes" not in client.get("/p/lab/review/").text
    assert b"spokes" not in client.get("/p/lab/review/export.csv").getvalue()
    with pytest.raises(ConflictError):
        factories.decide(reviewer, point)


def test_when_both_agree_one_set_of_records_goes_to_a_third_person(first, reviewer, admin):
    annotate(reviewer)
    assert Case.objects.get().state == "agreed"
    assert list(review.waiting_for(admin)) == list(first.data_points.order_by("pk"))
    with pytest.raises(PermissionDenied):
        factories.decide(reviewer, first.data_points.first())


def test_only_the_adjudicated_record_is_released(first, reviewer, admin):
    second = annotate(reviewer, leaf="blur", rivals=["m2"])
    assert (Case.objects.get().state, review.waiting_for(admin).count()) == ("disputed", 0)
    with pytest.raises(PermissionDenied):
        decide(reviewer, Choice(1, "d1"))
    adjudicated = decide(admin, Choice(1, "d1"), Choice(0, "d2", leaf="texture"))
    with pytest.raises(PermissionDenied):
        factories.decide(reviewer, adjudicated.data_points.first())
    factories.approve(admin, adjudicated)
    DataPoint.objects.filter(sheet__in=[first, second]).update(state="validated")
    release = factories.release(admin)
    assert sorted((question.leaf, len(question.methods)) for question in release.questions.all()) == [
        ("Blur", 2),
        ("Texture", 3),
    ]
    assert release.summary.generated_data_points == 0
    with pytest.raises(ConflictError):
        decide(admin)


def test_an_unsure_record_is_adjudicated_without_a_second_annotator(annotator, admin):
    factories.figure(admin.project)
    annotate(annotator, unsure=True, runner_up="blur")
    assert (Case.objects.get().state, review.waiting_for(admin).count()) == ("disputed", 0)
    decide(admin, Choice(0, "d1", leaf="blur"))
    assert list(review.waiting_for(admin).values_list("leaf", flat=True)) == ["blur"]


def test_lowering_the_share_frees_what_is_waiting(first, admin):
    set_share(admin, 0)
    assert (Case.objects.count(), review.waiting_for(admin).count()) == (0, 2)


def test_a_second_annotator_who_sees_no_comparison_sends_it_to_adjudication(first, reviewer):
    dismiss_figure(reviewer, next_sheet(reviewer), "It is one method's steps.")
    assert Case.objects.get().state == "disputed"


def test_the_report_counts_the_sheets_as_they_were_first_submitted(first, annotator, reviewer, client_of):
    second = annotate(reviewer, leaf="blur", winner="m3", rivals=["m2", "m4"])
    submit_sheet(reviewer, second, factories.save(reviewer, second, factories.content(second.figure)))
    assert Case.objects.get().state == "agreed"
    report = client_of(reviewer).get("/p/lab/review/agreement/").context["report"]
    assert (report.figures, report.panel_overlap, report.paired, report.winner_agreement) == (
        1,
        (1, 8, None),
        2,
        (0.5, 2, None),
    )
    assert (report.leaves, report.confusion) == (["Blur", "Detail"], [("Blur", [0, 0]), ("Detail", [1, 1])])
    assert report.leaf_alpha.value == report.axis_alpha.value == 0


@pytest.mark.django_db(transaction=True)
def test_twenty_people_asking_at_once_get_twenty_figures_first_and_second_opinions_alike(admin, annotator):
    set_share(admin, 100)
    for number in range(20):
        figure = factories.figure(admin.project, rows=1)
        if number % 2:
            factories.submitted_sheet(annotator, figure)
    team = [factories.member(admin.project, f"member{number}", Role.ANNOTATOR) for number in range(20)]
    together = threading.Barrier(20)

    def ask(access):
        together.wait()
        try:
            return next_sheet(access)
        finally:
            connection.close()

    with ThreadPoolExecutor(20) as pool:
        sheets = list(pool.map(ask, team))
    assert len({sheet.figure_id for sheet in sheets}) == 20
    assert sum(sheet.kind == Sheet.Kind.SECOND for sheet in sheets) == 10
