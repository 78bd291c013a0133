"""The boxes of panels, however the figure was put together."""

import pymupdf
import pytest
from PIL import Image, ImageDraw

from papers.extraction.bitmap import propose_image
from papers.extraction.geometry import Rect, hull
from papers.proposals import Box, FoundFigure
from taxonomy.codebook import starter_codebook
from tests.papers.extraction.pictures import PIXELS_PER_POINT, flattened, photo, shape
from tests.papers.extraction.typesetting import METHODS, Paper, assert_boxes, cells, grid, left_of, under


def boxes(figure: FoundFigure) -> list[Box]:
    return [panel.box for panel in figure.proposals.panels]


def scenes(rows: list[list[Rect]]) -> list[tuple[Rect, Image.Image]]:
    return [(box, photo(scene, method)) for scene, row in enumerate(rows) for method, box in enumerate(row)]


@pytest.mark.parametrize("gap", [3, 0])
def test_embedded_pictures(paper: Paper, gap: int) -> None:
    rows = grid(3, 5, gap=gap)

    assert_boxes(boxes(paper.examples(rows).figure(cells(rows))), cells(rows))


def with_strip(whole: Image.Image, share: float) -> Image.Image:
    image = whole.copy()
    image.paste(photo(9), (0, round((1 - share) * image.height)))
    return image


def test_a_thin_strip_under_each_picture_is_no_colour_bar(paper: Paper) -> None:
    [row] = grid(1, 4, size=(90, 70))
    for method, box in enumerate(row):
        paper.picture(box, with_strip(photo(1, method), 0.15))

    assert sorted(panel.zoom for panel in paper.figure(row).proposals.panels) == [False] * 4 + [True] * 4


def test_a_horizon_that_all_methods_show_is_no_seam(paper: Paper) -> None:
    [row] = grid(1, 4)
    for method, box in enumerate(row):
        paper.picture(box, with_strip(photo(1, method), 0.72))

    assert_boxes(boxes(paper.figure(row)), row)


def test_flattened_tiles_inside_a_frame(paper: Paper) -> None:
    rows = grid(2, 1, size=(40, 40), gap=22)
    frame = hull(cells(rows)).grown(14)
    image = flattened(frame, scenes(rows))
    ImageDraw.Draw(image).rounded_rectangle((0, 0, image.width - 1, image.height - 1), 12, outline="black", width=3)

    assert_boxes(boxes(paper.picture(frame, image).figure([frame])), cells(rows))


def test_a_white_sky_is_no_margin(paper: Paper) -> None:
    [row] = grid(1, 4)
    overexposed = photo(1).copy()
    overexposed.paste("white", (0, 0, 180, 50))
    paper.examples([row[:3]]).picture(row[3], overexposed)

    assert_boxes(boxes(paper.figure(row)), row)


def test_touching_masks_are_cut_like_the_photographs_beside_them(paper: Paper) -> None:
    rows = grid(4, 5, gap=0)
    masks = [Image.new("RGB", (180, 180)) for _ in rows]
    for scene, mask in enumerate(masks):
        ImageDraw.Draw(mask).ellipse((30, 50, 150, 150 + 30 * scene), "white")
    tiles = [(box, masks[y] if x else photo(y)) for y, row in enumerate(rows) for x, box in enumerate(row)]
    whole = hull(cells(rows))
    paper.picture(whole, flattened(whole, tiles)).labels([under(box) for box in rows[-1]], METHODS)

    assert_boxes(boxes(paper.figure([whole])), cells(rows))


def test_clipping_is_honoured(paper: Paper) -> None:
    [row] = grid(1, 3)
    whole = pymupdf.open()
    page, paper.page = paper.page, whole.new_page(width=210, height=180)
    paper.picture(Rect(0, 0, 210, 180))
    paper.page = page
    for box in row:
        page.show_pdf_page(pymupdf.Rect(box), whole, clip=pymupdf.Rect(70, 60, 140, 120))

    assert_boxes(boxes(paper.figure(row)), row)


@pytest.mark.parametrize("slices", [2, 12])
def test_slices_of_one_picture_are_merged(paper: Paper, slices: int) -> None:
    [row] = grid(1, 3)
    for box in row:
        for part in range(slices):
            top, foot = part / slices, (part + 1) / slices
            place = box._replace(y0=box.y0 + top * box.height, y1=box.y0 + foot * box.height)
            paper.picture(place, photo(1).crop((0, 180 * top, 180, 180 * foot)))

    assert_boxes(boxes(paper.figure(row)), row)


@pytest.mark.parametrize("embedded", [True, False])
def test_an_inset_is_no_panel(paper: Paper, embedded: bool) -> None:
    [row] = grid(1, 4)
    for box in row:
        inset = Rect(box.mid_x, box.mid_y, box.x1, box.y1)
        if embedded:
            paper.picture(box).picture(inset, photo(2))
        else:
            paper.picture(box, flattened(box, [(box, photo(1)), (inset, photo(2))]))

    assert_boxes(boxes(paper.figure(row)), row)


