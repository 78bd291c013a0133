import io
import json

import numpy as np
import pymupdf
import pytest
from PIL import Image

from accounts.errors import RefusedError
from benchmark.zerosense.layouts.merging import Piece, paragraphs_of
from benchmark.zerosense.layouts.scans import corrected
from benchmark.zerosense.made import Problem
from benchmark.zerosense.recipe import PageStyle
from benchmark.zerosense.scoring.measures import accuracy
from benchmark.zerosense.typesetting.faces import FONTS
from papers.extraction.geometry import Rect
from tests import pdfs
from tests.benchmark.zerosense.making import SENTENCE, annotated, from_files, layouts_of, pixels, png, rendered, small

GOOD = annotated("good.png", ((20, 500, 380, 780), SENTENCE))
CHINESE = "渡船每天早上七点离开小岛，六点半的时候，大多数乘客已经站在码头上了。"


def words_in(twin):
    return " ".join(twin.text.split())


def test_an_annotated_page_takes_its_size_from_its_image_and_is_padded(tmp_path):
    page = annotated(
        "good.png", ((20, 500, 380, 780), "Second, at $ 55^{\\circ} $ for $5 or $6."), ((20, 20, 380, 60), "\\t First")
    )
    page["layout_dets"][0]["order"] = 9
    (pair,) = rendered(*from_files(tmp_path, {"a.json": [page], "images/Good.PNG": png()}))
    assert words_in(pair.twins[0]) == "First Second, at 55° for $5 or $6."
    rows, columns = np.nonzero(pixels(pair.twins[0]) < 128)
    assert columns.max() <= 380 * 1.6 < 500 * 1.6 < rows.max()


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (annotated("bad.png"), "It has no text."),
        (annotated("bad.png", ((20, 20, 380, 60), "12 - 4")), "It has no text."),
        (annotated("bad.png", ((20, 20, 700, 60), SENTENCE)), "The box (20, 20, 700, 60) lies outside the page"),
        (annotated("bad.png", ((20, 20, 22, 22), SENTENCE)), "Its boxes are too small"),
        (
            annotated("bad.png", ((20, 20, 380, 99), "Паром уходит с острова в семь")),
            "neither the Latin nor the Chinese",
        ),
        (annotated("bad.png", ((20, 20, 380, 99), "नाव सात बजे निकलती है")), "The font lacks its script"),
        (annotated("bad.png", ((20, 20, "NaN", 60), SENTENCE)), "at `$.layout_dets[0].poly[2]`"),
        (annotated("gone.png", ((20, 20, 380, 60), SENTENCE)), "Its image is missing"),
        (annotated("cut.png", ((20, 20, 380, 60), SENTENCE)), "damaged or cut short"),
    ],
)
def test_a_bad_page_is_named_with_its_cause_and_the_others_go_on(tmp_path, page, cause):
    contents = {"a.json": [page, GOOD], "good.png": png(), "bad.png": png(), "cut.png": png()[:200]}
    problem, pair = rendered(*from_files(tmp_path, contents))
    assert problem.name == ("a.json, entry 1" if "poly" in cause else page["page_info"]["image_path"])
    assert cause in problem.cause
    assert words_in(pair.twins[0]) == SENTENCE


def test_files_that_are_not_what_they_seem_are_each_named(tmp_path):
    contents = {"a.json": b"{", "b.json": [1], "c.json": [GOOD, {"layout_dets": 3}], "good.png": png(), "e.txt": b" "}
    found = rendered(*from_files(tmp_path, contents | {"d.pdf": pdfs.encrypted(), "f.pdf": pdfs.scanned()}))
    causes = {each.name: each.cause for each in found if isinstance(each, Problem)}
    assert list(causes) == ["a.json", "b.json", "c.json, entry 2", "d.pdf", "f.pdf, page 1", "e.txt"]
    assert "neither OmniDocBench" in causes["a.json"]
    assert "password" in causes["d.pdf"]
    assert "add its pages as images" in causes["f.pdf, page 1"]
    assert len(found) == len(causes) + 1


def test_an_own_font_is_used_alone(tmp_path):
    font = (FONTS / "LiberationSerif-Regular.ttf").read_bytes()
    contents = {"en.txt": SENTENCE.encode(), "zh.txt": CHINESE.encode()}
    english, chinese = rendered(*from_files(tmp_path, contents | {"mine.ttf": font}))
    assert (chinese.name, chinese.cause[:25]) == ("zh.txt, page 1", "The font lacks its script")
    assert english.twins[0].pages == rendered(*from_files(tmp_path, contents, font="serif"))[0].twins[0].pages
    with pytest.raises(RefusedError, match="font file cannot be read"):
        rendered(*from_files(tmp_path, contents | {"other.ttf": font[:100]}))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((f"“Café” – {SENTENCE}\r\n\r\n{SENTENCE}", each) for each in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *((CHINESE * 3, each) for each in ("utf-8", "gb18030")),
    ],
)
def test_plain_text_flows_over_pages_in_any_usual_encoding(tmp_path, text, encoding):
    style = PageStyle(width=100, height=80, margin=5, font_size=10, line_height=12, dpi=72)
    pairs = rendered(*from_files(tmp_path, {"a.txt": text.encode(encoding)}, style=style))
    assert len(pairs) > 1
    assert "".join("".join(pair.twins[0].text.split()) for pair in pairs) == "".join(text.split())
    assert {(page.side, page.em) for pair in pairs for page in pair.twins[0].pages} == {(100, 10)}


