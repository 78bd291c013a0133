"""Warping an oblique photograph back on to a frontal one."""

import cv2
import numpy as np

from visionq_site.demo.experiments.trial import Trial, gaussian, grey
from visionq_site.demo.scenes.canvas import HEIGHT, WIDTH, Array, Scene

CORNERS = np.array(((0, 0), (WIDTH, 0), (WIDTH, HEIGHT), (0, HEIGHT)), np.float32)
LEANING_BACK = np.array(((30, 4), (-16, 14), (-2, -4), (2, -14)), np.float32)
BEYOND_THE_EDGE = (48, 48, 48)


def oblique_view(scene: Scene) -> Trial:
    frontal = scene.picture()
    moved = CORNERS + LEANING_BACK + scene.random.uniform(-3, 3, CORNERS.shape).astype(np.float32)
    oblique = _warp(frontal, cv2.getPerspectiveTransform(moved, CORNERS))
    target, source = grey(frontal), grey(oblique)
    target_points, source_points = _sift_matches(target, source)
    transforms = {
        "Phase correlation": _shift(target, source),
        "Affine fit": cv2.estimateAffine2D(target_points, source_points)[0],
        "Homography": cv2.findHomography(target_points, source_points, cv2.RANSAC)[0],
    }
    return Trial(oblique, frontal, {method: _warp(oblique, transform) for method, transform in transforms.items()})


def misalignment(scene: Scene) -> Trial:
    """The same, each picture laid over the frontal one so that what is out of place shows green or magenta."""
    trial = oblique_view(scene)

    def overlay(picture: Array) -> Array:
        return np.dstack([grey(picture), grey(trial.reference), grey(picture)])

    outputs = {method: overlay(output) for method, output in trial.outputs.items()}
    return Trial(overlay(trial.input), overlay(trial.reference), outputs)


def _warp(picture: Array, output_to_input: Array) -> Array:
    matrix = np.eye(3)
    matrix[: len(output_to_input)] = output_to_input
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(picture, matrix, (WIDTH, HEIGHT), flags=flags, borderValue=BEYOND_THE_EDGE)


def _shift(target: Array, source: Array) -> Array:
    (right, down), _ = cv2.phaseCorrelate(*(gaussian(picture.astype(np.float32), 2) for picture in (target, source)))
    return np.array(((1, 0, right), (0, 1, down)))


def _sift_matches(target: Array, source: Array) -> tuple[Array, Array]:
    sift = cv2.SIFT.create(nfeatures=300)
    target_points, target_features = sift.detectAndCompute(target, None)
    source_points, source_features = sift.detectAndCompute(source, None)
    matches = cv2.BFMatcher(crossCheck=True).match(target_features, source_features)
    return (
        np.array([target_points[match.queryIdx].pt for match in matches]),
        np.array([source_points[match.trainIdx].pt for match in matches]),
    )
