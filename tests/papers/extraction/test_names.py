"""The methods, roles and examples of panels, in each way that figures are labelled."""

import pytest
from PIL import Image, ImageOps

from papers.extraction.geometry import Rect, hull
from papers.proposals import FoundFigure
from tests.papers.extraction.pictures import photo
from tests.papers.extraction.typesetting import METHODS, Paper, cells, grid, left_of, over, under

ROLES = ["input", "baseline", "baseline", "proposed", "reference"]


def names(figure: FoundFigure) -> list[str]:
    return [panel.label for panel in figure.proposals.panels]


def groups(figure: FoundFigure) -> list[int]:
    return [panel.group for panel in figure.proposals.panels]


def roles(figure: FoundFigure) -> list[str]:
    return [panel.role for panel in figure.proposals.panels]


def columns_of(rows: list[list[Rect]]) -> list[list[Rect]]:
    return [list(column) for column in zip(*rows, strict=True)]


def test_column_heads_win_over_the_names_of_scenes(paper: Paper) -> None:
    rows = grid(2, 5)
    paper.examples(rows).labels([over(box) for box in rows[0]], METHODS)
    figure = paper.labels([left_of(row[0]) for row in rows], ["KITTI [2]", "Garden"]).figure(cells(rows))

    assert (names(figure), roles(figure), groups(figure)) == (METHODS * 2, ROLES * 2, [1] * 5 + [2] * 5)
    assert figure.comparison


@pytest.mark.parametrize("rotated", [True, False])
def test_row_heads_make_each_column_an_example(paper: Paper, rotated: bool) -> None:
    rows = grid(5, 3)
    heads = [left_of(row[0]) if rotated else Rect(50, row[0].mid_y - 6, 98, row[0].mid_y + 6) for row in rows]
    paper.examples(columns_of(rows)).labels(heads, METHODS)
    figure = paper.labels([over(box) for box in rows[0]], ["View 1", "View 2", "View 3"]).figure(cells(rows))

    assert (names(figure), groups(figure)) == ([name for name in METHODS for _ in range(3)], [1, 2, 3] * 5)


def test_sub_captions_on_wrapped_rows_are_one_example(paper: Paper) -> None:
    tiles = cells(grid(2, 3, size=(110, 60), gap=16))
    methods = ["Noisy", "NLM [2]", "BM3D", "DnCNN", "Ours", "Clean"]
    texts = [f"({key}) {name} 2{n}.5/0.91" for n, (key, name) in enumerate(zip("abcdef", methods, strict=True))]
    figure = paper.examples([tiles]).labels([under(box) for box in tiles], texts).figure(tiles)

    assert (names(figure), groups(figure)) == (methods, [1] * 6)


def test_a_label_of_two_lines(paper: Paper) -> None:
    [row] = grid(1, 3)
    paper.examples([row]).labels([under(box) for box in row], ["Input", "Deep Image", "Ours"])
    figure = paper.label(under(row[1]).moved(0, 9), "Prior [7]").figure([under(box) for box in row])

    assert names(figure) == ["Input", "Deep Image Prior [7]", "Ours"]


def test_labels_that_nearly_touch(paper: Paper) -> None:
    [row] = grid(1, 3, size=(58, 50), gap=1)
    methods = ["Bicubic filter [1]", "Real-ESRGAN", "Proposed model"]

    assert names(paper.examples([row]).labels([under(box) for box in row], methods).figure(row)) == methods


def test_labels_printed_on_the_tiles(paper: Paper) -> None:
    rows = grid(2, 5)
    paper.examples(rows).labels([under(box).moved(0, -15) for box in cells(rows)], METHODS * 2)

    assert names(paper.figure(cells(rows))) == METHODS * 2


def test_one_head_over_two_views(paper: Paper) -> None:
    rows = grid(2, 6)
    heads = [over(hull(rows[0][start : start + 2])) for start in (0, 2, 4)]
    figure = paper.examples(rows).labels(heads, ["NeRF", "Ours", "GT"]).figure(cells(rows))

    assert (names(figure), groups(figure)) == (["NeRF", "NeRF", "Ours", "Ours", "GT", "GT"] * 2, [1] * 6 + [2] * 6)


