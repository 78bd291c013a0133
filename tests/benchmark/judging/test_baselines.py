from PIL import Image, ImageFilter

from benchmark.judging import baselines
from papers.png import png_of


def test_the_random_baseline_is_even_and_repeatable():
    choices = [baselines.random_choice(0, f"q{number}", 3) for number in range(3000)]
    assert all(900 < choices.count(choice) < 1100 for choice in range(3))
    assert choices != [baselines.random_choice(1, f"q{number}", 3) for number in range(3000)]


def test_the_sharpness_baseline_picks_the_sharp_crop():
    sharp = Image.effect_noise((32, 32), 60)
    assert baselines.sharpest([png_of(sharp.filter(ImageFilter.GaussianBlur(radius))) for radius in (2, 0, 1)]) == 1
    spot = Image.new("L", (4, 3))
    spot.putpixel((1, 1), 10)
    assert baselines.sharpness(png_of(spot)) == 25**2  # Its two inner pixels give -40 and 10.