def test_a_colour_bar_is_no_panel(paper: Paper) -> None:
    rows = grid(2, 4)
    paper.examples(rows).picture(Rect(395, 100, 404, 223), Image.linear_gradient("L").point(lambda grey: grey * 0.8))

    assert_boxes(boxes(paper.figure(cells(rows))), cells(rows))


def test_an_object_on_white_is_boxed_without_its_margin(paper: Paper) -> None:
    [row] = grid(1, 4, size=(80, 80))
    for box in row:
        paper.picture(box, shape(margin=0.2))

    assert_boxes(boxes(paper.figure(row)), [box.grown(-16) for box in row])


def test_magnified_strip_within_each_picture(paper: Paper) -> None:
    [row] = grid(1, 4, size=(80, 100))
    expected = []
    for box in row:
        main, left, right = box._replace(y1=175), box._replace(y0=175, x1=box.mid_x), box._replace(y0=175, x0=box.mid_x)
        paper.picture(box, flattened(box, [(main, photo(1)), (left, photo(2)), (right, photo(3))]))
        expected += [main, left, right]

    panels = paper.figure(row).proposals.panels

    assert_boxes([panel.box for panel in panels], expected)
    assert [(panel.zoom, panel.group) for panel in panels] == [(False, 1)] * 4 + [(True, 1)] * 8


@pytest.mark.parametrize(("gap", "ground"), [(3, "white"), (0.7, "white"), (0, "white"), (2, "black"), (5, "#e8eef6")])
def test_flattened_grid(paper: Paper, gap: float, ground: str) -> None:
    rows = grid(3, 5, gap=gap)
    box = hull(cells(rows)).grown(gap)
    paper.picture(box, flattened(box, scenes(rows), ground=ground))

    assert_boxes(boxes(paper.figure([box])), cells(rows), least=0.85)


def test_flattened_objects_on_white(paper: Paper) -> None:
    tiles = cells(grid(2, 4, size=(80, 80)))
    paper.picture(hull(tiles), flattened(hull(tiles), [(box, shape(margin=0.1)) for box in tiles]))

    assert_boxes(boxes(paper.figure(tiles)), [box.grown(-8) for box in tiles])


def test_touching_objects_are_parted_by_their_labels(paper: Paper) -> None:
    [row] = grid(1, 5, gap=0)
    image = flattened(hull(row), [(box, shape(margin=0)) for box in row])
    ImageDraw.Draw(image).line((0, image.height / 2, image.width, image.height / 2), "peru", 8)
    paper.picture(hull(row), image).labels([under(box) for box in row], METHODS)

    assert_boxes(boxes(paper.figure(row)), row)


def test_objects_on_one_black_ground(paper: Paper) -> None:
    rows = grid(3, 5, gap=0)
    box = hull(cells(rows))
    paper.picture(box, flattened(box, [(tile, shape(ground="black")) for tile in cells(rows)]))
    paper.labels([under(tile) for tile in rows[-1]], METHODS)

    assert_boxes(boxes(paper.figure([box])), cells(rows), least=0.85)


def test_pure_vector_art(paper: Paper) -> None:
    [row] = grid(1, 5, size=(60, 60), gap=12)
    for box in row:
        paper.page.draw_oval(box, fill=(0.2, 0.4, 0.8))
    figure = paper.labels([under(box) for box in row], METHODS).figure(row)

    assert_boxes(boxes(figure), row)
    assert figure.comparison


def test_labels_in_the_pixels_are_read(paper: Paper) -> None:
    rows = grid(2, 5)
    heads = [under(box) for box in rows[-1]]
    box = hull(cells(rows) + heads)
    figure = paper.picture(box, flattened(box, scenes(rows), list(zip(heads, METHODS, strict=True)))).figure([box])

    assert_boxes(boxes(figure), cells(rows))
    assert [panel.label.replace(" ", "") for panel in figure.proposals.panels] == [
        m.replace(" ", "") for m in METHODS
    ] * 2


def test_an_uploaded_image_with_rotated_labels_and_a_caption() -> None:
    rows = grid(3, 4, corner=(14, 0))
    box = hull([left_of(rows[0][0]), *cells(rows)])
    labels = [(left_of(row[0]), name) for row, name in zip(rows, ["Input", "Restormer", "Ours"], strict=True)]
    columns = [list(column) for column in zip(*rows, strict=True)]
    caption = "Results on four scenes. Ours keeps thin edges sharper than Restormer."

    found = propose_image(flattened(box, scenes(columns), labels), caption, starter_codebook())

    expected = [tile.moved(-box.x0, 0).scaled(PIXELS_PER_POINT) for tile in cells(rows)]
    assert_boxes([panel.box for panel in found.panels], expected)
    assert [(panel.label, panel.group) for panel in found.panels] == [(n, g) for _, n in labels for g in (1, 2, 3, 4)]
    assert found.claims[0].text == "Ours keeps thin edges sharper than Restormer."


@pytest.mark.parametrize(("size", "colour"), [((1, 1), "red"), ((900, 600), "white"), ((5000, 3), "red")])
def test_an_image_with_nothing_to_find(size: tuple[int, int], colour: str) -> None:
    found = propose_image(Image.new("RGB", size, colour), "", starter_codebook())

    assert len(found.panels) <= (size == (1, 1))
    assert found.claims == []
