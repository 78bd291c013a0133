"""Cutting a subject out, given a box round it."""

import cv2
import numpy as np

from visionq_site.demo.experiments.trial import Trial, grey
from visionq_site.demo.scenes.canvas import Array, Scene

BACKDROP = np.array((38, 42, 52), np.uint8)
SLACK = 6
"""Pixels between the subject and its box."""


def boxed_subject(scene: Scene) -> Trial:
    picture = scene.picture()
    box = cv2.dilate(scene.subject.astype(np.uint8), np.ones((2 * SLACK, 2 * SLACK), np.uint8))
    x, y, width, height = cv2.boundingRect(box)
    box[y : y + height, x : x + width] = 1
    # GrabCut and k-means start from OpenCV's own random numbers.
    cv2.setRNGSeed(0)
    masks = {
        "Otsu": _less_common_outside(cv2.threshold(grey(picture), 0, 1, cv2.THRESH_OTSU)[1], box),
        "k-means": _less_common_outside(_colour_clusters(picture), box),
        "Watershed": _watershed(picture, box),
        "GrabCut": _grabcut(picture, box),
    }
    return Trial(
        input=cv2.rectangle(picture.copy(), (x, y, width, height), (255, 255, 255), 2),
        reference=_cut_out(picture, scene.subject),
        outputs={method: _cut_out(picture, mask) for method, mask in masks.items()},
    )


def _cut_out(picture: Array, mask: Array) -> Array:
    return np.where(mask[..., None], picture, BACKDROP)


def _less_common_outside(classes: Array, box: Array) -> Array:
    """The pixels in the box whose class fills more of the box than of the rest of the picture."""
    outside, within = (np.bincount(classes[box == side], minlength=classes.max() + 1) for side in (0, 1))
    return np.asarray((within / within.sum() > outside / outside.sum())[classes] & (box == 1))


def _colour_clusters(picture: Array) -> Array:
    pixels = picture.reshape(-1, 3).astype(np.float32)
    labels = np.zeros((len(pixels), 1), np.int32)
    _, clusters, _ = cv2.kmeans(pixels, 6, labels, (cv2.TERM_CRITERIA_MAX_ITER, 6, 0), 1, cv2.KMEANS_PP_CENTERS)
    return clusters.reshape(picture.shape[:2])


def _watershed(picture: Array, box: Array) -> Array:
    clearance = cv2.distanceTransform(box, cv2.DIST_L2, 3)
    markers = np.select([box == 0, clearance > 0.7 * clearance.max()], [1, 2]).astype(np.int32)
    return np.asarray(cv2.watershed(picture, markers) == 2)


def _grabcut(picture: Array, box: Array) -> Array:
    labels = box * np.uint8(cv2.GC_PR_FGD)
    cv2.grabCut(picture, labels, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 3, cv2.GC_INIT_WITH_MASK)
    return np.asarray(labels == cv2.GC_PR_FGD)
