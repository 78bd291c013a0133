"""Choosing a claim from the paper's text, and linking it to examples."""

import pytest
from playwright.sync_api import expect

from tests.editor.figures import CLAIMS, verdicts

pytestmark = pytest.mark.browser


def test_sentences_show_in_context_with_their_methods_highlighted(editor):
    expect(editor.claims.first).to_contain_text(f"We now look at wheels. {CLAIMS[0]} GrainNet leaves")
    expect(editor.claims.nth(2).locator("mark")).to_have_text(["Our", "OldNet", "[3]"])

    editor.claims.first.get_by_role("button", name="Paragraph").click()
    expect(editor.claims.first).to_contain_text("The next section is about speed.")


def test_rivals_are_the_baselines_that_the_claim_names_or_else_all_of_them(editor):
    editor.name_method(1, "Leaves", "Baseline")
    editor.name_method(2, "FineNet-S", "Proposed")

    editor.press("2")
    expect(editor.rivals()).to_have_text(["GrainNet"])
    editor.press("4")
    expect(editor.rivals()).to_have_text(["Leaves", "GrainNet"])
    expect(editor.point.get_by_role("combobox", name="Winner")).to_have_value("m5")


def test_any_span_can_be_selected_by_mouse_and_adjusted_by_key(editor):
    editor.select_words("ere the other methods leave blur. GrainNet leaves noi")
    selected = "where the other methods leave blur. GrainNet leaves noise"
    assert [(claim["text"], claim["page"]) for claim in editor.saved_content()["claims"]] == [(selected, 1)]

    editor.press(">", ".", ".")
    assert [claim["text"] for claim in editor.saved_content()["claims"]] == [
        f"{selected.removeprefix('where ')} in the"
    ]
    expect(editor.point.get_by_role("button", name="Noise")).to_be_visible()


def test_a_sentence_found_by_search_stays_text_and_can_be_out_of_scope(editor):
    editor.press("Enter", "/")
    editor.page.keyboard.type("time finenet")
    expect(editor.claims).to_have_count(1)
    sentence = "FineNet runs in <b>half</b> the time of OldNet."
    expect(editor.claims.first.locator(".ed-sentence")).to_have_text(sentence)

    editor.press("Enter", "1")
    editor.choose_reason("speed")
    editor.confirm()

    assert verdicts(editor.saved_content()) == [(1, sentence, None, [], "method_or_nonvisual_property")]
    expect(editor.rows.first).to_contain_text("Passed")


def test_the_pdf_page_marks_the_claim(editor):
    editor.claims.first.get_by_role("button", name="Page 1").click()

    expect(editor.dialog.locator(".ed-page rect")).to_have_attribute("y", "598")
    assert editor.page.request.get(editor.dialog.locator("image").get_attribute("href")).ok


def test_the_record_says_whether_a_claim_was_linked_to_one_example_or_several(editor):
    editor.accept_panels()
    editor.choose_example(2)
    editor.button("Example 4").click(modifiers=["Shift"])
    editor.claims.nth(1).locator(".ed-sentence").click()
    editor.choose_leaf("Noise")
    editor.confirm()

    editor.button("Add another claim to example 2").click()
    editor.choose_claim(4)

    content = editor.saved_content()
    assert [(number, claim) for number, claim, *_ in verdicts(content)] == [
        (2, CLAIMS[1]),
        (2, CLAIMS[3]),
        (4, CLAIMS[1]),
    ]
    assert [point["scope"] for point in content["points"]] == ["several", "example", "several"]


def test_a_figure_without_a_pdf_takes_a_typed_claim_with_its_source(editor_of, annotator, figure):
    document, figure.document, figure.page = figure.document, None, None
    figure.save()
    document.delete()
    editor = editor_of(annotator)
    editor.accept_panels()

    editor.button("Type a claim").click()
    editor.dialog.get_by_label("The authors' words").fill("FineNet is sharper than OldNet.")
    editor.dialog.get_by_label("Where they come from").fill("The project page")
    editor.button("Use this claim").click()
    editor.choose_leaf("Blur")
    editor.confirm()

    content = editor.saved_content()
    assert verdicts(content) == [(1, "FineNet is sharper than OldNet.", "FineNet", ["OldNet"], "blur")]
    assert content["claims"][0]["source"] == "The project page"
    expect(editor.rows.first).to_contain_text("Passed")
