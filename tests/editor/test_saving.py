"""No work is lost."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotation.models import Sheet
from tests import factories
from tests.editor import figures
from tests.editor.driver import Editor
from tests.editor.figures import tile

pytestmark = pytest.mark.browser

SAVES = "**/content/"


def log_in(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(factories.PASSWORD)
    page.get_by_role("button", name="Log in").click()


def reloaded(editor):
    editor.page.on("dialog", lambda warning: warning.accept())
    editor.page.reload()
    return Editor(editor.page)


def panel_counts():
    return [len(revision.content["panels"]) for revision in Sheet.objects.get().revisions.order_by("number")]


def delete_panel(editor, row, column):
    editor.click(tile(row, column))
    editor.press("Delete")


def test_boxes_drawn_while_the_server_is_down_return_after_a_restart(site, new_page, pytestconfig):
    site.env["PYTHONPATH"] = str(pytestconfig.rootpath)
    site.start().shell(
        "from accounts.models import Role; from tests import factories; from tests.editor import figures\n"
        "lab = Project.objects.create(name='Lab', slug='lab')\n"
        "factories.member(lab, 'annotator', Role.ANNOTATOR); figures.comparison(lab, proposals=False)"
    )
    page = new_page()
    page.goto(f"{site.url}/p/lab/annotate/")
    log_in(page, "annotator")
    editor = Editor(page)
    editor.draw_panel((0.1, 0.1), (0.2, 0.2))
    editor.wait_until_saved()
    address = page.url

    site.stop()
    editor.draw_panel((0.3, 0.1), (0.4, 0.2))
    editor.draw_panel((0.5, 0.1), (0.6, 0.2))
    expect(editor.save_state).to_have_text("Unsaved")
    expect(editor.notices).to_contain_text("Your edits are kept in this browser")
    tab = page.context.new_page()
    page.close()
    site.start()
    tab.goto(address)

    assert len(Editor(tab).saved_content()["panels"]) == 3


def test_an_edit_made_while_logged_out_is_saved_once_after_logging_in(editor):
    Session.objects.all().delete()
    delete_panel(editor, 0, 0)
    expect(editor.notices).to_contain_text("You are logged out")

    with editor.page.context.expect_page() as opened:
        editor.notices.get_by_role("link").click()
    log_in(opened.value, "annotator")
    editor.wait_until_saved()

    assert panel_counts() == [24, 23]
    expect(editor.notices).to_be_empty()


def test_a_save_whose_answer_was_lost_is_not_repeated_or_mistaken_for_a_conflict(editor):
    editor.page.route(SAVES, lambda route: (route.fetch(), route.abort()))
    delete_panel(editor, 0, 0)
    expect(editor.save_state).to_have_text("Unsaved")
    delete_panel(editor, 0, 1)
    tab, address = editor.page.context.new_page(), editor.page.url
    editor.page.close()

    tab.goto(address)
    Editor(tab).wait_until_saved()

    assert panel_counts() == [24, 23, 22]
    assert tab.evaluate("Object.keys(localStorage).filter((key) => key.includes('draft'))") == []


def test_submitting_during_an_outage_keeps_the_work_and_says_so(editor):
    editor.page.context.set_offline(True)
    editor.press("Enter", "1", "q", "Enter", "Control+Enter")
    expect(editor.toast).to_contain_text("have not reached the server")

    editor.page.context.set_offline(False)
    editor.submit()

    assert Sheet.objects.get().data_points.get().state == "submitted"


def test_a_slow_save_lands_only_on_the_figure_that_it_was_made_on(editor, figure, project):
    second = figures.comparison(project)
    held = []
    editor.page.route(SAVES, lambda route: held.append(route))
    with editor.page.expect_request(SAVES):
        delete_panel(editor, 0, 0)

    editor.button("Skip").click()
    editor.button("It is outside my field").click()
    editor.press("Control+a", "Delete")
    held[0].continue_()
    expect(editor.toast).to_contain_text("next figure")

    expect(editor.panels).to_have_count(24)
    expect(editor.button("Undo")).to_be_disabled()
    assert [(sheet.figure, sheet.revision, len(sheet.content["panels"])) for sheet in Sheet.objects.order_by("pk")] == [
        (figure, 1, 23),
        (second, 0, 24),
    ]


@pytest.mark.parametrize(("kept", "history"), [("This tab", [24, 23, 22]), ("Saved elsewhere", [24, 23, 22, 23])])
def test_a_conflict_shows_both_versions_and_loses_neither(editor, editor_of, annotator, kept, history):
    elsewhere = editor_of(annotator)
    delete_panel(elsewhere, 3, 3)
    elsewhere.wait_until_saved()

    with editor.page.expect_response(SAVES) as answer:
        editor.select_panels(tile(0, 0), tile(0, 1))
        editor.press("Delete")
    assert answer.value.status == 409
    editor = reloaded(editor)
    expect(editor.dialog.get_by_role("region", name="This tab")).to_contain_text("22 panels")
    expect(editor.dialog.get_by_role("region", name="Saved elsewhere")).to_contain_text("23 panels")
    editor.dialog.get_by_role("region", name=kept).get_by_role("button").click()
    expect(editor.toast).to_contain_text("Settled")
    editor.wait_until_saved()

    assert panel_counts() == history
    expect(editor.panels).to_have_count(history[-1])


def test_submitting_a_sheet_that_changed_elsewhere_shows_the_conflict(editor, annotator, figure):
    editor.press("Enter", "1", "q", "Enter")
    editor.wait_until_saved()
    factories.save(annotator, Sheet.objects.get(), factories.content(figure))

    editor.button("Submit").click()

    expect(editor.dialog.get_by_role("region", name="Saved elsewhere")).to_contain_text("4 data points")
    assert Sheet.objects.get().state == "draft"


def test_any_revision_can_be_restored(editor):
    for column in (0, 1):
        delete_panel(editor, 0, column)
        editor.wait_until_saved()

    editor.button("History").click()
    editor.dialog.get_by_role("button", name="Revision 1").click()
    expect(editor.dialog).to_contain_text("23 panels")
    editor.button("Restore").click()
    editor.wait_until_saved()

    assert panel_counts() == [24, 23, 22, 23]


def test_unsent_edits_of_another_sheet_are_pointed_out(editor, annotator):
    other = factories.submitted_sheet(annotator)
    editor.page.route(SAVES, lambda route: route.abort())
    delete_panel(editor, 0, 0)
    expect(editor.save_state).to_have_text("Unsaved")
    tab = editor.page.context.new_page()
    editor.page.close()

    tab.goto(f"/p/lab/annotate/{other.pk}/")
    tab.get_by_role("link", name="Open it to save them").click()

    expect(tab.locator(".ed-panel")).to_have_count(23)
    assert len(Editor(tab).saved_content()["panels"]) == 23
