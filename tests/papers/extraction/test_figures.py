"""Figures and their captions, in each kind of page layout."""

from pathlib import Path

import pymupdf
import pytest

from papers.extraction.geometry import Rect, hull
from tests.papers.extraction.pictures import shape
from tests.papers.extraction.typesetting import FILLER, LEFT, RIGHT, WIDE, Paper, assert_boxes, cells, grid, over

IN_LEFT, IN_RIGHT = Rect(50, 100, 290, 220), Rect(310, 100, 550, 220)
LONG_CAPTION = f"Figure 1. {FILLER * 2}".strip()


def assert_figures(paper: Paper, expected: dict[str, Rect]) -> None:
    figures = paper.extract().figures
    assert [figure.caption for figure in figures] == list(expected)
    for figure, box in zip(figures, expected.values(), strict=True):
        assert_boxes([figure.box], [box])


def test_each_column_keeps_its_own_figure(paper: Paper) -> None:
    paper.picture(IN_LEFT).caption(LEFT, 228, LONG_CAPTION).picture(IN_RIGHT).caption(RIGHT, 228, "Figure 2. A view.")

    assert_figures(paper, {LONG_CAPTION: IN_LEFT, "Figure 2. A view.": IN_RIGHT})


def test_a_caption_does_not_run_on_into_the_text_close_under_it(paper: Paper) -> None:
    paper.picture(IN_LEFT).caption(LEFT, 228, "Figure 1. A view.").prose(Rect(50, 242, 290, 400))

    assert_figures(paper, {"Figure 1. A view.": IN_LEFT})


def test_text_over_and_beside_a_figure_stays_out_of_it(paper: Paper) -> None:
    box = IN_LEFT.moved(0, 100)
    paper.prose(Rect(50, 90, 290, 198)).picture(box).caption(LEFT, 328, LONG_CAPTION).prose(Rect(310, 90, 550, 500))

    assert_figures(paper, {LONG_CAPTION: box})


def test_a_short_caption_gets_the_whole_of_a_wide_figure_with_its_labels(paper: Paper) -> None:
    rows = grid(2, 6, corner=(70, 100))
    paper.examples(rows).labels([over(box) for box in rows[0]], "ABCDEF").caption(WIDE, 232, "Fig. 1. Results.")

    assert_figures(paper, {"Fig. 1. Results.": hull([*cells(rows), over(rows[0][0])])})


@pytest.mark.parametrize(
    ("start", "number"),
    [
        ("Fig. 3.", "3"),
        ("Fig. 3", "3"),
        ("Figure 12:", "12"),
        ("FIGURE 4.", "4"),
        ("Figure S1:", "S1"),
        ("Fig. A2:", "A2"),
        ("Figure 2.10:", "2.10"),
        ("Figure B.3.", "B.3"),
        ("Supplementary Figure 5 |", "5"),
    ],
)
def test_numbering(paper: Paper, start: str, number: str) -> None:
    [figure] = paper.picture(IN_LEFT).caption(LEFT, 228, f"{start} Some results.").extract().figures

    assert (figure.number, figure.page) == (number, 2)


@pytest.mark.parametrize(
    "text",
    ["Figure 3 shows the results.", "and the results of this are shown in the last row of\nFigure 3. Ours is best."],
)
def test_a_mention_at_the_start_of_a_line_is_no_caption(paper: Paper, text: str) -> None:
    paper.picture(IN_LEFT).text(Rect(50, 228, 290, 300), text)

    assert paper.extract().figures == []


@pytest.mark.parametrize(
    ("box", "column"), [(Rect(50, 100, 380, 260), (400, 550)), (Rect(220, 100, 550, 260), (50, 200))]
)
def test_side_caption(tmp_path: Path, box: Rect, column: tuple[int, int]) -> None:
    paper = Paper(tmp_path, [WIDE]).picture(box).caption(column, 150, LONG_CAPTION).prose(Rect(50, 280, 550, 400))

    assert_figures(paper, {LONG_CAPTION: box})


def test_caption_over_its_figure(paper: Paper) -> None:
    paper.caption(LEFT, 82, "Figure 1. A view.").picture(IN_LEFT).prose(Rect(50, 240, 290, 400))

    assert_figures(paper, {"Figure 1. A view.": IN_LEFT})


def test_caption_in_the_corner_of_its_figure(tmp_path: Path) -> None:
    top, corner = Rect(50, 100, 550, 160), Rect(190, 165, 550, 280)
    paper = Paper(tmp_path, [WIDE]).picture(top).picture(corner).caption((50, 180), 170, LONG_CAPTION)

    assert_figures(paper, {LONG_CAPTION: hull((top, corner))})


def test_figure_with_text_wrapped_round_it(tmp_path: Path) -> None:
    box = Rect(340, 200, 550, 320)
    paper = Paper(tmp_path, [WIDE]).prose(Rect(50, 100, 550, 195)).prose(Rect(50, 195, 330, 380))
    paper.picture(box).caption((340, 550), 326, "Figure 1: A view.")

    assert_figures(paper, {"Figure 1: A view.": box})


