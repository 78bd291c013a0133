"""Figures are handed out one at a time, each to one person."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone
from playwright.sync_api import expect

from accounts.errors import RefusedError
from accounts.models import Role
from annotation import queue
from annotation.content import Content
from annotation.models import Sheet
from tests import factories


@pytest.mark.django_db(transaction=True)
def test_twenty_people_asking_at_once_get_twenty_figures(project, client_of):
    figures = [factories.figure(project, rows=1) for _ in range(20)]
    clients = [client_of(factories.member(project, f"annotator{n}", Role.ANNOTATOR)) for n in range(20)]
    together = threading.Barrier(20)

    def ask(client):
        together.wait()
        try:
            return client.get("/p/lab/annotate/").url
        finally:
            connection.close()

    with ThreadPoolExecutor(20) as pool:
        addresses = set(pool.map(ask, clients))

    assert len(addresses) == 20
    assert [sheet.figure for sheet in Sheet.objects.order_by("figure")] == figures


def test_a_figure_goes_to_someone_else_only_when_its_lease_has_ended(annotator, reviewer):
    figure = factories.figure(annotator.project)
    first = queue.next_sheet(annotator)
    assert queue.next_sheet(reviewer) is None

    Sheet.objects.update(lease_ends_at=timezone.now() - timedelta(seconds=1))

    assert queue.next_sheet(reviewer).figure == figure
    assert queue.next_sheet(annotator) == first


def test_a_skipped_figure_goes_to_others_but_one_that_is_no_comparison_does_not(annotator, reviewer):
    skipped, dismissed = (factories.figure(annotator.project) for _ in range(2))

    queue.skip_sheet(annotator, queue.next_sheet(annotator), "Not my field")
    queue.dismiss_figure(annotator, queue.next_sheet(annotator), "A chart")

    dismissed.refresh_from_db()
    assert queue.next_sheet(annotator) is None
    assert (queue.progress_of(reviewer).left, queue.next_sheet(reviewer).figure) == (1, skipped)
    assert (dismissed.triage, dismissed.triaged_by) == ("other", annotator.user)


def test_skipping_takes_a_reason(annotator):
    factories.figure(annotator.project)

    with pytest.raises(RefusedError, match="Say why"):
        queue.dismiss_figure(annotator, queue.next_sheet(annotator), "  ")


def test_submitted_work_can_be_skipped_only_once_its_data_points_are_deleted(annotator):
    sheet = factories.submitted_sheet(annotator)
    with pytest.raises(RefusedError):
        queue.skip_sheet(annotator, sheet, "No claim after all")

    factories.save(annotator, sheet, Content())
    queue.skip_sheet(annotator, sheet, "No claim after all")

    assert queue.next_sheet(annotator) is None


@pytest.mark.browser
def test_the_next_figure_is_fetched_ahead_and_opens_without_loading_the_page(page_of, annotator, figure):
    upcoming = factories.figure(annotator.project, score=0.1)
    page = page_of(annotator)
    with page.expect_response(f"**{upcoming.file_url('lab', upcoming.image)}"):
        page.goto("/p/lab/annotate/")
    page.evaluate("window.samePage = true")
    expect(page.locator("#header")).to_contain_text("0 done, 2 to go")

    page.get_by_role("button", name="Not a comparison").click()
    page.get_by_label("Or another reason").fill("A map")
    page.keyboard.press("Enter")
    expect(page.locator("#header")).to_contain_text(upcoming.paper.title)
    page.keyboard.press("Enter")

    expect(page.locator('.ed-panel[data-origin="confirmed"]')).to_have_count(8)
    assert page.evaluate("window.samePage")
    assert Sheet.objects.get(figure=figure, figure__triage="other").skip_reason == "A map"

    expect(page.locator("#save-state")).to_have_text("Saved")
    page.go_back()
    expect(page.locator("#notices")).to_contain_text("You skipped this figure: “A map”")


def test_an_empty_queue_says_what_to_do_next(annotator, client_of):
    client = client_of(annotator)
    assert "No figures yet" in client.get("/p/lab/annotate/").text

    sheet = factories.submitted_sheet(annotator)
    page = client.get("/p/lab/annotate/").text

    assert "Nothing is left to annotate" in page
    assert f'href="/p/lab/annotate/{sheet.pk}/"' in page


@pytest.mark.browser
def test_twenty_browsers_asking_at_once_get_twenty_figures(project, page_of):
    pages = []
    for number in range(20):
        factories.figure(project, rows=1)
        pages.append(page_of(factories.member(project, f"annotator{number}", Role.ANNOTATOR)))
        pages[-1].goto("/healthz")
        pages[-1].evaluate("() => { window.ask = async () => (await fetch('/p/lab/annotate/')).url }")
    moment = pages[0].evaluate("Date.now() + 2000")
    for page in pages:
        page.evaluate("at => { window.given = new Promise((go) => setTimeout(go, at - Date.now())).then(ask) }", moment)

    assert len({page.evaluate("given") for page in pages}) == 20
    assert Sheet.objects.values("figure").distinct().count() == 20


@pytest.mark.browser
def test_a_figure_can_be_taken_from_its_paper_unless_someone_has_it(annotator, reviewer, page_of):
    factories.figure(annotator.project, score=0.9)
    chosen = factories.figure(annotator.project, score=0.6)
    first, second = page_of(annotator), page_of(reviewer)
    for page in (first, second):
        page.goto(f"/p/lab/papers/{chosen.paper_id}/")

    first.locator(".contact-sheet li").press("a")
    expect(first.get_by_role("heading", level=1)).to_contain_text(chosen.paper.title)
    first.wait_for_url("**/annotate/*/")
    second.get_by_role("button", name="Annotate").click()

    expect(second.get_by_text("This figure is not in the queue")).to_be_visible()
    assert list(annotator.project.sheets.values_list("figure", "author")) == [(chosen.pk, annotator.user.pk)]
