"""The straight edges at which tiles touch with no paper between them."""

import cv2
import numpy as np
from numpy.typing import NDArray

from papers.extraction.render import Pixels

STEP = 10
"""The least change of brightness, out of 255, that counts as an edge."""
EVEN_SEAM, LONE_SEAM = 0.5, 0.82
"""The share of its length along which a seam must show: less where seams divide a picture into equal parts."""
MOST_PARTS = 16
NARROWEST_PART = 0.3
"""Of equal parts, as a share of the seam's length."""


def seam_strength(pixels: Pixels) -> NDArray[np.float64]:
    """For each boundary between two columns, the share of rows in which it is a sharper edge than its neighbours."""
    # A seam rarely falls on the pixel grid, so it is measured across two pixels.
    change = cv2.absdiff(pixels[:, 2:], pixels[:, :-2])
    change = cv2.max(cv2.max(change[..., 0], change[..., 1]), change[..., 2])
    padded = cv2.copyMakeBorder(change, 0, 0, 4, 4, cv2.BORDER_CONSTANT, value=0)
    calmer_side = cv2.min(padded[:, :-8], padded[:, 8:])
    sharp = cv2.subtract(change, cv2.add(calmer_side, calmer_side // 2)) >= STEP
    return np.pad(np.asarray(sharp.mean(axis=0), np.float64), 1)


def even_seams(strength: NDArray[np.float64], length: int, smallest: int) -> list[int]:
    """The seams that divide the picture into the most equal parts, if it has any."""
    width = len(strength)
    most = min(MOST_PARTS, int(width / max(smallest, NARROWEST_PART * length)))
    for parts in range(most, 1, -1):
        seams = [strongest_near(strength, width * part / parts, 2 + width / 250) for part in range(1, parts)]
        found = strength[seams]
        needed = EVEN_SEAM if parts > 2 else (EVEN_SEAM + LONE_SEAM) / 2
        if found.mean() >= needed and found.min() >= needed / 2 and found.mean() > 2.5 * np.median(strength):
            return seams
    return []


def lone_seams(strength: NDArray[np.float64], smallest: int) -> list[int]:
    """Unmistakable seams anywhere, such as the one between a picture and the magnified strip under it."""
    seams: list[int] = []
    for at in np.argsort(-strength, kind="stable")[: np.count_nonzero(strength >= LONE_SEAM)]:
        if all(abs(at - other) >= smallest for other in (0, len(strength), *seams)):
            seams.append(int(at))
    return sorted(seams)


def strongest_near(strength: NDArray[np.float64], position: float, slack: float) -> int:
    start = max(round(position - slack), 0)
    nearby = strength[start : round(position + slack) + 1]
    off_centre = np.abs(np.arange(start, start + len(nearby)) - position)
    return start + int(np.argmax(nearby - off_centre * 1e-3))