def test_two_examples_side_by_side(paper: Paper) -> None:
    rows = grid(2, 6)
    paper.examples([row[start : start + 3] for row in rows for start in (0, 3)])
    figure = paper.labels([over(box) for box in rows[0]], ["Input", "NeRF", "Ours"] * 2).figure(cells(rows))

    assert groups(figure) == [1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4]


@pytest.mark.parametrize(
    "caption",
    [
        "Figure 1. Results. (a) Input, (b) BM3D [4], (c) SwinIR, (d) Ours and (e) GT.",
        "Figure 1. Comparison of Input (a), BM3D [4] (b), SwinIR (c), Ours (d) and GT (e).",
        "Figure 1. (a) Input. (b)-(d) Results of BM3D [4], SwinIR and Ours, respectively. (e) GT.",
        "Figure 1. Results. (a) Input, (b) BM3D [4], (c) SwinIR, (d) Ours, (e) GT. Ours is sharper than (b) and (c).",
        "Figure 1. Results. (A) Input. (B) BM3D [4] (27.1 dB). (C) SwinIR. (D) Ours. (E) GT (inf/1).",
        "Figure 1. Results. a) Input, b) BM3D [4], c) SwinIR, d) Ours, e) GT.",
    ],
)
def test_keys_are_looked_up_in_the_caption(paper: Paper, caption: str) -> None:
    rows = grid(2, 5)
    paper.examples(rows).labels([under(box) for box in rows[1]], [f"({key})" for key in "abcde"])

    assert names(paper.figure(cells(rows), caption)) == METHODS * 2


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("Figure 1. From left to right: input, Li et al. [3], and ours.", ["input", "Li et al. [3]", "ours"] * 3),
        ("Figure 1. Results. Left: NeRF. Middle: ours. Right: GT.", ["NeRF", "ours", "GT"] * 3),
        ("Figure 1. Top to bottom: input, NeRF, ours.", ["input"] * 3 + ["NeRF"] * 3 + ["ours"] * 3),
        ("Figure 1. First row: input. Second row: NeRF. Third row: ours.", ["input"] * 3 + ["NeRF"] * 3 + ["ours"] * 3),
        ("Figure 1. Top row: input. 2nd row: NeRF. Bottom row: ours.", ["input"] * 3 + ["NeRF"] * 3 + ["ours"] * 3),
        ("Figure 1. Column 1: input. Column 2: NeRF. Column 3: ours.", ["input", "NeRF", "ours"] * 3),
        ("Figure 1. We compare NeRF (top), ours (middle) and GT (bottom).", ["NeRF"] * 3 + ["ours"] * 3 + ["GT"] * 3),
    ],
)
def test_names_listed_in_the_caption(paper: Paper, caption: str, expected: list[str]) -> None:
    rows = grid(3, 3)

    assert names(paper.examples(rows).figure(cells(rows), caption)) == expected


def test_without_names_examples_follow_what_looks_alike(paper: Paper) -> None:
    rows = grid(3, 4)

    assert groups(paper.examples(columns_of(rows)).figure(cells(rows))) == [1, 2, 3, 4] * 3


def test_overview_beside_the_crops_of_each_method(paper: Paper) -> None:
    overview, crops = Rect(60, 100, 190, 236), cells(grid(2, 3, corner=(200, 100), gap=16))
    methods = ["HR", "Bicubic", "EDSR", "RCAN", "SwinIR", "Ours"]
    paper.picture(overview, photo(7)).examples([crops]).labels([under(box) for box in crops], methods)
    panels = paper.label(under(overview), "Urban100: img 4").figure(crops).proposals.panels

    assert {panel.label: (panel.zoom, panel.group) for panel in panels} == {
        "Urban100: img 4": (False, 1)
    } | dict.fromkeys(methods, (True, 1))
    assert panels[0].role == "reference"


