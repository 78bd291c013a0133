"""Removing Gaussian noise."""

import cv2

from visionq_site.demo.experiments.trial import Trial, gaussian, with_noise
from visionq_site.demo.scenes.canvas import Scene


def sensor_noise(scene: Scene) -> Trial:
    truth = scene.picture()
    noisy = with_noise(truth, 26, scene)
    outputs = {
        "Gaussian filter": gaussian(noisy, 1.1),
        "Median filter": cv2.medianBlur(noisy, 3),
        "Bilateral filter": cv2.bilateralFilter(noisy, 5, 60, 2),
        "Non-local means": cv2.fastNlMeansDenoising(noisy, h=21, templateWindowSize=5, searchWindowSize=13),
    }
    return Trial(noisy, truth, outputs)
