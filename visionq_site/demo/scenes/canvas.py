"""Painting tools. Places are in pixels from the top left; colours and masks run from 0 to 1."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any, Self

import cv2
import numpy as np
import pymupdf
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFont

Array = NDArray[Any]
Point = tuple[float, float]

WIDTH, HEIGHT = 256, 192
Y, X = np.indices((HEIGHT, WIDTH), dtype=np.float32)
OVERSAMPLING = 3


def rgb(colour: str) -> Array:
    return np.array(ImageColor.getrgb(colour), dtype=np.float32) / 255


def ramp(position: Array, colours: Sequence[str]) -> Array:
    """The colour at each position, from 0 to 1, along a gradient."""
    stops = np.array([rgb(colour) for colour in colours])
    table = np.stack([np.interp(range(256), np.linspace(0, 255, len(stops)), channel) for channel in stops.T], axis=1)
    return np.asarray(table.astype(np.float32).take((position.clip(0, 1) * 255).astype(int), axis=0))


def inside(distance: Array) -> Array:
    """The smooth-edged mask of where a signed distance, in pixels, is positive."""
    return np.asarray((distance + 0.5).clip(0, 1))


def shaded(colour: Array, light: Array) -> Array:
    return np.asarray(colour * light[..., None], dtype=np.float32)


class Stencil:
    """Collects flat shapes into one smooth-edged mask."""

    def __init__(self) -> None:
        self._sheet = Image.new("L", (WIDTH * OVERSAMPLING, HEIGHT * OVERSAMPLING))
        self._draw = ImageDraw.Draw(self._sheet)

    def polygon(self, *points: Point) -> Self:
        self._draw.polygon([(x * OVERSAMPLING, y * OVERSAMPLING) for x, y in points], fill=255)
        return self

    def box(self, x: float, y: float, width: float, height: float) -> Self:
        return self.polygon((x, y), (x + width, y), (x + width, y + height), (x, y + height))

    def disc(self, x: float, y: float, radius: float) -> Self:
        self._draw.circle((x * OVERSAMPLING, y * OVERSAMPLING), radius * OVERSAMPLING, fill=255)
        return self

    def line(self, *points: Point, width: float = 0.7) -> Self:
        scaled = [(x * OVERSAMPLING, y * OVERSAMPLING) for x, y in points]
        self._draw.line(scaled, fill=255, width=round(width * OVERSAMPLING))
        return self

    def text(self, x: float, y: float, words: str, size: float) -> Self:
        font = ImageFont.truetype(BytesIO(pymupdf.Font("tibo").buffer), size * OVERSAMPLING)
        self._draw.text((x * OVERSAMPLING, y * OVERSAMPLING), words, fill=255, font=font, anchor="mm")
        return self

    def mask(self) -> Array:
        return np.asarray(self._sheet.reduce(OVERSAMPLING), dtype=np.float32) / 255


class Scene:
    """A picture painted from back to front, with the depth of each pixel (0 is near, 1 far) and its subject's mask."""

    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self.colours: Array = np.zeros((HEIGHT, WIDTH, 3), dtype=np.float32)
        self.depth: Array = np.ones((HEIGHT, WIDTH), dtype=np.float32)
        self.subject: Array = np.zeros((HEIGHT, WIDTH), dtype=bool)

    def paint(
        self, shape: Array | Stencil, colour: Array | str, depth: Array | float | None = None, *, subject: bool = False
    ) -> None:
        mask = (shape.mask() if isinstance(shape, Stencil) else shape).astype(np.float32)
        paint = rgb(colour) if isinstance(colour, str) else colour
        layer = np.ascontiguousarray(np.broadcast_to(paint, self.colours.shape), dtype=np.float32)
        self.colours = cv2.blendLinear(layer, self.colours, mask, 1 - mask)
        if depth is not None:
            self.depth = np.where(mask > 0.5, depth, self.depth)
        if subject:
            self.subject |= mask > 0.5

    def glow(self, x: float, y: float, radius: float, colour: str, squash: float = 1) -> None:
        self.paint(0.85 * np.exp(-((X - x) ** 2 + (squash * (Y - y)) ** 2) / radius**2), colour)

    def noise(self, across: int, down: int, octaves: int = 4) -> Array:
        """Cloudy variation of roughly -1 to 1, whose largest blotches fit so many times across and down."""
        total = np.zeros((HEIGHT, WIDTH), dtype=np.float32)
        for octave in range(octaves):
            grid = self.random.standard_normal((down << octave, across << octave), dtype=np.float32)
            total += cv2.resize(grid, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC) * 0.55 ** (octave + 1)
        return total

    def sky(self, horizon: float, colours: Sequence[str]) -> None:
        """A gradient from overhead to the horizon, with clouds lit in the horizon's colour."""
        self.colours = ramp(Y / horizon, colours)
        self.paint((self.noise(3, 10, octaves=5) - 0.15).clip(0, 1) * 0.6, colours[-1])

    def water(self, shore: float, tint: str) -> None:
        """Flood everything below the shore with a rippled reflection of what is above it."""
        nearness = ((Y - shore) / (HEIGHT - shore)).clip(0, 1)
        ripples = self.noise(10, 90, octaves=2)
        mirrored = cv2.remap(
            self.colours,
            X + ripples * (1 + 5 * nearness),
            2 * shore - Y + 2 * ripples * nearness,
            cv2.INTER_LINEAR,
            borderMode=cv2.BORDER_REFLECT,
        )
        self.paint(inside(Y - shore), shaded(mirrored, 0.92 + 0.06 * ripples), 0.5 * (1 - nearness))
        self.paint(inside(Y - shore) * (0.15 + 0.35 * nearness), tint)

    def picture(self) -> Array:
        """The scene as 8-bit RGB."""
        return to_bytes(self.colours * 255)


def to_bytes(values: Array) -> Array:
    return np.asarray(values.round().clip(0, 255), dtype=np.uint8)
