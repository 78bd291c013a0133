import io
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageChops

from annotation.blind.layouts import Layout, compose_in
from papers.png import png_of

COLOURS = [(200, 0, 0), (0, 200, 0), (0, 0, 200), (200, 200, 0)]
REFERENCE = (0, 200, 200)


def crops(count, size):
    return [Image.new("RGB", size, colour) for colour in COLOURS[:count]]


def place_of(composite, colour):
    bands = [
        band.point(lambda value, wanted=wanted: 255 * (value == wanted))
        for band, wanted in zip(composite.split(), colour, strict=True)
    ]
    mask = ImageChops.darker(ImageChops.darker(bands[0], bands[1]), bands[2])
    return mask.getbbox(), mask.histogram()[255]


@given(st.integers(2, 4), st.tuples(st.integers(16, 1200), st.integers(16, 1200)), st.integers(0, 5))
def test_in_our_layout_every_crop_is_whole_in_reading_order_and_of_one_size(count, size, references):
    composite = compose_in(
        Layout.DEFAULT, crops(count, size), [("reference", Image.new("RGB", (40, 30), REFERENCE))] * references
    )
    places = [place_of(composite, colour) for colour in COLOURS[:count]]
    assert all(pixels == (right - left) * (bottom - top) for (left, top, right, bottom), pixels in places)
    assert len({pixels for _, pixels in places}) == 1
    corners = [(top, left) for (left, top, _, _), _ in places]
    assert corners == sorted(corners)
    assert bool(place_of(composite, REFERENCE)[1]) == bool(references)
    assert max(composite.size) <= 1568


@pytest.mark.parametrize(("count", "size"), [(2, (1048, 592)), (3, (1568, 592)), (4, (1048, 1176))])
def test_the_bench_layout_has_its_published_geometry(count, size):
    composite = compose_in(Layout.BENCH, crops(count, (1024, 1024)), [])
    assert composite.size == size
    assert place_of(composite, COLOURS[1]) == ((528, 72, 1040, 584), 512 * 512)
    assert (composite.getpixel((4, 4)), composite.getpixel((8, 8))) == ((255, 255, 255), (0, 0, 0))


def test_the_bench_layout_never_enlarges_and_puts_references_above():
    composite = compose_in(
        Layout.BENCH, crops(2, (100, 50)), [("reference", Image.new("RGB", (100, 50), REFERENCE))] * 4
    )
    assert composite.size == (3 * 100 + 32, 50 + 72 + 50 + 64 + 16)
    assert composite.getpixel((8, 8)) == (0x66, 0x66, 0x66)
    assert place_of(composite, COLOURS[0])[0] == (8, 194, 108, 244)


@pytest.mark.parametrize(("count", "size"), [(2, (1048, 528)), (3, (1048, 1048)), (4, (1048, 1048))])
def test_the_judge_layout_has_its_published_geometry(count, size):
    composite = compose_in(Layout.JUDGE, crops(count, (100, 50)), [])
    assert composite.size == size
    points = {
        (4, 4): (240, 240, 240),
        (12, 12): (0, 0, 0),
        (15, 15): (255, 255, 255),
        (300, 100): (255, 255, 255),
        (784, 264): COLOURS[1],
    }
    assert {point: composite.getpixel(point) for point in points} == points


@given(st.integers(1, 40), st.integers(1, 40), st.integers())
def test_our_png_is_lossless_and_has_no_metadata(width, height, seed):
    image = Image.frombytes("RGB", (width, height), random.Random(seed).randbytes(3 * width * height))
    image.info["icc_profile"] = b"telling"
    Image.open(io.BytesIO(png_of(image))).verify()
    read = Image.open(io.BytesIO(png_of(image)))
    assert (read.size, read.tobytes(), read.info) == (image.size, image.tobytes(), {})
