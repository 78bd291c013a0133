"""Synthetic pictures for figures."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from papers.extraction.geometry import Rect

PIXELS_PER_POINT = 3


@cache
def photo(scene: int, method: int = 0, size: tuple[int, int] = (180, 180)) -> Image.Image:
    """Like a photograph, it has structure at every scale. Each method gives a scene its own noise."""
    random = np.random.default_rng(scene)
    layers = [
        cv2.resize(random.normal(size=(n, n, 3)), size, interpolation=cv2.INTER_CUBIC) / n**0.6 for n in (3, 7, 20)
    ]
    noise = np.random.default_rng(method).normal(scale=2, size=(size[1], size[0], 3))
    return Image.fromarray(np.clip(120 + 75 * sum(layers) + noise, 10, 225).astype(np.uint8))


def shape(size: tuple[int, int] = (180, 180), margin: float = 0.2, ground: str = "white") -> Image.Image:
    """A round object with this share of each side left blank."""
    image = Image.new("RGB", size, ground)
    width, height = size
    ImageDraw.Draw(image).ellipse(
        (margin * width, margin * height, (1 - margin) * width, (1 - margin) * height), "peru"
    )
    return image


def flattened(
    box: Rect,
    tiles: Sequence[tuple[Rect, Image.Image]],
    labels: Sequence[tuple[Rect, str]] = (),
    ground: str = "white",
) -> Image.Image:
    """One bitmap of the box. Each label is centred in its own box, and runs upwards if that is upright."""

    def in_pixels(part: Rect) -> Rect:
        return Rect(*map(round, part.moved(-box.x0, -box.y0).scaled(PIXELS_PER_POINT)))

    def size(part: Rect) -> tuple[int, int]:
        return int(in_pixels(part).width), int(in_pixels(part).height)

    def corner(part: Rect) -> tuple[int, int]:
        return int(in_pixels(part).x0), int(in_pixels(part).y0)

    image = Image.new("RGB", size(box), ground)
    for place, tile in tiles:
        image.paste(tile.resize(size(place)), corner(place))
    for place, text in labels:
        strip = Image.new("RGB", (max(size(place)), min(size(place))), ground)
        font = ImageFont.load_default(8 * PIXELS_PER_POINT)
        ImageDraw.Draw(strip).text((strip.width / 2, strip.height / 2), text, "black", font, anchor="mm")
        image.paste(strip.rotate(90, expand=True) if place.height > place.width else strip, corner(place))
    return image
