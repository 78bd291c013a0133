"""Titles, venues, passages and claims."""

from pathlib import Path

import pymupdf
import pytest

from papers.extraction.geometry import Rect
from papers.extraction.label_text import split_label
from papers.extraction.paper import propose_region
from papers.extraction.spelling import Spelling
from papers.task_types import TASK_TYPES, suggest_task_type
from taxonomy.codebook import starter_codebook
from tests.papers.extraction.typesetting import FILLER, METHODS, TITLE, WIDE, Paper, assert_boxes, grid, left_of, under

CLAIM = "While SwinIR blurs the fence, our method recovers its thin wires with fewer artifacts."


def with_figure(paper: Paper, caption: str = "Figure 2. Visual comparison.") -> list[Rect]:
    [row] = grid(1, 5)
    paper.examples([row]).labels([under(box) for box in row], METHODS).caption(WIDE, 180, caption)
    return row


def test_title_of_two_lines_beside_a_larger_arxiv_stamp(paper: Paper) -> None:
    paper.page = paper.document[0]
    paper.label(Rect(50, 100, 550, 120), "by Image Denoising", 16).label(Rect(50, 135, 550, 150), "Ann Author", 12)
    found = paper.label(left_of(Rect(35, 200, 40, 600)), "arXiv:2403.01234v2 [cs.CV] 5 Mar 2024", 20).extract()

    assert (found.title, found.venue, found.year) == (f"{TITLE} by Image Denoising", "arXiv", 2024)
    assert (found.task_type, found.page_sizes) == ("image_restoration", [(612, 792)] * 2)


@pytest.mark.parametrize(
    ("top", "imprint", "expected"),
    [
        (30, "Published as a conference paper at ICLR 2024", ("ICLR", 2024)),
        (30, "IEEE TRANSACTIONS ON IMAGE PROCESSING, VOL. 30, 2021", ("TIP", 2021)),
        (30, "International Joint Conference on Artificial Intelligence (IJCAI-20)", ("IJCAI", 2020)),
        (730, "35th Conference on Neural Information Processing Systems (NeurIPS 2021).", ("NeurIPS", 2021)),
        (300, "We extend our paper from CVPR 2019.", ("", None)),
    ],
)
def test_venue_is_read_from_the_margins(paper: Paper, top: int, imprint: str, expected: tuple[str, int | None]) -> None:
    paper.page = paper.document[0]
    found = paper.text(Rect(50, top, 550, top + 20), imprint, size=9).extract()

    assert (found.venue, found.year) == expected


def test_a_paragraph_is_whole_across_columns_and_hyphens(paper: Paper) -> None:
    paper.text(
        Rect(50, 600, 290, 700),
        f"{FILLER}It keeps all of the fine details in every recon-",
        align=pymupdf.TEXT_ALIGN_RIGHT,
    )
    paper.text(
        Rect(310, 100, 550, 200), f"struction, and is state-\nof-the-art among state-of-the-art methods. {FILLER}"
    )
    passage = paper.extract().passages[-1]

    assert "every reconstruction, and is state-of-the-art among" in passage.text
    assert (passage.page, round(passage.box[2])) == (2, 290)


def test_the_best_claim_may_follow_the_mention(paper: Paper) -> None:
    with_figure(paper)
    other = "As Fig. 3 shows, our method gives sharper and cleaner colours than others."
    paper.text(Rect(50, 300, 290, 500), f"We show results against Li et al. [4] in Figs. 1-2. {CLAIM} {FILLER}{other}")
    found = paper.extract()
    claim = found.figures[0].proposals.claims[0]

    assert (claim.text, claim.page) == (CLAIM, 2)
    assert Rect(*claim.box).share_in(Rect(49, 298, 291, 340)) == 1
    assert "Detail" in [starter_codebook().leaf_by_key[key].name for key in claim.leaves]
    assert all(any(c.text in passage.text for passage in found.passages) for c in found.figures[0].proposals.claims)


def test_a_claim_in_the_caption_comes_without_the_figures_number(paper: Paper) -> None:
    with_figure(paper, f"Figure 2. {CLAIM} Best viewed in colour and zoomed in.")

    assert paper.extract().figures[0].proposals.claims[0].text == CLAIM


def test_a_region_drawn_by_hand_gets_panels_and_only_printed_claims(paper: Paper) -> None:
    row = with_figure(paper, "An uncaptioned strip.")
    paper.text(Rect(50, 300, 290, 500), f"The results are given in Figure 7. {CLAIM}")
    typed = "Figure 7. Ours is sharper and cleaner than every baseline."

    found = propose_region(paper.save(), starter_codebook(), 2, (95, 95, 470, 175), "7", typed)

    assert_boxes([panel.box for panel in found.panels], row)
    assert [panel.label for panel in found.panels] == METHODS
    assert found.claims[0].text == CLAIM
    assert not any("every baseline" in claim.text for claim in found.claims)


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("(b) DnCNN [34]", ("b", "DnCNN [34]")),
        ("c) Ours: 29.89|0.83|29.53", ("c", "Ours")),
        ("N2V(1) (28.19dB)", ("", "N2V(1)")),
        ("GT (PSNR/SSIM)", ("", "GT")),
        ("Li et al.", ("", "Li et al.")),
        ("SD 1.5", ("", "SD 1.5")),
        ("λ = 0.1", ("", "λ = 0.1")),
        ("0.1 " * 60 + "epochs", ("", "0.1 " * 60 + "epochs")),
        ("31.20 / 0.912", ("", "")),
    ],
)
def test_keys_and_scores_are_no_part_of_a_name(label: str, expected: tuple[str, str]) -> None:
    assert split_label(label) == expected


def test_ocr_takes_the_papers_spelling_of_lookalike_letters_only() -> None:
    spelling = Spelling("We compare with SDXL and SwinIR-L.")

    assert [spelling.correct(word) for word in ("SDXI", "0urs", "SwinIR-S")] == ["SDXL", "Ours", "SwinIR-S"]


@pytest.mark.parametrize(
    ("title", "abstract", "expected"),
    [
        ("Gaussian Splatting SLAM", "", "slam_localization"),
        ("Animatable Avatars with Radiance Fields", "", "human_avatar"),
        ("Seeing Further", "We study monocular depth estimation. Depth estimation is hard.", "depth_estimation"),
        ("On Sorting Networks", "Hand-crafted rules are brittle.", "other"),
    ],
)
def test_task_type(title: str, abstract: str, expected: str) -> None:
    assert suggest_task_type(title, abstract) == expected
    assert expected in TASK_TYPES


def test_a_title_in_a_journals_banner_is_passed_over(tmp_path: Path) -> None:
    paper = Paper(tmp_path)
    paper.page = paper.document[0]
    paper.label(Rect(50, 30, 550, 55), "Pattern Recognition", 20).label(Rect(50, 58, 550, 70), "journal homepage: x")

    assert paper.extract().title == TITLE
