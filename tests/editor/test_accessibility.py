import pytest
from playwright.sync_api import expect

from tests import factories
from tests.accessibility import serious_violations
from tests.editor import figures
from tests.editor.figures import tile

pytestmark = pytest.mark.browser

OVERFLOWS = "document.documentElement.scrollWidth > innerWidth || document.documentElement.scrollHeight > innerHeight"


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_no_state_has_a_serious_violation_or_overflows_a_small_laptop(editor_of, annotator, figure, theme):
    figures.print_marks_over(figure)
    editor = editor_of(annotator, color_scheme=theme)
    page = editor.page
    expect(page.locator("html")).to_have_attribute("data-bs-theme", theme)
    found = []

    def check(state):
        found.extend(f"{state}: {problem}" for problem in serious_violations(page))
        assert not page.evaluate(OVERFLOWS), state

    check("proposals")
    editor.press("Enter", "1", "q", "Enter", "2", "q", "u")
    page.get_by_role("textbox", name="Criterion").fill("FineNet")
    editor.click(tile(1, 1))
    expect(page.locator(".ed-finding")).to_be_visible()
    expect(page.locator("#question img")).to_be_visible()
    check("a blocked data point and a selected panel")
    for key in ["n", "c", "l", "p", "t", "?", "Shift+S", "h"]:
        editor.press("Escape", key)
        if key not in "nc":
            expect(editor.dialog).to_be_visible()
        check(key)
    editor.press("Escape")
    factories.save(annotator, figure.sheets.get(), factories.content(figure))
    editor.press("k")
    expect(editor.dialog).to_contain_text("two versions")
    check("conflict")
    editor.press("Escape")
    check("unsaved")

    assert not found, "\n".join(found)
