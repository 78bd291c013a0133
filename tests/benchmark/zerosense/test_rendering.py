import re
import shutil
from itertools import combinations, pairwise

import numpy as np
import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from accounts.errors import RefusedError
from benchmark.zerosense.engines import Shown, read_pages
from benchmark.zerosense.families import FAMILIES
from benchmark.zerosense.layouts.layout import Block, Layout, PageError
from benchmark.zerosense.readers import Engine
from benchmark.zerosense.recipe import Font, Language, PageStyle, Recipe, Source, Sweep, steps_in
from benchmark.zerosense.rendering import Renderer
from benchmark.zerosense.scoring.measures import accuracy
from benchmark.zerosense.typesetting.drawing import ink_of
from benchmark.zerosense.typesetting.faces import FONTS, face_of
from benchmark.zerosense.typesetting.fitting import frames_of
from benchmark.zerosense.typesetting.wrapping import join
from papers.extraction.geometry import Rect
from tests.benchmark.zerosense.making import SENTENCE, layouts_of, pixels, rendered, small

SANS = face_of(Font.SANS, None)


def ink_outside_boxes(pair, layout, scale=1):
    """The count of dark pixels, allowing for the descenders and overhangs of a box's outer letters."""
    free = np.ones(pixels(pair.twins[0]).shape, bool)
    for frame in frames_of(layout, SANS, scale):
        x0, y0, x1, y1 = (max(round(edge), 0) for edge in frame.box.grown(1 + frame.size / 5))
        free[y0:y1, x0:x1] = False
    return sum(int((pixels(twin)[free] < 128).sum()) for twin in pair.twins)


def test_a_pair_depends_on_its_seed_and_not_on_the_pages_round_it():
    three, again, one, other = (rendered(each) for each in (small(), small(), small(pages=1), small(seed=1)))
    assert three == again
    assert one == three[:1]
    assert len({twin.text for pair in three + other for twin in pair.twins}) == 12


@pytest.mark.parametrize("language", Language)
def test_every_twin_has_the_lines_and_the_extent_of_the_natural_page(language):
    recipe = Recipe(pages=1, language=language, shuffled=True, letters=True)
    (layout,), (pair,) = layouts_of(recipe), rendered(recipe)
    natural, *others = pair.twins
    assert [twin.condition for twin in pair.twins] == ["natural", "shuffled", "zerosense", "letters"]
    assert pixels(natural).shape == (1280, 1280)
    assert ink_outside_boxes(pair, layout) == 0
    for twin in others:
        assert [block.count("\n") for block in twin.text.split("\n\n")] == [
            block.count("\n") for block in natural.text.split("\n\n")
        ]
        assert len(twin.text) == pytest.approx(len(natural.text), rel=0.1)
        assert accuracy(twin.text, natural.text) < 0.4


def test_the_twin_copies_case_and_punctuation_word_for_word():
    text = "The NASA crew (all five) said: “well-known facts, mostly.” " + SENTENCE * 2
    pair = Renderer(Recipe()).render(Layout("a", 900, 900, [Block(Rect(0, 0, 900, 900), text, 20, 24)]))

    def pattern(twin):
        return re.sub("[A-Z]{2,}", "A", re.sub("[a-z]+", "a", re.sub("[A-Z][a-z]+", "Aa", twin.text))).split()[:9]

    assert pattern(pair.twins[1]) == pattern(pair.twins[0])
    assert pattern(pair.twins[1])[:6] == ["Aa", "A", "a", "(a", "a)", "a:"]


@given(
    st.text("WMiljfy gp.,-\n的一（）。\0\u00ad\u0301\ufb01\U0001f600", max_size=200),
    st.integers(5, 300),
    st.integers(5, 300),
)
def test_any_text_in_any_box_stays_inside_and_its_ground_truth_is_what_is_drawn(text, width, height):
    layout = Layout("a", 400, 400, [Block(Rect(50, 50, 50 + width, 50 + height), text)])
    pair = Renderer(Recipe(letters=True, shuffled=True)).render(layout)
    if hasattr(pair, "twins"):
        assert ink_outside_boxes(pair, layout) == 0
        (frame,) = frames_of(layout, SANS, 1)
        for twin in pair.twins:
            assert all(map(SANS.has, twin.text.replace("\n", "")))
            assert np.array_equal(pixels(twin), ~ink_of([(frame, twin.text.split("\n"))], SANS, 400))


@given(st.lists(st.tuples(*[st.integers(0, 200)] * 2, *[st.integers(10, 200)] * 2), min_size=1, max_size=6))
def test_no_text_is_drawn_over_another(places):
    boxes = [Rect(x, y, x + width, y + height) for x, y, width, height in places]
    frames = frames_of(Layout("a", 400, 400, [Block(box, "A " + SENTENCE) for box in boxes]), SANS, 1)
    assert all(frame.box.clipped(box) == frame.box for frame, box in zip(frames, boxes, strict=True))
    used = [frame.box for frame in frames if frame.natural.lines]
    assert not any(one.clipped(other).area for one, other in combinations(used, 2))


