import pytest
from playwright.sync_api import expect

from annotation import review
from annotation.agreement.cases import set_share
from annotation.models import DataPoint
from annotation.queue import next_sheet
from annotation.sheets import submit_sheet
from tests import factories
from tests.annotation.drafts import WINNER, Draft
from tests.editor.driver import Editor

pytestmark = pytest.mark.browser


@pytest.fixture
def sheet(annotator):
    return factories.submitted_sheet(annotator)


@pytest.fixture
def page(page_of, reviewer):
    return page_of(reviewer)


def start(page):
    page.goto("/p/lab/review/")
    page.get_by_role("link", name="Start reviewing").click()
    page.wait_for_load_state()


def finish_with(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)
    return DataPoint.objects.order_by("pk").first()


def test_the_blind_question_comes_first_and_the_answer_is_recorded(sheet, page):
    start(page)
    shown = page.locator("main").inner_text()
    assert "fine details" in shown
    assert not [telling for telling in ("Net", "spokes", "Wheels") if telling in shown]
    answer = page.locator(".letters").get_attribute("data-answer")
    page.keyboard.press(answer.lower())
    expect(page.get_by_text("as the authors did")).to_be_visible()
    expect(page.locator(".options .answer")).to_contain_text(f"{answer} FineNet")
    assert set(DataPoint.objects.values_list("state", flat=True)) == {"submitted"}
    point = finish_with(page, "Enter")
    assert (point.state, point.blind_answer_right) == ("validated", True)


def test_one_key_enlarges_the_picture_and_the_others_still_work(sheet, page):
    page.set_viewport_size({"width": 1366, "height": 400})
    start(page)
    picture = page.locator(".question img").first
    fitted = picture.bounding_box()["height"]
    page.keyboard.press("z")
    assert picture.bounding_box()["height"] > fitted
    page.get_by_label("Enlarge").click()
    assert picture.bounding_box()["height"] == fitted
    page.keyboard.press("Enter")
    assert finish_with(page, "Enter").state == "validated"


def test_a_clean_record_is_approved_with_one_key(sheet, page):
    start(page)
    page.get_by_label("Blind first").uncheck()
    finish_with(page, "Enter")
    finish_with(page, "Enter")
    assert list(DataPoint.objects.values_list("state", "blind_answer_right")) == [("validated", None)] * 2


def test_a_note_pinned_to_a_panel_reaches_the_annotator_there(sheet, page, page_of, annotator):
    start(page)
    page.keyboard.press("Enter")
    page.keyboard.press("s")
    page.keyboard.type("Rather loose, as drawn")
    page.keyboard.press("Tab")
    page.get_by_label("What it is about").select_option(label="About the panel of OldNet")
    assert finish_with(page, "Enter").state == "returned"
    theirs = page_of(annotator)
    theirs.goto("/p/lab/annotate/")
    expect(Editor(theirs).point).to_contain_text("On the panel of OldNet: Rather loose, as drawn")
    expect(theirs.locator('[data-edges="2"]')).to_be_attached()


def test_rejecting_and_mending_from_the_keyboard(sheet, page):
    start(page)
    for key in ("Enter", "r", *"Wrong"):
        page.keyboard.press(key)
    assert finish_with(page, "Enter").review_note == "Wrong"
    page.keyboard.press("Enter")
    page.keyboard.press("m")
    page.get_by_label("Leaf").select_option("blur")
    finish_with(page, "Enter")
    assert list(DataPoint.objects.order_by("pk").values_list("state", "leaf")) == [
        ("rejected", "detail"),
        ("validated", "blur"),
    ]


def test_a_warning_asks_for_its_waiver(annotator, page):
    draft = Draft(annotator)
    draft.paint(WINNER, frame="red")
    submit_sheet(annotator, draft.save(), 1)
    start(page)
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Reason for waiving")).to_be_focused()
    page.keyboard.type("It is a red door")
    assert finish_with(page, "Enter").waivers == {"winner_frame_is_ordinary": "It is a red door"}


def test_a_link_to_a_data_point_opens_it_in_the_editor(sheet, page):
    page.goto(f"/p/lab/annotate/{sheet.pk}/#d2")
    expect(Editor(page).point).to_contain_text("Example 2")


def test_adjudicating_side_by_side(admin, annotator, reviewer, page_of):
    set_share(admin, 100)
    factories.submitted_sheet(annotator)
    second = next_sheet(reviewer)
    content = factories.content(second.figure)
    content.points[1].leaf = "blur"
    submit_sheet(reviewer, second, factories.save(reviewer, second, content))
    page = page_of(admin)
    page.goto("/p/lab/review/agreement/")
    page.get_by_role("link", name="Adjudicate").click()
    expect(page.get_by_text("Different leaf")).to_be_visible()
    page.get_by_role("radiogroup", name="Claim 2").get_by_label("Keep the record of reviewer").check()
    page.get_by_role("button", name="Save the decision").click()
    expect(page.get_by_text("No figure is in dispute")).to_be_visible()
    assert sorted(review.waiting_for(admin).values_list("leaf", flat=True)) == ["blur", "detail"]
