from datetime import timedelta

from django.utils import timezone

from annotation.content import Origin, Suggestion
from annotation.models import Sheet
from annotation.queue import skip_sheet
from annotation.sheets import create_sheet, submit_sheet
from papers.figures import set_triage
from papers.models import Figure
from tests import factories
from tests.factories import approve, decide, figure, submitted_sheet


def test_the_funnel_accounts_for_every_figure_and_record(admin, annotator, client_of):
    project = admin.project
    Figure.objects.filter(pk=figure(project).pk).update(triage="other")
    set_triage(annotator, figure(project), Figure.Triage.OTHER)
    figure(project)
    skip_sheet(annotator, create_sheet(annotator, figure(project)), "Too small")
    approve(admin, submitted_sheet(annotator))
    factories.release(admin)
    approve(admin, submitted_sheet(annotator))
    approve(admin, submitted_sheet(annotator, leaf=None, reason="temporal_out_of_scope"))
    submitted_sheet(annotator, unsure=True)
    rejected, returned, _ = submitted_sheet(annotator, figure(project, rows=3)).data_points.order_by("pk")
    decide(admin, rejected, "reject", note="Wrong scene")
    decide(admin, returned, "return", note="Loose box")

    steps = client_of(admin).get("/p/lab/").context["funnel"].steps
    assert [(step.count, [drop.count for drop in step.drops]) for step in steps] == [
        (9, [2]),
        (9, [1, 1]),
        (7, [1, 1]),
        (5, []),
        (11, [1, 2, 1, 1]),
        (6, [2]),
        (4, [2]),
        (2, []),
    ]
    assert [drop.reasons for step in steps for drop in step.drops if drop.reasons] == [
        [("Too small", 1)],
        [("Wrong scene", 1)],
    ]


def test_people_and_suggestions_are_counted(admin, annotator, client_of):
    sheet = create_sheet(annotator, figure(admin.project))
    content = factories.content(sheet.figure, suggestion=Suggestion("m4", ["m2", "m3"], "blur"))
    content.points[0].leaf, content.panels[0].origin = "blur", Origin.CHANGED
    Sheet.objects.update(active_at=timezone.now() - timedelta(hours=1))
    submit_sheet(annotator, sheet, factories.save(annotator, sheet, content))
    first, second = sheet.data_points.all()
    decide(admin, first)
    decide(admin, second, "return", note="Loose box")

    context = client_of(admin).get("/p/lab/").context
    reviewer, person = context["people"]
    assert (reviewer.name, reviewer.figures, reviewer.reviews) == ("admin", 0, 2)
    assert (person.figures, person.recent_figures, person.points, person.accepted.share) == (1, 1, 2, 0.5)
    assert timedelta(minutes=3) <= person.time_per_figure < timedelta(minutes=4)  # The hour was a break.
    assert {name: rate.share for name, rate in context["suggestions"].items()} == {
        "Panels": 1 / 8,
        "Winners": 0,
        "Leaves": 0.5,
    }
    assert [person.name for person in client_of(annotator).get("/p/lab/").context["people"]] == ["annotator"]
