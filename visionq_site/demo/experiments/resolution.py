"""Recovering detail lost to blur or to a coarse sensor."""

import cv2
import numpy as np

from visionq_site.demo.experiments.trial import Trial, gaussian, with_noise
from visionq_site.demo.scenes.canvas import HEIGHT, WIDTH, Array, Scene, inside, to_bytes

MARGIN = 32
"""Pixels mirrored round a picture, so that the Fourier transform's wrap-around falls outside it."""


def camera_shake(scene: Scene) -> Trial:
    return _deblur(scene, np.ones((1, 9)))


def defocus(scene: Scene) -> Trial:
    return _deblur(scene, inside(2.6 - np.hypot(*(np.indices((7, 7)) - 3))))


def low_resolution(scene: Scene) -> Trial:
    truth = scene.picture()
    small = _halve(truth)
    estimate = _enlarge(small, cv2.INTER_CUBIC).astype(np.float32)
    for _ in range(12):
        estimate += _enlarge(small - _halve(estimate), cv2.INTER_CUBIC)
    outputs = {
        "Bilinear": _enlarge(small, cv2.INTER_LINEAR),
        "Bicubic": _enlarge(small, cv2.INTER_CUBIC),
        "Back-projection": to_bytes(estimate),
    }
    return Trial(_enlarge(small, cv2.INTER_NEAREST), truth, outputs)


def _halve(values: Array) -> Array:
    return cv2.resize(gaussian(values, 1), (WIDTH // 2, HEIGHT // 2), interpolation=cv2.INTER_AREA)


def _enlarge(values: Array, interpolation: int) -> Array:
    return cv2.resize(values, (WIDTH, HEIGHT), interpolation=interpolation)


def _deblur(scene: Scene, spread: Array) -> Trial:
    truth, kernel = scene.picture(), spread / spread.sum()
    blurred = with_noise(_convolve(truth, kernel), 1.2, scene)
    outputs = {
        "Unsharp mask": cv2.addWeighted(blurred, 2, gaussian(blurred, 2), -1, 0),
        "Inverse filter": _inverse_filter(blurred, kernel, damping=2e-4),
        "Richardson-Lucy": _richardson_lucy(blurred, kernel),
        "Wiener filter": _inverse_filter(blurred, kernel, damping=5e-3),
    }
    return Trial(blurred, truth, outputs)


def _convolve(values: Array, kernel: Array) -> Array:
    return cv2.filter2D(values, cv2.CV_32F, kernel, borderType=cv2.BORDER_REFLECT)


def _inverse_filter(blurred: Array, kernel: Array, damping: float) -> Array:
    """With the noise-to-signal ratio as its damping, this is Wiener's filter."""
    padded = cv2.copyMakeBorder(blurred, MARGIN, MARGIN, MARGIN, MARGIN, cv2.BORDER_REFLECT).astype(np.float32)
    response = np.fft.rfft2(kernel, padded.shape[:2])[..., None]
    gain = (1 + damping) * response.conj() / (np.abs(response) ** 2 + damping)
    restored = np.fft.irfft2(np.fft.rfft2(padded, axes=(0, 1)) * gain, axes=(0, 1))
    top, left = MARGIN - kernel.shape[0] // 2, MARGIN - kernel.shape[1] // 2
    return to_bytes(restored[top : top + HEIGHT, left : left + WIDTH])


def _richardson_lucy(blurred: Array, kernel: Array) -> Array:
    estimate = blurred.astype(np.float32)
    for _ in range(5):
        estimate *= _convolve(blurred / (_convolve(estimate, kernel) + 1e-3), np.flip(kernel))
    return to_bytes(estimate)
