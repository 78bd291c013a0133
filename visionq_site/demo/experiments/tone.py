"""Recovering brightness and contrast lost to poor light or to haze."""

import cv2
import numpy as np

from visionq_site.demo.experiments.trial import Trial, gaussian, grey, with_noise
from visionq_site.demo.scenes.canvas import WIDTH, Array, Scene, X, rgb, shaded, to_bytes


def underexposure(scene: Scene) -> Trial:
    return _brighten(scene, np.full_like(X, 0.22))


def side_light(scene: Scene) -> Trial:
    return _brighten(scene, 0.95 * np.exp(-2 * X / WIDTH))


def haze(scene: Scene) -> Trial:
    truth = scene.picture()
    transmission = gaussian(np.exp(-0.45 - 0.75 * scene.depth), 1)[..., None]
    hazy = to_bytes(truth * transmission + 255 * rgb("#e6e8ec") * (1 - transmission))
    outputs = {**_equalised(hazy), "Gamma correction": _gamma(hazy, 1.8), "Dark channel": _dark_channel(hazy)}
    return Trial(hazy, truth, outputs)


def _brighten(scene: Scene, light: Array) -> Trial:
    truth = scene.picture()
    dark = with_noise(shaded(truth, light), 0.8, scene)
    outputs = {**_equalised(dark), "Gamma correction": _gamma(dark, 0.6), "Retinex": _retinex(dark)}
    return Trial(dark, truth, outputs)


def _gamma(picture: Array, exponent: float) -> Array:
    return to_bytes(255 * (picture / 255) ** exponent)


def _equalised(picture: Array) -> dict[str, Array]:
    lightness, *chroma = cv2.split(cv2.cvtColor(picture, cv2.COLOR_RGB2YCrCb))
    adapted = cv2.createCLAHE(clipLimit=2, tileGridSize=(4, 4)).apply(lightness)
    return {
        "Equalization": cv2.merge([cv2.equalizeHist(channel) for channel in cv2.split(picture)]),
        "CLAHE": cv2.cvtColor(cv2.merge([adapted, *chroma]), cv2.COLOR_YCrCb2RGB),
    }


def _retinex(picture: Array) -> Array:
    """Divide by the illumination, taken to be the brightest value nearby."""
    brightest = cv2.dilate(picture.max(axis=2), np.ones((71, 25), np.uint8))
    return to_bytes(shaded(picture, 235 / gaussian(brightest.astype(np.float32), 16)))


def _dark_channel(hazy: Array) -> Array:
    patch = np.ones((7, 7), np.uint8)
    darkest = cv2.erode(hazy.min(axis=2), patch)
    airlight = hazy[darkest >= np.quantile(darkest, 0.999)].mean(axis=0)
    rough = 1 - 0.82 * cv2.erode((hazy / airlight).min(axis=2), patch)
    transmission = _guided_filter(rough, guide=grey(hazy) / 255).clip(0.3, 1)
    return to_bytes(shaded(hazy - airlight, 1 / transmission) + airlight)


def _guided_filter(values: Array, guide: Array) -> Array:
    def mean(field: Array) -> Array:
        return cv2.blur(field, (41, 41))

    slope = (mean(guide * values) - mean(guide) * mean(values)) / (mean(guide**2) - mean(guide) ** 2 + 1e-2)
    return np.asarray(mean(slope) * guide + mean(mean(values) - slope * mean(guide)))
