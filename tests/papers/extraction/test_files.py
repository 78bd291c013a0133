"""Files that cannot be used, the images made of those that can, and extraction to JSON."""

import io
import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pymupdf
import pytest
from PIL import Image

from papers.extraction.batch import extract_files
from papers.extraction.document import MAX_PAGES
from papers.extraction.geometry import Rect
from papers.extraction.paper import extract_paper
from papers.extraction.render import FIGURE_LONGEST_SIDE, PAGE_LONGEST_SIDE, render_figures, render_pages
from papers.proposals import UnreadableFileError
from taxonomy.codebook import starter_codebook
from tests.papers.extraction.pictures import photo
from tests.papers.extraction.typesetting import LEFT, TITLE, Paper

BOX = Rect(100.3, 100.7, 200.3, 150.7)


def assert_refused(path: Path, cause: str) -> None:
    with pytest.raises(UnreadableFileError, match=cause):
        extract_paper(path, starter_codebook())


def decoded(file: bytes) -> Image.Image:
    return Image.open(io.BytesIO(file))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda pdf: b"", "empty"),
        (lambda pdf: b"<html>Please sign in</html>", "not a PDF"),
        (lambda pdf: pdf[: len(pdf) * 9 // 10], "truncated"),
        (lambda pdf: pdf + b"90 0 obj\n<< /Length 900 >>\nstream\n", "truncated"),
        (lambda pdf: b"%PDF-1.7\nnothing\n%%EOF", "damaged"),
    ],
)
def test_a_spoilt_file_is_refused(paper: Paper, spoil: Callable[[bytes], bytes], cause: str) -> None:
    path = paper.save()
    path.write_bytes(spoil(path.read_bytes()))

    assert_refused(path, cause)


def test_only_a_password_to_open_is_an_obstacle(paper: Paper) -> None:
    encryption = pymupdf.mupdf.PDF_ENCRYPT_AES_256
    paper.document.save(paper.path, encryption=encryption, owner_pw="owner", permissions=0)
    assert extract_paper(paper.path, starter_codebook()).title == TITLE

    paper.document.save(paper.path, encryption=encryption, owner_pw="owner", user_pw="reader")
    assert_refused(paper.path, "needs a password")


def test_a_scan_is_refused_despite_its_stamps(paper: Paper) -> None:
    paper.document.delete_pages(0, 1)
    for _ in range(4):
        paper.new_page()
        paper.picture(Rect(0, 0, 612, 792)).label(Rect(50, 770, 550, 785), "Downloaded from the university library")

    assert_refused(paper.save(), "no text layer")


def test_too_many_pages(paper: Paper) -> None:
    for _ in range(MAX_PAGES - 1):
        paper.document.new_page()

    assert_refused(paper.save(), "1,001 pages")


@pytest.mark.parametrize(("pixels", "width"), [(60, 278), (900, 900), (6000, FIGURE_LONGEST_SIDE)])
def test_a_figure_is_drawn_at_its_pictures_resolution_within_limits(paper: Paper, pixels: int, width: int) -> None:
    paper.picture(BOX, Image.new("RGB", (pixels, pixels // 2), "black"))

    [images] = render_figures(paper.save(), [(2, BOX)])

    assert decoded(images.printed).size == (images.width, images.height) == (width, width // 2)
    assert np.asarray(decoded(images.printed)).max() < 10, "the grid takes in paper beyond the box"
    assert images.clean is None


@pytest.mark.parametrize("rotation", [0, 90])
def test_the_clean_image_lacks_marks_drawn_over_the_pictures(paper: Paper, rotation: int) -> None:
    paper.picture(BOX, Image.new("RGB", (200, 100), "black"))
    paper.page.draw_circle((150, 125), 15, color=(1, 0, 0), width=2)
    paper.page.insert_text((105, 115), "Ours", color=(0, 1, 0))
    paper.page.set_rotation(rotation)

    [images] = render_figures(paper.save(), [(2, tuple(pymupdf.Rect(BOX) * paper.page.rotation_matrix))])

    assert images.clean
    assert np.asarray(decoded(images.printed)).max(axis=(0, 1))[:2].tolist() == [255, 255]
    assert np.asarray(decoded(images.clean)).max() < 10


def test_labels_beside_the_pictures_need_no_clean_image(paper: Paper) -> None:
    paper.picture(BOX).label(Rect(100, 152, 200, 165), "Ours")
    paper.page.draw_rect(BOX, width=0.5)
    paper.page.draw_circle((400, 125), 15)

    images = render_figures(paper.save(), [(2, BOX.grown(20)), (2, (380, 100, 420, 150))])

    assert [image.clean for image in images] == [None, None]


def test_the_ground_of_a_two_colour_picture_is_no_mark(paper: Paper) -> None:
    paper.page.draw_rect(BOX, color=None, fill=(0, 0, 0.5))
    [contents] = paper.page.get_contents()
    stencil = b" q 1 0 0 rg 100 0 0 50 100.3 641.3 cm BI /IM true /W 8 /H 1 /F /AHx ID 0F> EI Q"
    paper.document.update_stream(contents, paper.document.xref_stream(contents) + stencil)

    [images] = render_figures(paper.save(), [(2, BOX)])

    assert np.asarray(decoded(images.printed))[50, [50, 250]].argmax(axis=1).tolist() == [0, 2], "red, then blue"
    assert images.clean is None


def test_pages_are_drawn_as_displayed_within_a_cap(paper: Paper) -> None:
    paper.page.set_rotation(90)
    paper.new_page(14000, 7000)

    pages = [decoded(file) for file in render_pages(paper.save())]

    assert [page.size for page in pages] == [(935, 1210), (1210, 935), (PAGE_LONGEST_SIDE, PAGE_LONGEST_SIDE // 2)]
    assert {page.format for page in pages} == {"JPEG"}


def test_each_file_of_a_batch_succeeds_or_fails_alone(paper: Paper, tmp_path: Path) -> None:
    good = paper.picture(BOX, photo(1)).caption(LEFT, 160, "Figure 1. Ours is less blurry than the baseline.").save()
    broken, missing, namesake = tmp_path / "broken.pdf", tmp_path / "missing.pdf", tmp_path / "other" / "Paper.pdf"
    broken.write_text("text")

    errors = dict(extract_files([good, broken, missing, namesake], tmp_path / "out"))

    assert errors[good] is None
    assert "not a PDF" in str(errors[broken])
    assert "No such file" in str(errors[missing])
    assert "overwrite" in str(errors[namesake])
    [written] = (tmp_path / "out").iterdir()
    record = json.loads(written.read_text())
    [figure] = record["figures"]
    assert (written.name, record["file"], record["title"]) == ("paper.json", "paper.pdf", TITLE)
    assert set(figure["panels"][0]) == {"box", "label", "role", "group", "zoom"}
    assert "Blur" in figure["claims"][0]["leaves"]


def test_a_file_that_takes_too_long_is_given_up(paper: Paper, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("papers.extraction.batch.SECONDS_PER_FILE", 0.01)
    for _ in range(500):
        paper.document.fullcopy_page(0)

    [(_, error)] = extract_files([paper.save()], tmp_path / "out")

    assert "took over 0.01 seconds" in str(error)
    assert list((tmp_path / "out").iterdir()) == []
