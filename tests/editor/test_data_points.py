"""Deciding a data point, and what the gates, the judge's question and the reviewer then show."""

import io

import msgspec
import pytest
from PIL import Image
from playwright.sync_api import expect

from annotation.editor import suggestions
from annotation.models import DataPoint, Sheet
from taxonomy.models import CodebookVersion
from taxonomy.versions import current_version
from tests import factories
from tests.editor import figures
from tests.editor.driver import Editor
from tests.editor.figures import CLAIMS, tile, verdicts

pytestmark = pytest.mark.browser


def colours_of_composite(editor):
    editor.wait_until_saved()
    editor.page.wait_for_load_state("networkidle")
    png = editor.page.request.get(editor.page.locator("#question img").get_attribute("src")).body()
    image = Image.open(io.BytesIO(png)).convert("RGB")
    return {colour for count, colour in image.getcolors(2**24) if count > 2000}


def test_a_suggested_winner_is_no_label_until_it_is_confirmed(editor):
    editor.press("Enter", "2")
    expect(editor.point).to_contain_text("Suggested")
    editor.press("Enter")
    expect(editor.toast).to_contain_text("Choose the leaf")

    editor.press("q", "Control+Enter")

    expect(editor.toast).to_contain_text("still a suggestion")
    assert DataPoint.objects.get().state == "draft"


def test_the_record_keeps_what_was_suggested_beside_what_was_chosen(editor):
    editor.press("Enter", "2")
    expect(editor.rivals()).to_have_text(["GrainNet"])

    editor.choose_winner("OldNet")
    editor.point.get_by_role("button", name="BlurNet [3]").click()
    editor.choose_leaf("glbl art")
    editor.button("Unsure").click()
    editor.button("Choose a second leaf…").click()
    editor.page.keyboard.type("grain")
    editor.press("Enter")
    editor.confirm()

    content = editor.saved_content()
    [point] = content["points"]
    assert verdicts(content) == [(1, CLAIMS[1], "OldNet", ["GrainNet", "BlurNet [3]"], "global_artifact")]
    assert point["suggestion"] == {"winner": "m5", "rivals": ["m4"], "leaf": "noise"}
    assert (point["unsure"], point["runner_up"], point["confirmed"]) == (True, "noise", True)


def test_changing_the_claim_asks_for_confirmation_again(editor):
    editor.press("Enter", "1", "q", "Enter", "ArrowUp", "2")

    [point] = editor.saved_content()["points"]
    assert (point["rivals"], point["confirmed"]) == (["m4"], False)


def test_a_leaf_shows_its_definition_and_leads_to_its_neighbours(editor, project):
    blur = current_version(project).codebook.leaf_by_key["blur"]
    editor.press("1", "q")
    expect(editor.point).to_contain_text(blur.definition)

    editor.point.locator(".ed-definition").get_by_role("button", name="Texture").click()

    assert editor.saved_content()["points"][0]["leaf"] == "texture"


def test_gates_and_the_question_follow_what_is_typed(editor):
    question = editor.page.locator("#question")
    editor.press("Enter", "1")
    editor.choose_leaf("Count Match")
    expect(editor.point).to_contain_text("Enter its prompt")

    editor.point.get_by_role("textbox", name="Prompt").fill("three red wheels")
    editor.point.get_by_role("textbox", name="Criterion").fill("the wheels of FineNet")
    expect(editor.point).to_contain_text("The criterion contains “FineNet”")
    expect(editor.rows.first).to_contain_text("Blocked")

    editor.point.get_by_role("textbox", name="Criterion").fill("the wheels")
    expect(question).to_contain_text("Look in particular at: the wheels.")
    expect(question).to_contain_text("three red wheels")
    expect(editor.page.locator(".ed-finding")).to_have_count(0)


def test_each_example_of_one_claim_keeps_its_own_prompt(editor):
    editor.choose_claim(1, for_all_examples=True)
    editor.choose_leaf("Count Match")

    editor.point.get_by_role("textbox", name="Prompt 2").fill("two wheels")

    assert [example["prompt"] for example in editor.saved_content()["examples"]] == ["", "two wheels", "", ""]


def test_the_question_shows_clean_or_printed_crops_and_masks(editor_of, annotator, figure):
    figures.print_marks_over(figure)
    editor = editor_of(annotator)
    composite = editor.page.locator("#question img")

    def after(change):
        before = composite.get_attribute("src")
        change()
        expect(composite).not_to_have_attribute("src", before)
        return colours_of_composite(editor)

    editor.press("Enter", "2", "q")
    clean = colours_of_composite(editor)
    printed = after(editor.button("As printed").click)
    editor.button("Mask").click()
    masked = after(lambda: editor.drag((0.01, 0.05), (0.99, 0.2)))

    assert {factories.tile_colour(0, column, figures.ROWS) for column in (0, 3, 4, 5)} <= clean
    assert factories.tile_colour(0, 2, figures.ROWS) not in clean
    assert [(255, 0, 0) in colours for colours in (clean, printed, masked)] == [False, True, False]


