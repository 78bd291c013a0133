"""What the gates measure in a crop's pixels."""

from collections.abc import Iterable
from hashlib import blake2b
from itertools import product
from typing import NamedTuple, cast

import msgspec
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops

from papers.proposals import Box

MEASURES_VERSION = 1  # Measurements are stored: raise it whenever the same crop would give others.
GRID = 8
FLAT_RANGE = 4
NEARLY_WHITE = 245
FRAME_REACH = 8
FRAME_MIN_SATURATION = 90
FRAME_MAX_SPREAD = 18
MAX_SHIFT = 2


class Look(NamedTuple):
    sketch: bytes
    """The crop as 8 by 8 pixels, which is alike for any rendering of one picture."""
    flat: bool
    white: bool
    frame: tuple[int, ...] | None
    """The rough colour of a vivid line that runs all round it."""


def key_of(image: str, bounds: Box, *crops: Iterable[Box]) -> str:
    """What a measurement is stored under. Each crop is given by its box and then its masks."""
    boxes = [[[float(side) for side in box] for box in crop] for crop in ([bounds], *crops)]
    return blake2b(msgspec.json.encode([MEASURES_VERSION, image, boxes]), digest_size=8).hexdigest()


def look_of(crop: Image.Image) -> Look:
    inner = crop.crop(
        (crop.width // 20, crop.height // 20, crop.width - crop.width // 20, crop.height - crop.height // 20)
    )
    ranges = cast(tuple[tuple[int, int], ...], inner.getextrema())
    return Look(
        sketch=crop.resize((GRID, GRID), Image.Resampling.BOX).tobytes(),
        flat=all(high - low <= FLAT_RANGE for low, high in ranges),
        white=all(low >= NEARLY_WHITE for low, _ in ranges),
        frame=_frame_of(crop),
    )


def sketches_match(first: bytes, second: bytes) -> bool:
    """Loose enough for two hand-drawn boxes round one picture."""
    differences = [abs(a - b) for a, b in zip(first, second, strict=True)]
    return max(differences) <= 48 and sum(differences) <= 6 * len(differences)


def same_pixels(first: Image.Image, second: Image.Image) -> bool:
    """Whether they are one picture, cut out up to two pixels apart. Outputs that differ however slightly are not."""
    width, height = (min(sides) - 2 * MAX_SHIFT for sides in zip(first.size, second.size, strict=True))
    if min(width, height) < 1:
        return False

    def match(x: int, y: int, top: int, bottom: int) -> bool:
        fixed = first.crop((MAX_SHIFT, MAX_SHIFT + top, MAX_SHIFT + width, MAX_SHIFT + bottom))
        return ImageChops.difference(fixed, second.crop((x, y + top, x + width, y + bottom))).getbbox() is None

    # One row rules nearly every shift out, at a small part of the cost.
    shifts = product(range(2 * MAX_SHIFT + 1), repeat=2)
    return any(match(x, y, height // 2, height // 2 + 1) and match(x, y, 0, height) for x, y in shifts)


def _frame_of(crop: Image.Image) -> tuple[int, ...] | None:
    if min(crop.size) < 6 * FRAME_REACH:
        return None
    pixels = np.asarray(crop)
    # Few crops have a vivid line even along the top, and that is quick to see.
    tops = pixels[:FRAME_REACH, FRAME_REACH:-FRAME_REACH].mean(axis=1)
    insets = np.flatnonzero(np.ptp(tops, axis=1) >= FRAME_MIN_SATURATION / 2).tolist()
    inside = _ring_colour(pixels, 2 * FRAME_REACH) if insets else None
    for inset in insets:
        colour = _ring_colour(pixels, inset)
        if colour and max(colour) - min(colour) >= FRAME_MIN_SATURATION and colour != inside:
            return tuple(channel // 128 for channel in colour)
    return None


def _ring_colour(pixels: NDArray[np.uint8], inset: int) -> tuple[int, ...] | None:
    """None unless the rectangle of pixels at this distance from the edge is of one colour."""
    inner = pixels[inset : len(pixels) - inset, inset : pixels.shape[1] - inset]
    ring = np.concatenate([inner[0], inner[-1], inner[:, 0], inner[:, -1]]).T.astype(np.float64, order="C")
    if ring.var(axis=1).max() > FRAME_MAX_SPREAD**2:
        return None
    return tuple(map(int, np.sort(ring)[:, ring.shape[1] // 2]))