@pytest.mark.parametrize("caption_top", [84, 176])
def test_a_table_over_a_figure_is_left_out(paper: Paper, caption_top: int) -> None:
    box = Rect(50, 196, 290, 300)
    paper.caption(LEFT, caption_top, "Table 1. Scores.").table(Rect(50, 100, 290, 170))
    paper.picture(box).caption(LEFT, 306, "Figure 1. A view.")

    assert_figures(paper, {"Figure 1. A view.": box})


def test_stacked_figures(paper: Paper) -> None:
    lower = IN_LEFT.moved(0, 148)
    paper.picture(IN_LEFT).caption(LEFT, 226, "Figure 1. Above.").picture(lower).caption(LEFT, 374, "Figure 2. Below.")

    assert_figures(paper, {"Figure 1. Above.": IN_LEFT, "Figure 2. Below.": lower})


def test_teaser_under_the_authors(paper: Paper) -> None:
    box = Rect(50, 170, 550, 260)
    paper.page = paper.document[0]
    paper.label(Rect(50, 135, 550, 150), "Ann Author    Bo Writer", 12).label(
        Rect(50, 152, 550, 166), "Some University", 12
    )
    paper.picture(box).caption(WIDE, 266, "Figure 1. A teaser.")

    assert_figures(paper, {"Figure 1. A teaser.": box})


def test_running_head_and_its_rule_are_left_out(paper: Paper) -> None:
    for _ in range(3):
        paper.new_page()
        paper.text(Rect(50, 72, 550, 92), "Published as a conference paper").page.draw_line((50, 88), (550, 88))
    paper.picture(Rect(50, 95, 290, 150)).caption(LEFT, 156, "Figure 1. A view.")

    assert_figures(paper, {"Figure 1. A view.": Rect(50, 95, 290, 150)})


def test_a_vector_chart_is_a_figure_and_no_comparison(paper: Paper) -> None:
    paper.page.draw_rect(IN_LEFT)
    paper.page.draw_polyline([(60, 210), (150, 130), (280, 110)])
    paper.label(Rect(200, 180, 280, 195), "Ours")

    figure = paper.figure([IN_LEFT], "Figure 1. Comparison of training curves.")

    assert_boxes([figure.box], [IN_LEFT])
    assert (figure.comparison, figure.proposals.panels) == (False, [])


def test_a_bitmaps_blank_margin_is_left_out(paper: Paper) -> None:
    figure = paper.picture(IN_LEFT, shape(margin=0.25)).figure([IN_LEFT], "Figure 1. Overview of the framework.")

    assert_boxes([figure.box], [Rect(110, 130, 230, 190)], least=0.75)


def test_boxes_are_measured_from_the_crop_box(paper: Paper) -> None:
    paper.picture(IN_LEFT).caption(LEFT, 228, "Figure 1. A view.").page.set_cropbox((30, 40, 600, 700))

    assert_figures(paper, {"Figure 1. A view.": IN_LEFT.moved(-30, -40)})


@pytest.mark.parametrize(("rotation", "box"), [(90, Rect(572, 50, 692, 290)), (270, Rect(100, 322, 220, 562))])
def test_figure_set_sideways_on_the_displayed_page(paper: Paper, rotation: int, box: Rect) -> None:
    paper.picture(IN_LEFT).caption(LEFT, 228, "Figure 1. A view.").page.set_rotation(rotation)

    [figure] = paper.extract().figures

    assert_boxes([figure.box], [box])
    assert_boxes([panel.box for panel in figure.proposals.panels], [box])


def test_page_whose_rotation_makes_it_upright(paper: Paper) -> None:
    drawn = pymupdf.open()
    page, paper.page = paper.page, drawn.new_page(width=792, height=612)
    paper.page.draw_rect(IN_LEFT, fill=(0, 0, 1))
    paper.caption(LEFT, 228, "Figure 1. A view.")
    page.show_pdf_page(page.rect, drawn, rotate=90)
    page.set_rotation(90)

    assert_figures(paper, {"Figure 1. A view.": IN_LEFT})


def test_a_long_prompt_between_the_pictures_and_the_caption_is_part_of_the_figure(paper: Paper) -> None:
    paper.picture(IN_LEFT).page.insert_textbox((60, 222, 280, 300), FILLER * 2, fontsize=10, fontname="helv")
    [figure] = paper.caption(LEFT, 290, "Figure 1. A view.").extract().figures

    assert_boxes([figure.box], [IN_LEFT._replace(y1=280)])


def test_line_numbers_do_not_break_a_caption(paper: Paper) -> None:
    lines = ["Figure 1. A caption in a submission, which", *["runs on over one more line and then"] * 4, "ends."]
    paper.picture(IN_LEFT)
    for number, line in enumerate(lines):
        paper.page.insert_text((25, 235 + 11 * number), f"10{number}", fontsize=7)
        paper.caption(LEFT, 226 + 11 * number, line)

    assert_figures(paper, {" ".join(lines): IN_LEFT})
