"""The codebook's and coverage's pages, as people use them."""

import io
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image
from playwright.sync_api import expect

from benchmark.curation.codebook.drafts import draft_of
from benchmark.curation.opt_out import set_opt_out
from taxonomy.changes import Configure, Merge, Part, Split
from tests import factories
from tests.curation.test_versions import labels, publish
from tests.editor import figures
from tests.editor.driver import Editor


def test_search_finds_a_leaf_by_a_cue_in_any_version(admin, annotator, client_of):
    publish(admin, Merge(key="noise", into="blur"))

    def found(query):
        return re.findall(r'<tr id="leaf-(\w+)"', client_of(annotator).get(f"/p/lab/codebook/?{query}").text)

    assert (found("q=Salt+PEPPER"), found("q=Salt+PEPPER&version=1")) == (["blur"], ["noise"])
    assert client_of(annotator).get("/p/lab/codebook/?version=3").status_code == 404


def test_examples_are_crops_of_validated_work_that_has_not_opted_out(admin, annotator, client_of):
    sheet = factories.approve(admin, factories.submitted_sheet(annotator))
    unreviewed, client = factories.submitted_sheet(annotator).data_points.first(), client_of(annotator)
    [url] = re.findall(r'class="example" src="([^"]+)', client.get("/p/lab/codebook/leaves/detail/").text)
    picture = Image.open(io.BytesIO(client.get(url).content)).convert("RGB")
    for x, column in ((150, 3), (340, 1)):
        assert picture.getpixel((x, 160)) == pytest.approx(factories.tile_colour(1, column), abs=6)
    assert client.get(f"/p/lab/codebook/examples/{unreviewed.pk}.webp").status_code == 404
    set_opt_out(admin, sheet.figure.paper, True)
    assert client.get(url).status_code == 404


@pytest.mark.parametrize(
    "form", ["leaf/?key=blur", "axis/?key=relation", "reason/?key=metric_calibration", "settings/"]
)
def test_saving_a_form_untouched_changes_nothing(reviewer, client_of, form):
    url, client = f"/p/lab/codebook/draft/change/{form}", client_of(reviewer)
    assert client.post(url, {field.name: field.value() for field in client.get(url).context["form"]}).status_code == 302
    assert draft_of(reviewer).step == 0


def test_a_faulty_upload_names_its_place_and_leaves_the_draft_alone(reviewer, client_of):
    file = SimpleUploadedFile("mine.json", b'{"name": "X", "axes": [], "leaves": [{"name": "Hair"}]}')
    answer = client_of(reviewer).post("/p/lab/codebook/draft/import/", {"file": file}, follow=True)
    assert "mine.json: Leaf 1 (“Hair”) has no axis" in answer.text
    assert draft_of(reviewer).step == 0


@pytest.mark.browser
def test_merging_and_splitting_leaves_in_use(page_of, admin, annotator):
    merged, split = (
        factories.approve(admin, factories.submitted_sheet(annotator, leaf=key)) for key in ("noise", "detail")
    )
    old = factories.release(admin)
    exported = factories.export(admin, old, "folder")
    page = page_of(admin)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/p/lab/codebook/draft/")
    page.get_by_label("Merge Noise").click()
    page.get_by_label("Into").select_option("blur")
    page.get_by_role("button", name="Save to the draft").click()
    page.get_by_label("Split Detail").click()
    page.get_by_label("Part 1", exact=True).fill("Thin Structure")
    page.get_by_label("Part 2", exact=True).fill("Small Text")
    page.get_by_role("button", name="Save to the draft").click()
    expect(page.get_by_text("2 records will be carried over, and 2 sent to review.")).to_be_visible()
    page.get_by_role("button", name="Publish version 2").click()
    page.get_by_role("link", name="Review them").click()
    assert (labels(merged), labels(split)) == ({("blur", "", "validated")}, {("detail", "", "submitted")})

    page.get_by_role("link", name="Start reviewing").click()
    for part, waiting in (("thin_structure", 1), ("small_text", 0)):
        expect(page.get_by_text(f"{waiting} more waiting")).to_be_visible()
        expect(page.get_by_text("Detail has been split into Thin Structure and Small Text")).to_be_visible()
        page.get_by_label("Leaf or reason code").select_option(part)
        page.get_by_role("button", name="Mend and approve").click()
    expect(page.get_by_text("Nothing is waiting for you to review")).to_be_visible()

    assert factories.release(admin).summary.counts.leaves == {"Blur": 2, "Small Text": 1, "Thin Structure": 1}
    old.exports.all().delete()
    assert factories.export(admin, old, "folder") == exported


@pytest.mark.browser
def test_an_open_editor_follows_a_new_version_and_can_say_that_no_leaf_fits(page_of, admin, annotator):
    figures.comparison(admin.project)
    page = page_of(annotator)
    page.goto("/p/lab/annotate/")
    editor = Editor(page)
    editor.accept_panels()
    for leaf in ("Noise", "Detail"):
        editor.choose_claim()
        editor.choose_leaf(leaf)
        editor.confirm()
    editor.wait_until_saved()
    parts = [Part("Thin Structure"), Part("Small Text")]
    publish(
        admin, Merge(key="noise", into="color"), Split(key="detail", parts=parts), Configure(priority=("relation",))
    )

    editor.choose_claim()
    expect(editor.rows.first).to_contain_text("Color")
    editor.button("All leaves").click()
    expect(editor.dialog.get_by_role("option").first).to_contain_text("Relation")
    editor.dialog.get_by_role("combobox").fill("zzz")
    editor.press("Enter", "ArrowDown", "Enter")
    editor.confirm()
    editor.rows.nth(1).get_by_text("Blocked").click()
    editor.point.get_by_role("button", name="Small Text").first.click()
    verdicts = figures.verdicts(editor.saved_content())
    assert [verdict[-1] for verdict in verdicts] == ["color", "small_text", "no_leaf_fits"]


@pytest.mark.browser
def test_every_chart_downloads_as_svg(page_of, admin, annotator):
    factories.approve(admin, factories.submitted_sheet(annotator))
    admin.project.papers.update(task_type="<b>Slides</b>", venue="MICCAI")
    page, texts = page_of(admin), {}
    for tab in ("", "leaves/", "papers/", "selective/"):
        page.goto(f"/p/lab/coverage/{tab}")
        for link in page.locator("[data-download-chart]").all():
            with page.expect_download() as download:
                link.click()
            drawing = ElementTree.fromstring(Path(download.value.path()).read_bytes())
            texts[download.value.suggested_filename] = {text.text for text in drawing.findall(".//{*}text")}
    assert len(texts) == 8
    assert {"<b>Slides</b> (2)", "100%", "Object Form"} <= texts["task_by_axis.svg"]
    assert "MICCAI" in texts["venues.svg"]
