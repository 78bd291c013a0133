"""What an experiment returns, and the steps that several share. Pictures are 8-bit RGB."""

import cv2
import msgspec

from visionq_site.demo.scenes.canvas import Array, Scene, to_bytes


class Trial(msgspec.Struct):
    input: Array
    reference: Array
    outputs: dict[str, Array]
    """By the name of the method."""


def with_noise(values: Array, sigma: float, scene: Scene) -> Array:
    return to_bytes(values + scene.random.normal(0, sigma, values.shape))


def grey(picture: Array) -> Array:
    return cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)


def gaussian(values: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(values, (0, 0), sigma)
