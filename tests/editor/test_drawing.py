"""Mending and drawing panels, and saying what they show."""

import pytest
from playwright.sync_api import expect

from tests.editor import figures
from tests.editor.figures import tile, tile_box

pytestmark = pytest.mark.browser


def boxes(content):
    return [panel["box"] for panel in content["panels"]]


def test_proposals_stay_proposals_until_accepted_and_a_corrected_one_says_so(editor):
    expect(editor.proposed_panels).to_have_count(24)
    expect(editor.proposed_panels.first).to_have_css("stroke-dasharray", "6px, 4px")

    editor.click(tile(0, 0))
    editor.press("ArrowDown", "Escape")
    assert [panel["origin"] for panel in editor.saved_content()["panels"]] == ["changed"] + ["proposed"] * 23

    editor.accept_panels()
    assert [panel["origin"] for panel in editor.saved_content()["panels"]] == ["changed"] + ["confirmed"] * 23
    expect(editor.panels.first).to_have_css("stroke-dasharray", "none")


def test_a_click_fits_a_box_to_a_tile_and_it_joins_its_row_and_column(blank_editor):
    editor = blank_editor
    places = [(0, 0), (0, 1), (1, 0), (1, 1)]

    editor.button("Box").click()
    for place in places:
        editor.click(tile(*place))

    content = editor.saved_content()
    methods, examples = ([part["key"] for part in content[kind]] for kind in ("methods", "examples"))
    assert boxes(content) == [pytest.approx(tile_box(*place), abs=0.3) for place in places]
    assert [(examples.index(panel["example"]), methods.index(panel["method"])) for panel in content["panels"]] == places


def test_a_drawn_box_snaps_to_the_tile_unless_alt_is_held(blank_editor):
    editor = blank_editor
    editor.press("b")
    near_corners = (0.17, 0.255), (0.315, 0.472)

    editor.drag(*near_corners)
    snapped = boxes(editor.saved_content())
    editor.press("Delete")
    editor.page.keyboard.down("Alt")
    editor.drag(*near_corners)

    assert snapped == [pytest.approx(tile_box(1, 1), abs=0.01)]
    assert boxes(editor.saved_content()) == [pytest.approx([106.1, 116.1, 153.95, 163.84], abs=0.3)]


def test_a_grid_can_be_corrected_and_replaces_the_panels_that_it_covers(editor):
    editor.wait_for_tiles()
    editor.button("Grid").click()
    editor.drag((-0.02, -0.01), (0.49, 0.49))
    expect(editor.button("Make 6 panels")).to_be_visible()

    editor.button("Fewer rows").click()
    editor.button("Make 3 panels").click()

    drawn = [panel["box"] for panel in editor.saved_content()["panels"] if panel["origin"] == "drawn"]
    assert drawn == [pytest.approx([*tile_box(0, column)[:3], 165], abs=0.3) for column in range(3)]
    expect(editor.panels).to_have_count(24 - 6 + 3)


def test_panels_merge_split_and_duplicate_and_each_gesture_is_one_undo_step(editor):
    editor.wait_for_tiles()
    proposed = editor.saved_content()

    editor.select_panels(tile(0, 0), tile(0, 1))
    editor.button("Merge").click()
    assert boxes(editor.saved_content())[0] == [50, 60, 155, 110]

    editor.button("Split").click()
    editor.button("Make 2 panels").click()
    assert boxes(editor.saved_content())[-2:] == [pytest.approx(tile_box(0, column), abs=0.3) for column in (0, 1)]

    editor.press("d")
    expect(editor.panels).to_have_count(26)
    editor.drag(tile(0, 2), tile(2, 2))
    finished = editor.saved_content()

    editor.press(*["Control+z"] * 4)
    assert editor.saved_content() == proposed
    expect(editor.button("Undo")).to_be_disabled()
    editor.press(*["Control+Shift+z"] * 4)
    assert editor.saved_content() == finished


def test_a_grid_can_divide_its_region_evenly(blank_editor):
    blank_editor.press("g", "Enter", "e", "ArrowUp", "ArrowUp", "Enter")

    expected = [[50 + 55 * column, top, 105 + 55 * column, top + 110] for top in (60, 170) for column in range(6)]
    assert boxes(blank_editor.saved_content()) == expected


def test_a_mask_is_repeated_at_the_same_place_in_every_panel(editor):
    editor.button("Mask").click()
    editor.drag((0.03, 0.05), (0.1, 0.1))

    editor.button("Repeat in every panel").click()

    content = editor.saved_content()
    first, *_ = masks = [mask["box"] for mask in content["masks"]]
    steps = [(left - 50, top - 60) * 2 for left, top, _, _ in boxes(content)]
    assert masks == [pytest.approx([edge + by for edge, by in zip(first, step, strict=True)]) for step in steps]


def test_escape_calls_a_drag_off(editor):
    editor.page.mouse.move(*editor.on_screen(tile(0, 0)))
    editor.page.mouse.down()
    editor.page.mouse.move(*editor.on_screen(tile(2, 2)))
    editor.press("Escape")
    editor.page.mouse.up()

    assert boxes(editor.saved_content())[0] == tile_box(0, 0)


def test_one_key_swaps_methods_and_examples_and_another_joins_examples(editor):
    editor.press("x")
    expect(editor.method_heads).to_have_count(4)
    expect(editor.example_heads).to_have_count(6)
    assert len({panel["method"] for panel in editor.saved_content()["panels"][:6]}) == 1

    editor.press("Control+z", "o")
    content = editor.saved_content()
    assert (len(content["methods"]), len(content["examples"])) == (24, 1)


def test_selected_panels_can_be_given_another_method_and_example(editor):
    editor.click(tile(0, 1))
    editor.page.keyboard.down("Shift")
    editor.click(tile(1, 1))
    editor.page.keyboard.up("Shift")

    editor.page.get_by_label("Their method").select_option(label="OldNet")
    editor.page.get_by_label("Their example").select_option(label="Example 3")
    editor.button("Zoom tile").click()

    changed = [panel for panel in editor.saved_content()["panels"] if panel["origin"] == "changed"]
    assert [(panel["key"], panel["method"], panel["example"], panel["zoom"]) for panel in changed] == [
        ("p2", "m3", "e3", True),
        ("p8", "m3", "e3", True),
    ]


def test_names_complete_from_the_papers_other_figures_and_bring_their_role(editor_of, annotator, project):
    other = figures.comparison(project, score=0.5)
    figures.comparison(project, paper=other.paper, proposals=False)
    editor = editor_of(annotator)
    editor.draw_panel((0.1, 0.1), (0.3, 0.3))

    editor.method_heads.first.click()
    editor.page.keyboard.type("fin")
    editor.press("ArrowDown", "Enter")

    assert [(method["name"], method["role"]) for method in editor.saved_content()["methods"]] == [
        ("FineNet", "proposed")
    ]


def test_giving_two_columns_one_name_makes_them_one_method(editor):
    editor.name_method(2, "grainnet", "Baseline")

    content = editor.saved_content()
    assert [method["name"] for method in content["methods"]] == ["Input", "BlurNet [3]", "GrainNet", "FineNet", "GT"]
    assert [panel["method"] for panel in content["panels"]].count("m4") == 8
