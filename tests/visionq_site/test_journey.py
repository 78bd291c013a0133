"""From first start to results, in the browser, with real workers."""

import json
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

from tests import pdfs
from tests.editor.driver import Editor
from tests.factories import PASSWORD
from tests.model_server import completion, image_in

pytestmark = pytest.mark.browser
JOB = 90_000


def create_account(page, link, name):
    page.goto(link)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()


def go_to(page, name):
    page.get_by_role("navigation", name="Main").get_by_role("link", name=name, exact=True).click()


def annotate_both_examples(page):
    editor = Editor(page)
    editor.accept_panels()
    editor.choose_claim(1, for_all_examples=True)
    editor.choose_leaf("Detail")
    editor.confirm()
    editor.submit()


def sharpest_of_three(request):
    """A judge that really looks: the candidates are the bottom row of the composite."""
    grey = np.asarray(image_in(request).convert("L"), dtype=float)
    row = grey[-len(grey) // 4 : -len(grey) // 8]
    grain = [np.median(np.abs(np.diff(third, axis=0))) for third in np.array_split(row, 3, axis=1)]
    return "ABC"[np.argmax(grain)]


def test_from_first_start_to_a_judged_release(site, new_page, model_server):
    owner = new_page()
    create_account(owner, site.start().setup_link, "owner")
    owner.get_by_role("link", name="Add papers").click()
    owner.get_by_label("Project name").fill("Restoration")
    owner.get_by_role("button", name="Create project").click()

    files = {
        "one.pdf": pdfs.paper(),
        "two.pdf": pdfs.paper("A Second Look at Pictures", seed=1),
        "scan.pdf": pdfs.scanned(),
    }
    owner.get_by_label("Choose files").set_input_files(
        [{"name": name, "mimeType": "application/pdf", "buffer": content} for name, content in files.items()]
    )
    expect(owner.get_by_text("1 of 3 files needs a look")).to_be_visible(timeout=JOB)
    expect(owner.get_by_role("row", name="scan.pdf")).to_contain_text("no text layer")
    owner.get_by_role("link", name="See the comparison figures").click()
    owner.get_by_role("link", name="Start annotating").click()
    annotate_both_examples(owner)
    annotate_both_examples(owner)

    owner.goto(f"{site.url}/p/restoration/review/")
    expect(owner.get_by_text("someone else must review it")).to_be_visible()
    go_to(owner, "Members and settings")
    owner.get_by_label("Invite someone as").select_option("Reviewer")
    owner.get_by_role("button", name="Create invitation link").click()
    reviewer = new_page()
    create_account(reviewer, owner.get_by_label("Invitation link").input_value(), "colleague")
    go_to(reviewer, "Review")
    reviewer.get_by_role("link", name="Start reviewing").click()
    for waiting in (3, 2, 1, 0):
        expect(reviewer.get_by_text(f"{waiting} more waiting")).to_be_visible()
        expect(reviewer.get_by_alt_text("The lettered candidates")).not_to_have_js_property("naturalWidth", 0)
        expect(reviewer.get_by_text("All gates pass")).to_be_attached(timeout=JOB)
        reviewer.wait_for_load_state()
        reviewer.keyboard.press("a")
        expect(reviewer.get_by_text("You chose A")).to_be_visible()
        reviewer.keyboard.press("Enter")
    expect(reviewer.get_by_text("Nothing is waiting for you to review")).to_be_visible()

    go_to(owner, "Releases")
    owner.get_by_role("button", name="Build release").click()
    expect(owner.get_by_text("4 questions from 2 papers")).to_be_visible(timeout=JOB)
    owner.get_by_role("link", name="Details and downloads").click()
    with owner.expect_download(timeout=JOB) as download:
        owner.get_by_role("link", name="Download (").click(timeout=JOB)
    with zipfile.ZipFile(download.value.path()) as archive:
        questions = [json.loads(line) for line in archive.read("questions.jsonl").splitlines()]
    assert [question["methods"]["ABC".index(question["answer"])] for question in questions] == ["Ours"] * 4
    assert len({(question["paper_id"], question["split"]) for question in questions}) == 2

    # It dithers over its first question, and gets the other three right.
    model_server.answer = lambda request: completion(
        "A or B" if request is model_server.requests[0] else f"Answer: {sharpest_of_three(request)}"
    )
    owner.get_by_role("link", name="Judge it").click()
    for link in ("Run judges", "Add a judge", "Add a connection"):
        owner.get_by_role("link", name=link).click()
    owner.get_by_label("Name").fill("Loopback")
    owner.get_by_label("Address").fill(model_server.url)
    owner.get_by_role("button", name="Save connection").click()
    owner.get_by_label("Model").fill("tiny-vlm")
    owner.get_by_role("button", name="Save judge").click()
    for baseline in ("Random baseline", "Sharpness baseline"):
        owner.get_by_label(baseline).uncheck()
    expect(owner.locator("#estimate tbody tr")).to_have_text(["tiny-vlm4 questions4no prices"])
    owner.get_by_role("button", name="Start").click()

    row = owner.locator("#overall").get_by_role("row", name="tiny-vlm").get_by_role("cell")
    figures = ["75.0%", "3 of 4", "33.3%", "0.625", "30.1% to 95.4%", "50.0% to 100.0%", "1"]
    expect(row).to_have_text(figures, timeout=JOB)
    expect(owner.locator("#overall-chart circle")).to_have_count(1)
    owner.get_by_role("link", name="Axes").click()
    expect(owner.locator("#by-axis")).to_contain_text("Object Formn = 4, chance 33.3%")
    expect(owner.locator("#by-axis tbody td")).to_have_text(["75.0%30–95"])
    assert "Traceback" not in site.output
