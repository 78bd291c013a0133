"""A mountain lake, and balloons over farmland."""

from collections.abc import Sequence

import numpy as np

from visionq_site.demo.scenes.canvas import WIDTH, Array, Scene, Stencil, X, Y, inside, ramp, rgb, shaded

# For each time of day: the sky from overhead down, and the land from far to near.
DAYLIGHTS = (
    (("#2c6cc0", "#78b4e8", "#eef5f8"), ("#7f9fc8", "#3f6f8c", "#1d4a3c")),
    (("#35377c", "#d2688a", "#ffd08a"), ("#a5709c", "#5c4580", "#231f42")),
    (("#2f7f96", "#9fd0c8", "#ffedbe"), ("#84a8ac", "#477a70", "#1c3d30")),
    (("#5472b4", "#e3b2bc", "#ffe6c4"), ("#9a92bf", "#5a6598", "#27354f")),
)
FABRICS = (
    ("#e03a30", "#ffd23c", "#f58220", "#fff4dc"),
    ("#14968f", "#fff4dc", "#f2b134", "#d9402e"),
    ("#c42e68", "#ff9d3c", "#ffe066", "#5a35a0"),
)


def lake(seed: int) -> Scene:
    scene = Scene(seed)
    sky, land = DAYLIGHTS[seed % len(DAYLIGHTS)]
    shore = 126
    scene.sky(95, sky)
    sun = scene.random.uniform(50, 200)
    scene.glow(sun, 40, 34, sky[-1])
    scene.paint(Stencil().disc(sun, 40, 7), "#fffdf2")
    for layer, (foot, height) in enumerate(((84, 50), (104, 34), (120, 22))):
        crest = foot - height * (0.85 - np.abs(scene.noise(3 + layer, 1, octaves=4)[0]).clip(0, 1.1))
        relief = np.gradient(np.abs(scene.noise(7, 5)), axis=1)
        rock = shaded(ramp(np.array(layer / 2.6), land), 1 + (2 * relief).clip(-0.16, 0.16))
        mountain = inside(Y - crest)
        scene.paint(mountain, rock, 0.85 - 0.14 * layer)
        if layer == 0:
            snow = inside((60 - Y) / 3 + 4 * scene.noise(24, 9, octaves=3))
            scene.paint(mountain * snow * (0.7 + 5 * relief).clip(0.3, 0.95), "#fff8f2")
        scene.paint(mountain * ((Y - foot + 26) / 70).clip(0, 0.45), sky[-1])
    far_trees = [(x, shore + 1, scene.random.uniform(5, 15)) for x in scene.random.uniform(0, WIDTH, 90)]
    scene.paint(_pines(far_trees), land[-1], 0.5)
    scene.water(shore, land[1])
    _sailing_boat(scene, scene.random.uniform(140, 205), 164)
    scene.paint(inside(Y - 168 - (X / 19) ** 2 + 2 * scene.noise(20, 1)), rgb(land[-1]) * 0.55, 0.05)
    scene.paint(_pines([(12, 176, 104), (36, 178, 72), (56, 182, 44)]), rgb(land[-1]) * 0.55, 0.05)
    return scene


def balloons(seed: int) -> Scene:
    scene = Scene(seed)
    sky, land = DAYLIGHTS[seed % len(DAYLIGHTS)]
    scene.sky(135, sky)
    for layer, colour in enumerate((land[0], land[1], "#6f9a48", "#c2b04c", "#3f7436")):
        crest = 122 + 13 * layer + 9 * scene.noise(4, 1, octaves=2 if layer > 1 else 5)[0]
        furrows = np.sin((Y - crest + X * 0.3 * (-1) ** layer) * 4 / (layer + 1)) * 0.06 * (layer > 1)
        light = 1.1 - (Y - crest) / 70 + furrows + 0.04 * scene.noise(40, 40, octaves=2)
        scene.paint(inside(Y - crest), shaded(rgb(colour), light), 0.85 - 0.16 * layer)
        if layer > 1:
            trees = [(x, crest[x] + 2, 4.0 * layer + x % 5) for x in scene.random.integers(0, WIDTH, 7)]
            scene.paint(_pines(trees), "#23482c", 0.85 - 0.16 * layer)
    for place, (x, y, radius) in enumerate(((36, 74, 12), (220, 52, 18), (scene.random.uniform(105, 150), 60, 42))):
        _balloon(scene, x, y, radius, FABRICS[(seed + place) % len(FABRICS)], subject=place == 2)
    return scene


def _pines(trees: Sequence[tuple[float, float, float]]) -> Stencil:
    stencil = Stencil()
    for x, foot, height in trees:
        tiers = 2 + int(height / 6)
        stencil.line((x, foot), (x, foot - height), width=0.4 + height / 70)
        for tier in range(1, tiers + 1):
            y, reach = foot - height * (1 - 0.9 * tier / tiers), 0.2 * height * tier / tiers
            stencil.polygon((x, y - 2.2 * height / tiers), (x + reach, y), (x, y - 1), (x - reach, y))
    return stencil


def _sailing_boat(scene: Scene, x: float, y: float) -> None:
    scene.glow(x, y + 6, 20, "#22304a", squash=7)
    scene.paint(Stencil().polygon((x - 1, y - 50), (x - 1, y - 4), (x - 21, y - 4)), "#fffaf0", 0.2)
    scene.paint(Stencil().polygon((x + 2, y - 43), (x + 18, y - 4), (x + 2, y - 5)), "#f0603c", 0.2)
    hull = Stencil().polygon((x - 22, y - 1), (x + 23, y - 2), (x + 15, y + 5), (x - 18, y + 5))
    scene.paint(hull.line((x, y), (x, y - 53), width=1).line((x, y - 52), (x + 22, y - 2)), "#4a2420", 0.2)


def _balloon(scene: Scene, x: float, y: float, radius: float, fabric: tuple[str, ...], *, subject: bool) -> None:
    down = (Y - y) / radius
    profile: Array = np.where(down < 0.5, np.sqrt((1 - down**2).clip(1e-4)), (1.22 - 0.71 * down).clip(0.01))
    across = ((X - x) / (radius * profile)).clip(-1, 1)
    gore = np.arcsin(across) * 3.6 + 8
    cloth = np.array([rgb(colour) for colour in fabric])[gore.astype(int) % len(fabric)]
    light = 0.62 + 0.3 * np.sqrt(1 - across**2) - 0.16 * across - 0.12 * down + 0.1 * np.abs(np.sin(gore * np.pi))
    outline = np.where(down < 0.5, radius - np.hypot(X - x, Y - y), radius * profile - np.abs(X - x))
    depth = 0.75 - radius / 65
    scene.paint(inside(outline) * inside((1.42 - down) * radius), shaded(cloth, light), depth, subject=subject)
    basket = Stencil().box(x - 0.11 * radius, y + 1.62 * radius, 0.22 * radius, 0.18 * radius)
    for side in (-1, 0, 1):
        basket.line((x + side * 0.2 * radius, y + 1.4 * radius), (x + side * 0.1 * radius, y + 1.64 * radius))
    scene.paint(basket, "#54331c", depth, subject=subject)