def test_a_pdf_gives_its_running_text_and_a_background_without_any_text(tmp_path):
    document = pymupdf.open(stream=pdfs.paper())
    document[0].draw_rect((0, 730, 612, 792), fill=(0, 0, 0.3))
    recipe, files = from_files(tmp_path, {"a.pdf": document.tobytes()}, inpaint=True)
    natural, nonsense = rendered(recipe, files)[0].twins
    assert pdfs.CAPTION in words_in(natural)
    assert pdfs.CLAIM in words_in(natural)
    assert "OldNet" not in natural.text

    def at(twin, box):
        x0, y0, x1, y1 = (round(edge * 1280 / 792) for edge in box)
        return pixels(twin)[y0:y1, x0:x1]

    assert at(nonsense, (pdfs.LEFT, pdfs.TOP - 16, 520, pdfs.TOP - 1)).min() == 255
    assert np.array_equal(at(natural, pdfs.tile_box(0, 3)), at(nonsense, pdfs.tile_box(0, 3)))
    assert at(nonsense, pdfs.tile_box(0, 3)).std() > 10
    assert at(nonsense, (5, 740, 600, 790)).max() < 90


def test_pages_are_spread_over_the_pdfs(tmp_path):
    document = pymupdf.open(stream=pdfs.paper())
    for _ in range(3):
        document.fullcopy_page(0)
    found = layouts_of(*from_files(tmp_path, {f"{name}.pdf": document.tobytes() for name in "abc"}, pages=4))
    assert sorted(sum(page.name.startswith(name) for page in found) for name in "abc") == [1, 1, 2]


def test_inpainting_removes_the_old_text_and_writes_in_white_on_a_dark_ground(tmp_path):
    image = Image.new("RGB", (400, 800), (20, 30, 90))
    image.paste("yellow", (300, 750, 370, 753))
    page = annotated("good.png", ((20, 500, 380, 780), "Short"))
    twin = rendered(*from_files(tmp_path, {"a.json": page, "good.png": png(image)}, inpaint=True))[0].twins[0]
    assert np.abs(pixels(twin)[1150:1240, :630].astype(int) - (20, 30, 90)).max() < 12
    assert pixels(twin)[800:950, :630].min(axis=2).max() == 255
    assert pixels(twin)[:, 640:].min() == 255


def test_word_boxes_merge_into_columns_lines_and_paragraphs():
    words = [
        Piece(Rect(left + 50 * at, top, left + 50 * at + 44, top + 10), f"{name}{top}.{at}")
        for name, left in (("L", 0), ("R", 156))
        for top in (0, 13, 50, 63)
        for at in range(3)
    ]
    found = paragraphs_of(words[::-1])
    assert [(each.box, each.text.split()[0], len(each.text.split())) for each in found] == [
        ((0, 0, 144, 23), "L0.0", 6),
        ((0, 50, 144, 73), "L50.0", 6),
        ((156, 0, 300, 23), "R0.0", 6),
        ((156, 50, 300, 73), "R50.0", 6),
    ]
    assert [each.text for each in paragraphs_of(words[:3])] == ["L0.0 L0.1 L0.2"]


def test_a_records_true_text_is_shared_among_the_paragraphs():
    read = ["Tbe ferry 1eaves", "17", "at sevem o'clock"]
    assert corrected(read, "The ferry leaves\nat seven o'clock") == ["The ferry leaves", "17", "at seven o'clock"]


def test_images_and_fox_records_are_laid_out_by_ocr(tmp_path):
    source = rendered(small(pages=1, steps=(360,)))[0].twins[0]
    image = source.pages[0].png
    scan, blank = rendered(*from_files(tmp_path, {"a.png": image, "b.png": png(Image.new("L", (99, 99), 255))}))
    assert accuracy(scan.twins[0].text, source.text) > 0.98
    assert blank == Problem("b.png", "OCR found no text on it.")

    truth = source.text.replace("e", "é", 1)
    record = {"image": "1.png", "conversations": [{"from": "human", "value": "OCR"}, {"from": "gpt", "value": truth}]}
    contents = {"fox/en_page_ocr.json": json.dumps([record]).encode("utf-8-sig"), "fox/en_pdf_png/1.png": image}
    (pair,) = rendered(*from_files(tmp_path, contents | {"fox/cn_pdf_png/1.png": png()}))
    assert words_in(pair.twins[0]) == " ".join(truth.split())
    assert Image.open(io.BytesIO(pair.twins[1].pages[0].png)).size == (1280, 1280)
