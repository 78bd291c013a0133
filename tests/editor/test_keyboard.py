import string

import pytest
from playwright.sync_api import expect

from tests.editor.driver import Editor
from tests.editor.figures import tile, tile_box

pytestmark = pytest.mark.browser

TYPED = f"{string.ascii_lowercase}{string.digits}SN!?/[]{{}},.<>+=- "


def test_hotkeys_in_a_text_field_change_only_its_text(editor):
    page = editor.page
    editor.press("Enter", "1")
    editor.choose_leaf("Count Match")
    editor.click(tile(0, 1))
    expected, view = editor.saved_content(), editor.on_screen((1, 1))

    def press_every_hotkey(field):
        field.fill("")
        editor.press("ArrowLeft", "ArrowRight", "ArrowUp", "Shift+ArrowLeft", "Control+ArrowRight", "Control+a")
        editor.press("Delete", "Backspace", "Control+y")
        page.keyboard.type(TYPED)
        expect(field).to_have_value(TYPED)

    press_every_hotkey(page.get_by_role("textbox", name="Criterion"))
    press_every_hotkey(page.get_by_role("textbox", name="Prompt"))
    press_every_hotkey(page.get_by_label("Search the paper"))
    editor.button("All leaves").click()
    press_every_hotkey(editor.dialog.get_by_role("combobox"))
    editor.press("Escape")
    editor.button("Skip").click()
    press_every_hotkey(editor.dialog.get_by_role("textbox"))
    editor.press("Escape")
    editor.method_heads.first.click()
    press_every_hotkey(page.get_by_label("Method name"))

    expected["points"][0]["criterion"] = expected["examples"][0]["prompt"] = expected["methods"][0]["name"] = TYPED
    for panel in expected["panels"][::6]:
        panel["origin"] = "changed"
    assert editor.saved_content() == expected
    assert editor.on_screen((1, 1)) == view


def test_hotkeys_work_straight_after_using_the_mouse(editor):
    editor.accept_panels()
    editor.press("1")
    editor.point.get_by_role("group", name="Leaf").get_by_role("button").first.click()
    editor.press("Enter", "2")
    editor.choose_leaf("Realism")
    editor.press("Enter", "3", "q")
    editor.point.get_by_role("textbox", name="Criterion").click()
    editor.point.get_by_role("button", name="GrainNet").click()
    editor.press("Enter", "4", "q")
    winner = editor.point.get_by_role("combobox", name="Winner")
    winner.click()
    winner.select_option(label="OldNet")
    editor.press("Enter")

    assert [point["confirmed"] for point in editor.saved_content()["points"]] == [True] * 4


def test_panels_can_be_drawn_chosen_moved_and_resized_without_a_mouse(blank_editor):
    editor = blank_editor

    editor.press("b", "Enter", "Escape", "b", "Enter", "Escape")
    editor.press("]", "]", "Shift+ArrowDown", "Alt+ArrowRight")

    left, top, right, bottom = tile_box(0, 1)
    expected = [tile_box(0, 0), [left, top + 2.5, right + 0.25, bottom + 2.5]]
    assert [panel["box"] for panel in editor.saved_content()["panels"]] == [pytest.approx(box) for box in expected]


def test_typing_a_name_is_one_undo_step(editor):
    editor.press("n")
    editor.page.keyboard.type("Rainy picture")
    editor.press("Escape", "Control+z")

    assert editor.saved_content()["methods"][0] == {"key": "m1", "name": "Input", "role": "input"}


def test_the_guide_shows_once_and_the_question_mark_lists_the_keys(page_of, annotator, figure):
    page = page_of(annotator, first_time=True)
    page.goto("/p/lab/annotate/")
    expect(page.get_by_role("dialog", name="Annotating a figure")).to_be_visible()

    page.reload()
    expect(page.locator("#header h1")).to_be_visible()
    expect(page.get_by_role("dialog")).to_be_hidden()
    Editor(page).press("?")

    expect(page.get_by_role("dialog", name="Keys")).to_contain_text("Swap rows and columns")
