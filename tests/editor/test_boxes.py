"""Boxes stay where they were put, whatever the zoom, the screen or the network does."""

import pytest
from playwright.sync_api import expect

from annotation.models import Sheet
from tests.editor.driver import Editor
from tests.editor.figures import tile, tile_box

pytestmark = pytest.mark.browser


def first_box(editor):
    return editor.saved_content()["panels"][0]["box"]


def test_boxes_dragged_past_each_edge_stop_at_it(blank_editor):
    editor = blank_editor
    bounds = Sheet.objects.get().figure.box
    editor.draw_panel((0.4, 0.4), (0.6, 0.6))
    drawn = first_box(editor)
    middle = (0.5, 0.5)

    for edge, beyond in enumerate([(-0.1, 0.5), (0.5, -0.1), (1.1, 0.5), (0.5, 1.1)]):
        editor.drag(middle, beyond)
        moved = first_box(editor)
        editor.press("Control+z")
        editor.resize(str(edge), beyond)
        resized = first_box(editor)
        editor.press("Control+z")

        assert moved[edge] == pytest.approx(bounds[edge])
        assert (moved[2] - moved[0], moved[3] - moved[1]) == pytest.approx((drawn[2] - drawn[0], drawn[3] - drawn[1]))
        assert resized == [*drawn[:edge], bounds[edge], *drawn[edge + 1 :]]


def test_each_handle_can_cross_its_opposite(blank_editor):
    editor = blank_editor
    editor.draw_panel((0.4, 0.4), (0.6, 0.6))
    drawn = first_box(editor)

    for handle in ["0", "1", "2", "3", "01", "21", "23", "03"]:
        editor.resize(handle, (0.9 if "0" in handle else 0.1, 0.9 if "1" in handle else 0.1))
        box = first_box(editor)
        editor.press("Control+z")

        assert box[0] < box[2]
        assert box[1] < box[3]
        for edge in map(int, handle):
            assert box[edge] == drawn[(edge + 2) % 4]


def test_submitting_before_the_image_has_loaded_changes_no_coordinates(page_of, annotator, figure):
    page = page_of(annotator)
    held = []
    page.route(f"**{figure.file_url('lab', figure.image)}", lambda route: held.append(route))
    page.goto("/p/lab/annotate/", wait_until="domcontentloaded")
    editor = Editor(page)

    editor.click(tile(0, 0))
    editor.press("ArrowRight", "Escape", "Enter", "1", "q", "Enter")
    assert page.locator("#picture img").evaluate("image => image.naturalWidth") == 0
    editor.submit()

    first, *others = (panel["box"] for panel in Sheet.objects.get(state="submitted").content["panels"])
    assert held
    assert first == [50.25, 60, 100.25, 110]
    assert others == [list(panel.box) for panel in figure.proposed.panels[1:]]


@pytest.mark.parametrize("pixel_ratio", [1, 2])
def test_moving_one_edge_at_400_percent_leaves_the_other_three(editor_of, annotator, figure, pixel_ratio):
    editor = editor_of(annotator, device_scale_factor=pixel_ratio)
    editor.click(tile(1, 2))
    editor.press("+", "+", "+", "+")
    expect(editor.page.locator("#zoom")).to_have_text("400%")
    points_per_pixel = (figure.box[2] - figure.box[0]) / (editor.on_screen((1, 0))[0] - editor.on_screen((0, 0))[0])

    x, y = editor.handle("2")
    editor.drag_on_screen((x, y), (x - 80, y + 30))

    left, top, right, bottom = tile_box(1, 2)
    moved = pytest.approx(right - 80 * points_per_pixel, abs=0.01)
    assert editor.saved_content()["panels"][8]["box"] == [left, top, moved, bottom]


def test_the_wheel_zooms_about_the_pointer_and_two_fingers_pan(editor):
    place = tile(1, 1)
    x, y = map(round, editor.on_screen(place))
    editor.page.mouse.move(x, y)

    editor.page.mouse.wheel(0, -120)
    expect(editor.page.locator("#zoom")).to_have_text("126%")
    assert editor.on_screen(place) == pytest.approx((x, y), abs=1)

    editor.page.mouse.wheel(30, 20)
    editor.press("Control+ArrowRight")
    assert editor.on_screen(place) == pytest.approx((x - 30 - 80, y - 20), abs=1)

    editor.press("0")
    assert editor.on_screen(place) == pytest.approx((x, y), abs=1)
