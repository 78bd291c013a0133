"""How many clicks, drags, keys and chords a figure takes, as counted by the browser."""

import pytest
from playwright.sync_api import expect

from annotation.models import Sheet
from tests.editor.figures import CLAIMS, METHODS, ROWS, tile_box, verdicts

pytestmark = pytest.mark.browser

BASELINES = ["BlurNet [3]", "OldNet", "GrainNet"]
FOUR_VERDICTS = [
    (1, CLAIMS[0], "FineNet", BASELINES, "blur"),
    (2, CLAIMS[1], "FineNet", ["GrainNet"], "noise"),
    (3, CLAIMS[2], "FineNet", ["BlurNet [3]", "OldNet"], "color"),
    (4, CLAIMS[3], "FineNet", BASELINES, "texture"),
]


def submit_and_count(editor):
    editor.press("Control+Enter")
    expect(editor.page.get_by_text("Nothing is left to annotate")).to_be_visible(timeout=15_000)
    sheet = Sheet.objects.get()
    assert list(sheet.data_points.values_list("state", flat=True)) == ["submitted"] * ROWS
    return editor.actions, sheet.content


def test_right_proposals_and_four_claims_take_14_actions(editor):
    editor.count_actions()

    editor.press("Enter")
    editor.decide_four_claims()
    actions, content = submit_and_count(editor)

    assert actions == 14
    assert verdicts(content) == FOUR_VERDICTS
    assert [panel["origin"] for panel in content["panels"]] == ["confirmed"] * 24


def test_one_claim_for_all_examples_takes_5_actions(editor):
    editor.count_actions()

    editor.press("Enter", "Shift+1", "q", "Enter")
    actions, content = submit_and_count(editor)

    assert actions == 5
    assert verdicts(content) == [(number, CLAIMS[0], "FineNet", BASELINES, "blur") for number in (1, 2, 3, 4)]
    assert {point["scope"] for point in content["points"]} == {"figure"}


def test_a_flattened_figure_takes_23_actions_and_typing_the_names(blank_editor):
    editor = blank_editor
    editor.count_actions()

    editor.press("g")
    editor.drag((-0.02, -0.01), (1.02, 1.01))
    editor.press("Enter")
    for name in METHODS:
        editor.page.keyboard.type(name)
        if name == "FineNet":
            editor.button("Proposed").click()
        editor.press("Enter")
    editor.decide_four_claims()
    actions, content = submit_and_count(editor)

    assert actions == 23
    assert verdicts(content) == FOUR_VERDICTS
    assert {method["name"]: method["role"] for method in content["methods"]} == METHODS
    expected = [pytest.approx(tile_box(row, column), abs=0.3) for row in range(ROWS) for column in range(len(METHODS))]
    assert [panel["box"] for panel in content["panels"]] == expected
