"""Filling in what was never recorded: holes, and the colours that a Bayer sensor skips."""

import cv2
import numpy as np

from visionq_site.demo.experiments.trial import Trial
from visionq_site.demo.scenes.canvas import HEIGHT, WIDTH, Array, Scene, X, Y, to_bytes

HOLE = 32
HOLE_PLACES = ((50, 60), (170, 58), (84, 114))
RIM = 5
"""The width of the known border by which a hole is matched to a patch, in pixels."""


def holes(scene: Scene) -> Trial:
    truth = scene.picture()
    corners = [(x, y + int(scene.random.integers(6))) for x, y in HOLE_PLACES]
    missing = np.zeros((HEIGHT, WIDTH), np.uint8)
    for x, y in corners:
        missing[y : y + HOLE, x : x + HOLE] = 1
    damaged = np.where(missing[..., None], np.uint8(0), truth)
    outputs = {
        "Navier-Stokes": cv2.inpaint(damaged, missing, 3, cv2.INPAINT_NS),
        "Fast marching": cv2.inpaint(damaged, missing, 3, cv2.INPAINT_TELEA),
        "Exemplar": _copy_best_patches(damaged, missing, corners),
    }
    return Trial(damaged, truth, outputs)


def _copy_best_patches(damaged: Array, missing: Array, corners: list[tuple[int, int]]) -> Array:
    rim = np.pad(np.zeros((HOLE, HOLE), np.uint8), RIM, constant_values=1)
    spoilt = cv2.matchTemplate(missing, np.ones_like(rim), cv2.TM_CCORR) > 0.5
    filled = damaged.copy()
    for x, y in corners:
        surroundings = damaged[y - RIM : y + HOLE + RIM, x - RIM : x + HOLE + RIM]
        cost = np.where(spoilt, np.inf, cv2.matchTemplate(damaged, surroundings, cv2.TM_SQDIFF, mask=rim))
        top, left = np.add(np.unravel_index(cost.argmin(), cost.shape), RIM)
        filled[y : y + HOLE, x : x + HOLE] = damaged[top : top + HOLE, left : left + HOLE]
    return filled


def bayer_mosaic(scene: Scene) -> Trial:
    # Half the scene, with its pixels doubled afterwards, so that a reader can see single pixels.
    truth = scene.picture()[16 : 16 + HEIGHT // 2, WIDTH // 4 : -WIDTH // 4]
    filters = (Y % 2 + X % 2)[: HEIGHT // 2, : WIDTH // 2, None] == np.arange(3)
    mosaic = truth * filters
    raw = mosaic.max(axis=2)
    nearest = np.dstack([raw[::2, ::2], raw[::2, 1::2], raw[1::2, 1::2]])
    bilinear = cv2.demosaicing(raw, cv2.COLOR_BayerRGGB2RGB)
    outputs = {
        "Nearest": _doubled(nearest),
        "Bilinear": bilinear,
        "Freeman": _median_of_differences(bilinear, raw, filters),
    }
    return Trial(_doubled(mosaic), _doubled(truth), {method: _doubled(output) for method, output in outputs.items()})


def _doubled(picture: Array) -> Array:
    return picture.repeat(2, axis=0).repeat(2, axis=1)


def _median_of_differences(bilinear: Array, raw: Array, filters: Array) -> Array:
    """Freeman's method: false colours are spikes in red and blue less green, which a median removes."""
    estimate = bilinear.astype(np.float32)
    for _ in range(3):
        differences = cv2.medianBlur(estimate - estimate[..., 1:2], 3)
        estimate = differences + (raw - (differences * filters).sum(axis=2))[..., None]
    return to_bytes(estimate)