@pytest.mark.parametrize(
    "detail",
    [photo(0).crop((40, 60, 110, 130)).resize((180, 180)), ImageOps.expand(photo(9), 4, "red")],
    ids=["found in the picture", "framed"],
)
def test_a_row_of_details_belongs_to_the_example_over_it(paper: Paper, detail: Image.Image) -> None:
    main, details, other = grid(3, 5)
    paper.examples([main, other]).labels([over(box) for box in main], METHODS)
    for box in details:
        paper.picture(box, detail)
    figure = paper.figure(other)

    assert groups(figure) == [1] * 10 + [2] * 5
    assert [panel.zoom for panel in figure.proposals.panels] == [False] * 5 + [True] * 5 + [False] * 5


def test_error_maps_belong_to_the_results_over_them(paper: Paper) -> None:
    rows = grid(4, 5)
    paper.examples(rows[::2]).labels([over(box) for box in rows[0]], METHODS)
    for box in cells(rows[1::2]):
        paper.picture(box, ImageOps.colorize(photo(5).convert("L"), "navy", "blue"))

    assert groups(paper.figure(cells(rows), "Figure 1. Results and their error maps.")) == [1] * 10 + [2] * 10


def test_the_papers_own_method_need_not_be_called_ours(paper: Paper) -> None:
    paper.text(Rect(50, 400, 290, 500), "In this paper we propose a light splatting network (LiSNet) for the task.")
    [row] = grid(1, 4)
    paper.examples([row]).labels([under(box) for box in row], ["LiSNet", "LiSNet w/o depth", "NeRF", "3DGS"])

    assert roles(paper.figure(row)) == ["proposed", "baseline", "baseline", "baseline"]


def test_pictures_of_one_methods_results_are_no_comparison(paper: Paper) -> None:
    rows = grid(3, 2)
    paper.examples(rows).labels([over(box) for box in rows[0]], ["Input", "Output"])

    assert not paper.figure(cells(rows), "Figure 1. More examples of our edits.").comparison


def test_details_beside_a_labelled_tile_take_its_name(paper: Paper) -> None:
    mains = [Rect(60, 100, 160, 200).moved(160 * place, 0) for place in range(3)]
    paper.examples([mains]).labels([under(box) for box in mains], ["NeRF", "Ours", "GT"])
    for main in mains:
        paper.examples(grid(2, 1, corner=(main.x1 + 2, main.y0), size=(49, 49), gap=2))
    figure = paper.figure(mains)

    assert (names(figure), groups(figure)) == (["NeRF"] * 3 + ["Ours"] * 3 + ["GT"] * 3, [1] * 9)
    assert [panel.zoom for panel in figure.proposals.panels] == [False, True, True] * 3


def test_one_head_over_many_frames_beside_heads_of_single_tiles(paper: Paper) -> None:
    [row] = grid(1, 6)
    heads = [over(row[0]), over(hull(row[1:5])), over(row[5])]
    figure = paper.examples([row]).labels(heads, ["Input", "Ours", "GT"]).figure(row)

    assert names(figure) == ["Input", *["Ours"] * 4, "GT"]


def test_each_input_goes_with_its_own_block_of_method_rows(paper: Paper) -> None:
    rows, inputs = grid(4, 1, corner=(180, 100)), [Rect(90, 130, 160, 190), Rect(90, 256, 160, 316)]
    paper.examples([[inputs[0], *cells(rows[:2])], [inputs[1], *cells(rows[2:])]])
    paper.labels([under(box) for box in inputs], ["Input"] * 2)
    paper.labels([left_of(box).moved(85, 0) for box in cells(rows)], ["NeRF", "Ours"] * 2)
    panels = paper.figure(cells(rows)).proposals.panels

    assert sorted((panel.group, panel.label) for panel in panels) == [
        (g, n) for g in (1, 2) for n in ("Input", "NeRF", "Ours")
    ]
