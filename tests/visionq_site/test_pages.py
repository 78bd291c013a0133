"""The pages outside the editor, in the browser."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from papers.models import Figure
from tests import factories, pdfs
from tests.accessibility import serious_violations
from tests.visionq_site.routes import grow, urls

pytestmark = pytest.mark.browser


def test_triage_works_from_the_keyboard(page_of, annotator):
    first, second = (factories.figure(annotator.project, score=score) for score in (0.9, 0.8))
    page = page_of(annotator)
    page.goto("/p/lab/triage/")
    for key in ("ArrowRight", "ArrowRight", "Space"):
        page.keyboard.press(key)
    expect(page.get_by_role("link", name="Other figures")).to_have_text("Other figures 1")
    assert dict(Figure.objects.values_list("pk", "triage")) == {first.pk: "comparison", second.pk: "other"}
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Correct figure 1")).to_be_visible()


def test_a_missed_figure_is_marked_on_the_page(page_of, annotator):
    factories.upload(annotator, "paper.pdf", pdfs.paper())
    Figure.objects.all().delete()
    page = page_of(annotator)
    page.goto(f"/p/lab/papers/{annotator.project.papers.get().pk}/")
    page.get_by_role("link", name="Add a missed figure").click()
    page.wait_for_load_state()
    canvas = page.locator(".page-canvas").bounding_box()

    def drag(*places):
        for (x, y), press in zip(places, (page.mouse.down, page.mouse.up), strict=True):
            page.mouse.move(canvas["x"] + x * canvas["width"] / 612, canvas["y"] + y * canvas["width"] / 612)
            press()

    drag((400, 362), (85, 130))
    drag((400, 250), (520, 250))
    drag((150, 378), (150, 378))
    page.get_by_role("button", name="Add figure").click()
    expect(page.get_by_text("Add figure 1 of paper.pdf")).to_be_visible()
    factories.work()
    figure = Figure.objects.get()
    assert (figure.box, figure.caption) == (pytest.approx([85, 130, 520, 362], abs=2), pdfs.CAPTION)
    expect(page.get_by_alt_text("Figure 1")).to_be_visible()


def test_a_folder_of_outputs_is_uploaded_whole_and_ends_in_triage(page_of, annotator, tmp_path):
    for shade, method in enumerate(("ours", "rival")):
        (tmp_path / "run" / method).mkdir(parents=True)
        Image.new("L", (64, 64), 100 * shade).save(tmp_path / "run" / method / "cat.png")
    page = page_of(annotator)
    page.goto("/p/lab/papers/")
    page.get_by_label("Choose a folder").set_input_files(tmp_path / "run")
    expect(page.get_by_text("Reading: 0 of 1 done")).to_be_visible()
    factories.work()
    expect(page.get_by_role("heading", name="Triage")).to_be_visible()
    assert [panel.label for panel in Figure.objects.get(number="cat").proposed.panels] == ["rival", "ours"]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_no_page_has_a_serious_violation_or_is_too_wide(page_of, client_of, admin, annotator, site_admin, theme):
    client, page = client_of(site_admin), page_of(site_admin, color_scheme=theme)
    ours = [url for url in urls(grow(admin, annotator)) if "annotate/" not in url and url != "api/docs/"]
    responses = {url: client.get(f"/{url}") for url in ours}
    pages = [
        url for url, response in responses.items() if response.status_code == 200 and "html" in response["Content-Type"]
    ]
    found = []
    for url in pages:
        page.goto(f"/{url}")
        found += [f"{url}: {problem}" for problem in serious_violations(page)]
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), url
    assert len(pages) > 20
    assert found == []
