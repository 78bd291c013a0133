"""The editor as a person uses it. Places on the figure are fractions of its width and height."""

import re
from typing import Any

from playwright.sync_api import Locator, Page, expect

Place = tuple[float, float]


COUNTER = """() => {
  let actions = 0;
  const count = () => sessionStorage.setItem("actions", ++actions);
  const isTyping = (event) => event.key.length === 1 && event.target.id === "method-name";
  const isHeld = (event) => ["Shift", "Control", "Alt", "Meta"].includes(event.key);
  addEventListener("keydown", (event) => isTyping(event) || isHeld(event) || count(), true);
  addEventListener("pointerdown", count, true);
  addEventListener("wheel", count, true);
}"""


class Editor:
    """Make one once the page is at a sheet. It closes the first-time guide."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.panels = page.locator(".ed-panel")
        self.proposed_panels = page.locator('.ed-panel[data-origin="proposed"]')
        self.method_heads = page.locator(".ed-head.is-method")
        self.example_heads = page.locator(".ed-head.is-example")
        self.claims = page.locator(".ed-claim")
        self.rows = page.locator("#point-table tbody tr")
        self.point = page.locator("#point-form")
        self.dialog = page.get_by_role("dialog")
        self.notices = page.locator("#notices")
        self.save_state = page.locator("#save-state")
        self.toast = page.locator("#toast")
        expect(page.locator("#header h1")).to_be_visible()
        if self.dialog.get_by_role("button", name="Start").is_visible():
            self.dialog.get_by_role("button", name="Start").click()

    def count_actions(self):
        self.page.evaluate(COUNTER)

    @property
    def actions(self):
        return int(self.page.evaluate("sessionStorage.getItem('actions')"))

    def decide_four_claims(self):
        for claim in "1234":
            self.press(claim, "q", "Enter")

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    # Panels

    def on_screen(self, place: Place) -> Place:
        frame = self.page.locator("#picture img").first.evaluate("image => image.getBoundingClientRect().toJSON()")
        return frame["x"] + place[0] * frame["width"], frame["y"] + place[1] * frame["height"]

    def wait_for_tiles(self) -> None:
        """The drawing tools fit boxes to tiles once the image has been read."""
        expect(self.page.locator("#stage")).to_have_attribute("aria-busy", "false", timeout=15_000)

    def click(self, place: Place) -> None:
        self.page.mouse.click(*self.on_screen(place))

    def drag(self, start: Place, end: Place) -> None:
        self.drag_on_screen(self.on_screen(start), self.on_screen(end))

    def drag_on_screen(self, start: Place, end: Place) -> None:
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    def select_panels(self, start: Place, end: Place) -> None:
        """Adds the panels between two places to the selection."""
        self.page.keyboard.down("Shift")
        self.drag(start, end)
        self.page.keyboard.up("Shift")

    def draw_panel(self, start: Place, end: Place) -> None:
        """The new panel stays selected."""
        self.button("Box").click()
        self.drag(start, end)
        self.button("Select").click()

    def handle(self, edges: str) -> Place:
        """The screen place of the selected panel's handle. Edges count from 0: left, top, right, bottom."""
        frame = self.page.locator(f'[data-edges="{edges}"]').evaluate("at => at.getBoundingClientRect().toJSON()")
        return frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] / 2

    def resize(self, edges: str, to: Place) -> None:
        self.drag_on_screen(self.handle(edges), self.on_screen(to))

    def accept_panels(self) -> None:
        self.page.get_by_role("button", name=re.compile(r"^Accept \d+ panel")).click()

    def name_method(self, index: int, name: str, role: str) -> None:
        """`index` counts the heads from 0; `role` is as shown, such as "Baseline"."""
        self.method_heads.nth(index).click()
        self.page.get_by_label("Method name").fill(name)
        self.page.get_by_role("group", name="Role").get_by_role("button", name=role).click()
        self.press("Escape")

    # Claims and data points

    def choose_example(self, number: int) -> None:
        self.button(f"Example {number}").click()

    def choose_claim(self, number: int = 1, *, for_all_examples: bool = False) -> None:
        if for_all_examples:
            self.claims.nth(number - 1).get_by_role("button", name="Use for all examples").click()
        else:
            self.button(f"Use claim {number}").click()

    def select_words(self, words: str) -> None:
        """Drag over words that are on show among the claims."""
        start, end = self.page.evaluate(_ENDS_OF_WORDS, words)
        self.drag_on_screen(start, end)

    def choose_winner(self, name: str) -> None:
        self.point.get_by_role("combobox", name="Winner").select_option(label=name)

    def rivals(self) -> Locator:
        return self.point.get_by_role("group", name="Rivals").get_by_role("button", pressed=True)

    def choose_leaf(self, name: str) -> None:
        self.button("All leaves").click()
        self._pick(name)

    def choose_reason(self, name: str) -> None:
        self.button("Out of scope").click()
        self._pick(name)

    def _pick(self, name: str) -> None:
        self.dialog.get_by_role("combobox").fill(name)
        self.dialog.get_by_role("option").first.click()

    def confirm(self) -> None:
        self.button("Confirm").click()

    # The sheet

    def wait_until_saved(self) -> None:
        expect(self.save_state).to_have_text("Saved", timeout=15_000)

    def saved_content(self) -> dict[str, Any]:
        """What the server holds, once everything is saved."""
        self.wait_until_saved()
        site, sheet_id = re.fullmatch(r"(.*)/p/.*/(\d+)/", self.page.url).groups()
        return self.page.request.get(f"{site}/api/v1/sheets/{sheet_id}/").json()["content"]

    def submit(self) -> None:
        """Returns at the next figure, or at the page that says that none is left."""
        before = self.page.url
        self.button("Submit").click()
        expect(self.page).not_to_have_url(before, timeout=15_000)


_ENDS_OF_WORDS = """words => {
  const paragraph = [...document.querySelectorAll(".ed-claim p")].find((p) => p.textContent.includes(words));
  paragraph.scrollIntoView({ block: "nearest" });
  const place = (offset) => {
    const walker = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
    while (offset >= walker.nextNode().length) offset -= walker.currentNode.length;
    const range = new Range();
    range.setStart(walker.currentNode, offset);
    range.setEnd(walker.currentNode, offset + 1);
    const { x, y, height } = range.getBoundingClientRect();
    return [x + 1, y + height / 2];
  };
  const start = paragraph.textContent.indexOf(words);
  return [place(start), place(start + words.length - 1)];
}"""
