"""The straight edges at which tiles touch with no paper between them."""

import cv2
import numpy as np
from numpy.typing import NDArray

from papers.extraction.render import Pixels

Profile = NDArray[np.float32]
"""A value for each column of a picture."""

STEP, RIDGE = 4, 8
"""The least change of brightness, out of 255, that counts as an edge and as a drawn line."""
RIDGE_DISCOUNT = 0.85
MANY_SEAMS, ONE_SEAM, LONE_SEAM = 0.38, 0.52, 0.7
"""The share of its length along which a seam must show: less where seams divide a picture into equal parts."""
WEAKER_HALF = 0.75
BLACK_LEVEL = 24
MOST_PARTS = 16
_NEIGHBOURS = np.array([[0.5, 0.5, 0, 0, 0, 0.5, 0.5]], np.float32)


def seam_strength(pixels: Pixels) -> Profile:
    """For each column, the share of rows in which it is a sudden change or a thin line."""
    red, green, blue = cv2.split(pixels)
    # A seam rarely falls on the pixel grid, so it is measured across two pixels.
    changes = [cv2.absdiff(plane[:, 2:], plane[:, :-2]) for plane in (red, green, blue)]
    change = cv2.max(cv2.max(changes[0], changes[1]), changes[2])
    twice_the_usual = cv2.filter2D(change, -1, _NEIGHBOURS)
    strength = np.pad(_share_over(cv2.subtract(change, twice_the_usual), STEP), 1)
    darkest, lightest = cv2.min(cv2.min(red, green), blue), cv2.max(cv2.max(red, green), blue)
    # White, black and coloured lines.
    for plane in (darkest, cv2.bitwise_not(lightest), cv2.subtract(lightest, darkest)):
        ridge = cv2.subtract(plane[:, 2:-2], cv2.max(plane[:, :-4], plane[:, 4:]))
        strength[2:-2] = np.maximum(strength[2:-2], RIDGE_DISCOUNT * _share_over(ridge, RIDGE))
    return strength


def pooled(profiles: list[Profile]) -> Profile:
    """Pictures of one size are made the same way: their seams agree, and the edges in their scenes do not."""
    width = min(map(len, profiles))
    widened = [cv2.dilate(profile[None], np.ones((1, 3), np.uint8))[0] for profile in profiles]
    # The plain profile breaks ties in favour of the middle of a seam.
    blends = (0.99 * wide + 0.01 * plain for wide, plain in zip(widened, profiles, strict=True))
    stretched = [blend[np.linspace(0, len(blend) - 1, width).round().astype(int)] for blend in blends]
    return np.asarray(np.mean(stretched, axis=0), np.float32)


def even_seams(strength: Profile, smallest: int) -> list[int]:
    """The seams that divide the picture into the most equal parts, if it has any."""
    width = len(strength)
    most = min(MOST_PARTS, width // smallest)
    usual = float(np.median(strength))
    for parts in range(most, 1, -1):
        seams = [strongest_near(strength, width * part / parts, 1.5 + width / 250) for part in range(1, parts)]
        found = strength[seams]
        needed = max(MANY_SEAMS if parts > 2 else ONE_SEAM, 2.5 * usual)
        if found.mean() >= needed and found.min() >= max(0.6 * needed, 0.4 * found.max()):
            return seams
    return []


def even_gaps(pixels: Pixels, smallest: int) -> list[int]:
    """For objects on one dark ground: the empty bands at even steps, with something between each two."""
    filled = pixels.max(axis=(0, 2)) > BLACK_LEVEL
    starts = np.flatnonzero(filled[1:] & ~filled[:-1]) + 1
    ends = np.flatnonzero(filled[:-1] & ~filled[1:]) + 1
    parts = len(starts)
    if parts < 2 or len(ends) != parts or len(filled) < parts * smallest:
        return []
    gaps = [round(len(filled) * part / parts) for part in range(1, parts)]
    return gaps if all(end <= gap <= start for end, gap, start in zip(ends, gaps, starts[1:], strict=False)) else []


def lone_seams(strength: Profile, smallest: int) -> list[int]:
    """Unmistakable seams anywhere, such as the one between a picture and the magnified strip under it."""
    seams: list[int] = []
    for at in np.argsort(-strength, kind="stable")[: np.count_nonzero(strength >= LONE_SEAM)]:
        if all(abs(at - other) >= smallest for other in (0, len(strength), *seams)):
            seams.append(int(at))
    return sorted(seams)


def strongest_near(strength: Profile, position: float, slack: float) -> int:
    start = max(round(position - slack), 0)
    nearby = strength[start : round(position + slack) + 1]
    off_centre = np.abs(np.arange(start, start + len(nearby)) - position)
    return start + int(np.argmax(nearby - off_centre * 1e-4))


def _share_over(values: cv2.typing.MatLike, level: int) -> Profile:
    """Weighted towards the weaker half, as the edge of an inset shows strongly but goes only part of the way."""
    over = cv2.threshold(values, level, 1, cv2.THRESH_BINARY)[1]
    halves = [cv2.reduce(half, 0, cv2.REDUCE_AVG, dtype=cv2.CV_32F)[0] for half in np.array_split(over, 2)]
    return np.asarray(WEAKER_HALF * np.minimum(*halves) + (1 - WEAKER_HALF) * np.maximum(*halves), np.float32)
