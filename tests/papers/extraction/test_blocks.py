"""Figures of several blocks, or with several pictures for each method."""

import pytest

from papers.extraction.geometry import Rect, hull
from tests.papers.extraction.pictures import photo
from tests.papers.extraction.test_names import columns_of, groups, names, roles
from tests.papers.extraction.typesetting import METHODS, Paper, cells, grid, left_of, over, under


def test_the_title_of_a_block_does_not_hide_the_column_heads(paper: Paper) -> None:
    rows = grid(1, 5) + grid(1, 5, corner=(100, 185))
    paper.examples(rows).labels([over(box) for box in rows[0]], METHODS)
    paper.labels([under(hull(row)) for row in rows], ["(a) Results on Rain100H [3]", "(b) Results on SPA [7]"])

    assert names(paper.figure(cells(rows))) == METHODS * 2


def test_methods_stand_over_the_heads_that_each_repeats(paper: Paper) -> None:
    [row] = grid(1, 6)
    paper.examples([row]).labels([over(box) for box in row], ["RGB", "Normal"] * 3)
    paper.labels([over(hull(row[at : at + 2])).moved(0, -11) for at in (0, 2, 4)], ["NeuS [4]", "Surfels", "Ours"])

    assert names(paper.figure(row)) == ["NeuS [4]"] * 2 + ["Surfels"] * 2 + ["Ours"] * 2


def test_each_overview_goes_with_the_crops_after_it(paper: Paper) -> None:
    parts: list[Rect] = []
    for scene, left in enumerate((50, 305)):
        overview, [crops] = Rect(left, 100, left + 70, 170), grid(1, 4, (left + 73, 130), (40, 40))
        paper.picture(overview, photo(20 + scene)).label(under(overview), f"img_00{scene}")
        for method, box in enumerate(crops):
            paper.picture(box, photo(scene, method))
        paper.labels([under(box) for box in crops], ["HR", "EDSR", "RCAN", "Ours"])
        parts += [overview, *crops]

    assert groups(paper.figure(parts)) == [1] * 5 + [2] * 5


@pytest.mark.parametrize(("head", "zoom"), [("Error map", False), ("Zoom-in", True)])
def test_a_row_headed_as_another_aspect_joins_the_row_over_it(paper: Paper, head: str, zoom: bool) -> None:
    rows = grid(4, 5)
    paper.examples(rows).labels([over(box) for box in rows[0]], METHODS)
    figure = paper.labels([left_of(row[0]) for row in rows], ["Result", head] * 2).figure(cells(rows))

    assert groups(figure) == [1] * 10 + [2] * 10
    assert figure.proposals.panels[5].zoom is zoom


def test_a_row_without_an_input_of_its_own_joins_the_row_over_it(paper: Paper) -> None:
    results, maps = grid(2, 5)
    paper.examples([results, maps[1:]]).labels([over(box) for box in results], METHODS)

    assert groups(paper.figure(maps)) == [1] * 9


@pytest.mark.parametrize("aspect", ["Zoom", "Error"])
def test_an_aspect_after_each_method_starts_no_example(paper: Paper, aspect: str) -> None:
    [row] = grid(1, 6)
    paper.examples([row]).labels([over(box) for box in row], ["Input", "DIP [3]", aspect, "Ours", aspect, "GT"])

    assert groups(paper.figure(row)) == [1] * 6


def test_names_on_the_first_rows_pictures_hold_for_their_columns(paper: Paper) -> None:
    rows = grid(3, 5)
    paper.examples(rows).labels([over(box).moved(0, 15) for box in rows[0]], METHODS)

    assert names(paper.figure(cells(rows))) == METHODS * 3


def test_a_low_row_that_stands_apart_is_another_example(paper: Paper) -> None:
    rows = grid(1, 5, size=(70, 100)) + grid(1, 5, corner=(100, 212), size=(70, 40))
    paper.examples(rows).labels([over(box) for box in rows[0]], METHODS)

    assert groups(paper.figure(cells(rows))) == [1] * 5 + [2] * 5


def test_row_heads_that_name_only_inputs_lose_to_the_methods(paper: Paper) -> None:
    rows = grid(2, 3, size=(70, 80))
    paper.examples([cells(rows)]).labels([over(box) for box in rows[0]], ["Marigold", "DPT", "MiDaS"])
    paper.labels([left_of(row[0]) for row in rows], ["Noisy", "Blurry"])

    assert names(paper.figure(cells(rows))) == ["Marigold", "DPT", "MiDaS"] * 2


def test_methods_run_along_the_tiles_that_look_alike(paper: Paper) -> None:
    rows = grid(3, 3)
    paper.examples(rows).labels([over(box) for box in rows[0]], ["ZoeDepth", "DPT", "MiDaS"])
    paper.labels([left_of(row[0]) for row in rows], ["DIODE [3]", "iBims", "DDAD [9]"])

    assert names(paper.figure(cells(rows))) == ["ZoeDepth", "DPT", "MiDaS"] * 3


def test_plain_words_before_cited_methods_name_the_input(paper: Paper) -> None:
    [row] = grid(1, 4)
    paper.examples([row]).labels([under(box) for box in row], ["Underwater", "UDCP [3]", "Ours", "Error map"])

    assert roles(paper.figure(row)) == ["input", "baseline", "proposed", "other"]


@pytest.mark.parametrize("one_scene", [True, False])
def test_unlike_pictures_are_less_likely_a_comparison(paper: Paper, one_scene: bool) -> None:
    [row] = grid(1, 4)
    paper.examples([row] if one_scene else columns_of([row]))

    assert paper.figure(row, "Figure 1. Qualitative results.").comparison is one_scene