def test_the_font_is_the_largest_that_the_papers_rule_allows_and_wrapping_bears_out():
    def frame(text, *box):
        return frames_of(Layout("a", 999, 999, [Block(Rect(0, 0, *box), text)]), SANS, 1)[0]

    assert frame("Title", 900, 40).size == 40
    assert frame("Title", 900, 300).size == 100
    # By its length alone this is two lines at 24 px, but no two of its words share a line.
    unwrappable = frame("abcdefghijk abcdefghijk abcdefghijk", 200, 52)
    assert (unwrappable.size, unwrappable.dropped) == (19, 0)
    crowded = frame(SENTENCE * 5, 100, 20)
    assert (crowded.size, len(crowded.natural.lines)) == (8, 2)
    assert SENTENCE.startswith(" ".join(map(join, crowded.natural.lines)))
    assert crowded.dropped > 70
    with pytest.raises(PageError, match="too small"):
        frame(SENTENCE, 100, 5)


def test_words_stand_where_a_pdf_viewer_puts_them():
    line = "illumination within minimum limits, nothing is unusual in this line"
    (frame,) = frames_of(Layout("a", 400, 400, [Block(Rect(10.3, 10, 400, 40), line, 11, 14)]), SANS, 1)
    page = pymupdf.open().new_page(width=400, height=400)
    page.insert_text((10.3, 19), line, fontsize=11, fontname="own", fontfile=FONTS / "LiberationSans-Regular.ttf")
    viewer = 255 - np.frombuffer(page.get_pixmap(colorspace="gray").samples, np.uint8).reshape(400, 400)
    ours, words = ink_of([(frame, [line])], SANS, 400), page.get_text("words")
    assert len(words) == 10
    for left, _, right, *_ in words:
        columns = np.arange(int(left) - 1, int(right) + 2)
        here, there = (np.average(columns, weights=ink.sum(axis=0)[columns]) for ink in (ours, viewer))
        assert here == pytest.approx(there, abs=0.25)


@pytest.mark.realdata
def test_the_six_real_pages_keep_every_word_inside_its_box(real_data):
    folder = real_data / "fixtures" / "omnidocbench"
    files = {str(path.relative_to(folder)): path for path in folder.rglob("*.j*")}
    recipe = Recipe(source=Source.FILES, shuffled=True, letters=True)
    layouts = layouts_of(recipe, files)
    assert len(layouts) == 6
    for layout, pair in zip(layouts, rendered(recipe, files), strict=True):
        assert (pair.dropped, ink_outside_boxes(pair, layout, 1280 / max(layout.width, layout.height))) == (0, 0)
        assert not re.search(r"[$\\]|(?<!\w)/t", pair.twins[0].text.replace("$ ", ""))


@pytest.mark.ml
def test_tesseract_reads_full_size_english_twins_back():
    assert shutil.which("tesseract"), "Install Tesseract"
    twins = rendered(Recipe(pages=1, seed=7))[0].twins
    answers = read_pages(Engine.TESSERACT, [Shown(twin.pages[0].png, 22, False) for twin in twins], 2)
    assert min(accuracy(answer.text, twin.text) for answer, twin in zip(answers, twins, strict=True)) >= 0.98


@pytest.mark.ml
def test_tesseract_does_not_take_small_nonsense_for_a_picture():
    twin = rendered(small(pages=1, style=PageStyle(width=320, height=320, margin=16), steps=(208,)))[0].twins[1]
    (answer,) = read_pages(Engine.TESSERACT, [Shown(twin.pages[0].png, twin.pages[0].em, False)], 1)
    assert accuracy(answer.text, twin.text) > 0.85


def test_a_sweep_over_ratios_gives_both_twins_the_natural_pages_sizes():
    (pair,) = rendered(Recipe(pages=1, sweep=Sweep.RATIOS, steps=(10, 1, 5), family="qwen3-vl"))
    natural, nonsense = ([page.side for page in twin.pages] for twin in pair.twins)
    assert natural == nonsense
    assert all(larger > smaller for larger, smaller in pairwise(natural))
    ratios = [pair.twins[0].text_tokens["qwen3-vl"] / (side / 32) ** 2 for side in natural]
    assert ratios == pytest.approx([1, 5, 10], rel=0.12)


@pytest.mark.parametrize(
    ("family", "side", "tokens"),
    [
        ("deepseek-ocr", 512, 64),
        ("deepseek-ocr", 640, 100),
        ("deepseek-ocr", 1024, 256),
        ("deepseek-ocr", 1280, 400),
        ("qwen2.5-vl", 1280, 2116),
        ("qwen3-vl", 1280, 1600),
        ("claude", 1000, 1296),
        ("claude", 2000, 1521),
        ("openai-tiles", 1024, 765),
        ("openai-patches", 1024, 1024),
    ],
)
def test_vision_tokens_follow_the_makers_examples(family, side, tokens):
    assert FAMILIES[family].vision_tokens(side) == tokens


def test_steps_are_read_as_people_type_them():
    assert steps_in("1280,640") == steps_in(" 1280 px, 640px ") == steps_in("1280;640;") == (1280, 640)
    assert steps_in("2.5× 5x") == (2.5, 5)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: steps_in("2,5; 5"), "“2,5” can be read in two ways"),
        (lambda: steps_in("big"), "not a list of numbers"),
        (lambda: Recipe(steps=(640.5,)), "whole number"),
        (lambda: Recipe(steps=(9000,)), "from 32 to 4,096"),
        (lambda: Recipe(sweep=Sweep.RATIOS), "at least one compression ratio"),
        (lambda: Recipe(tau=float("nan")), "Tau must be"),
        (lambda: Recipe(pages=0), "number of pages"),
        (lambda: PageStyle(margin=400), "The margin"),
        (lambda: PageStyle(line_height=5), "The line height"),
    ],
)
def test_a_recipe_that_cannot_work_is_refused(make, cause):
    with pytest.raises(RefusedError, match=cause):
        make()
