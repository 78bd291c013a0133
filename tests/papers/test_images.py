import io

import numpy as np
import pytest
from PIL import ExifTags, Image

from papers import files
from papers.crops import FigurePixels
from papers.intake.bitmaps import open_image
from papers.proposals import UnreadableFileError
from tests.editor.driver import Editor
from tests.factories import upload

RED = (255, 0, 0)
Turn = Image.Transpose
# How a camera stores an upright picture under each EXIF orientation.
STORED_AS = {
    1: None,
    2: Turn.FLIP_LEFT_RIGHT,
    3: Turn.ROTATE_180,
    4: Turn.FLIP_TOP_BOTTOM,
    5: Turn.TRANSPOSE,
    6: Turn.ROTATE_90,
    7: Turn.TRANSVERSE,
    8: Turn.ROTATE_270,
}


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def opened(tmp_path, content):
    (tmp_path / "upload").write_bytes(content)
    return open_image(tmp_path / "upload")


def upload_red_patch(annotator, orientation):
    upright = Image.new("RGB", (160, 96), "blue")
    upright.paste(RED, (16, 16, 64, 48))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    stored = upright if orientation == 1 else upright.transpose(STORED_AS[orientation])
    upload(annotator, "photo.JPG", saved(stored, "JPEG", exif=exif, quality=100, subsampling=0))


@pytest.mark.parametrize("orientation", STORED_AS)
def test_a_box_on_the_upright_image_crops_what_it_shows(annotator, orientation):
    upload_red_patch(annotator, orientation)
    figure = annotator.project.figures.get()
    crop = FigurePixels(files.read(figure.image), figure.bounds).cut((16, 16, 64, 48))
    assert (figure.width, figure.height) == (160, 96)
    assert np.abs(np.asarray(crop, int) - RED).max() < 8


@pytest.mark.browser
@pytest.mark.parametrize("orientation", STORED_AS)
def test_a_box_drawn_on_the_red_that_the_editor_shows_crops_red(annotator, page_of, orientation):
    upload_red_patch(annotator, orientation)
    annotator.project.figures.update(proposals={})
    page = page_of(annotator)
    page.goto("/p/lab/annotate/")
    editor = Editor(page)
    editor.wait_for_tiles()
    x, y = editor.on_screen((40 / 160, 32 / 96))
    shown = Image.open(io.BytesIO(page.screenshot())).convert("RGB").getpixel((round(x), round(y)))
    editor.draw_panel((24 / 160, 24 / 96), (56 / 160, 40 / 96))
    [panel] = editor.saved_content()["panels"]
    figure = annotator.project.figures.get()
    crop = FigurePixels(files.read(figure.image), figure.bounds).cut(panel["box"])
    assert shown == pytest.approx(RED, abs=8)
    assert np.abs(np.asarray(crop, int) - RED).max() < 8


@pytest.mark.parametrize(
    ("image", "kind", "colour"),
    [
        (Image.new("CMYK", (8, 8), (0, 255, 255, 0)), "JPEG", RED),
        (Image.new("RGBA", (8, 8), (0, 0, 0, 0)), "PNG", (255, 255, 255)),
        (Image.new("RGBA", (8, 8), (255, 0, 0, 128)), "WEBP", (255, 127, 127)),
        (Image.new("LA", (8, 8), (0, 0)), "PNG", (255, 255, 255)),
        (Image.new("I;16", (8, 8), 257 * 100), "PNG", (100, 100, 100)),
        (Image.new("RGB", (8, 8), RED).quantize(), "PNG", RED),
    ],
)
def test_every_mode_looks_as_in_a_viewer(tmp_path, image, kind, colour):
    assert opened(tmp_path, saved(image, kind)).getpixel((4, 4)) == pytest.approx(colour, abs=3)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"GIF89a", "not a PNG, JPEG or WebP"),
        (saved(Image.effect_noise((64, 64), 50), "PNG")[:900], "cut short"),
        (saved(Image.new("1", (9000, 9000)), "PNG"), "more than 64 million pixels"),
    ],
    ids=["other format", "truncated", "enormous"],
)
def test_an_unusable_image_names_its_cause(tmp_path, content, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        opened(tmp_path, content)


def test_the_same_image_twice_makes_one_figure(annotator):
    content = saved(Image.new("RGB", (64, 64), RED), "PNG")
    upload(annotator, "figure.png", content)
    assert upload(annotator, "copy.png", content) is None
    assert annotator.project.figures.get().paper.title == "figure"