def test_zoom_tiles_can_stand_in_for_main_tiles(editor):
    editor.press("Enter")
    editor.select_panels(tile(1, 0), tile(1, 5))
    editor.page.get_by_label("Their example").select_option(label="Example 1")
    editor.press("z", "1", "q")

    editor.point.get_by_role("button", name="Zoom", exact=True).click()

    assert editor.saved_content()["points"][0]["zoom"] is True
    expect(editor.page.locator(".is-winner .ed-candidate")).to_have_attribute(
        "y", editor.panels.nth(10).get_attribute("y")
    )


def test_the_loupe_zooms_every_crop_alike_and_can_choose_the_winner(editor):
    editor.press("Enter", "1", "c", "+", "+")
    crops = editor.page.locator(".ed-loupe figure > svg")

    shown = crops.evaluate_all("crops => crops.map((crop) => crop.getAttribute('viewBox').split(' ').map(Number))")
    editor.button("Make winner: OldNet").click()

    assert shown == [pytest.approx([62.5 + 55 * column, 72.5, 25, 25]) for column in range(6)]
    assert verdicts(editor.saved_content())[0][2:4] == ("OldNet", ["BlurNet [3]", "FineNet", "GrainNet"])


def test_retiring_a_leaf_under_an_open_tab_flags_only_that_field(editor, project):
    editor.press("Enter", "1", "q", "Enter", "2", "q", "Enter")
    editor.wait_until_saved()
    codebook = current_version(project).codebook
    kept = [
        msgspec.structs.replace(leaf, neighbours={key: text for key, text in leaf.neighbours.items() if key != "blur"})
        for leaf in codebook.leaves
        if leaf.key != "blur"
    ]
    retired = msgspec.json.encode(msgspec.structs.replace(codebook, leaves=tuple(kept))).decode()
    CodebookVersion.objects.create(project=project, number=2, content=retired)

    editor.click(tile(3, 0))
    editor.press("ArrowDown")

    assert editor.saved_content()["panels"][18]["box"] == [50, 225.25, 100, 275.25]
    expect(editor.rows.nth(1)).to_contain_text("Passed")
    editor.rows.first.get_by_text("Blocked").click()
    expect(editor.point).to_contain_text("blur has been retired")
    expect(editor.page.locator(".ed-finding")).to_have_count(1)


def test_editing_a_validated_data_point_withdraws_only_its_approval(page_of, annotator, reviewer):
    sheet = factories.approve(reviewer, factories.submitted_sheet(annotator))
    page = page_of(annotator)
    page.goto(f"/p/lab/annotate/{sheet.pk}/")
    editor = Editor(page)
    editor.rows.first.get_by_text("Validated").click()
    expect(editor.point).to_contain_text("Changing it withdraws its approval")

    editor.choose_winner("OldNet")
    editor.wait_until_saved()

    assert dict(sheet.data_points.values_list("key", "state")) == {"d1": "draft", "d2": "validated"}
    expect(editor.rows.first).not_to_contain_text("Validated")


def test_returned_work_comes_first_with_its_reason(editor_of, annotator, reviewer, figure):
    sheet = factories.submitted_sheet(annotator, factories.figure(annotator.project, score=0.1))
    point = sheet.data_points.get(key="d2")
    factories.decide(reviewer, point, "return", note="This is about blur.")

    editor = editor_of(annotator)
    expect(editor.point).to_contain_text("Returned This is about blur.")
    editor.choose_leaf("Blur")
    editor.submit()

    assert set(sheet.data_points.values_list("leaf", "state")) == {("detail", "submitted"), ("blur", "submitted")}
    assert editor.page.url.endswith(f"/{Sheet.objects.get(figure=figure).pk}/")


def test_a_reviewer_can_look_at_a_sheet_but_not_change_it(page_of, annotator, reviewer):
    sheet = factories.submitted_sheet(annotator)
    page = page_of(reviewer)
    page.goto(f"/p/lab/annotate/{sheet.pk}/")
    editor = Editor(page)

    editor.press("Control+a", "Delete", "x", "1", "Delete")
    editor.drag((0.1, 0.2), (0.5, 0.5))

    expect(editor.notices).to_contain_text("annotator's sheet")
    expect(page.locator("#question img")).to_be_visible()
    expect(editor.panels).to_have_count(8)
    expect(editor.rows.filter(has_text="Submitted")).to_have_count(2)
    expect(editor.button("Submit")).to_have_count(0)


@pytest.mark.parametrize(("with_input", "leaf"), [(True, "edit_preservation"), (False, "blur")])
def test_a_leaf_that_needs_a_reference_comes_first_only_where_there_is_one(
    editor_of, annotator, monkeypatch, with_input, leaf
):
    monkeypatch.setattr(suggestions, "suggest_leaves", lambda *_: ["edit_preservation", "blur"])
    methods = {name: role for name, role in factories.METHODS.items() if with_input or name != "Input"}
    figures.comparison(annotator.project, methods=methods)
    editor = editor_of(annotator)
    editor.press("Enter", "1", "q", "Enter")
    assert verdicts(editor.saved_content())[0][-1] == leaf
