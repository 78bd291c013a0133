"""A vase of flowers and some fruit on a checked cloth, lit from the upper left."""

import numpy as np

from visionq_site.demo.scenes.canvas import HEIGHT, Array, Scene, Stencil, X, Y, inside, ramp, rgb, shaded

# Wall, cloth, glaze and petals.
SETTINGS = (
    ("#3d6068", "#b8483c", "#2450a0", "#ffd23c"),
    ("#8a6c54", "#3c6c9c", "#1c7a70", "#fff4e6"),
    ("#4c4668", "#c49a40", "#a83428", "#ffb0c0"),
)
PEELS = (("#f07a10", "#ffa028"), ("#b01820", "#e8642c"), ("#78a428", "#cfdc50"))
TABLE_EDGE = 120


def still_life(seed: int) -> Scene:
    scene = Scene(seed)
    wall, cloth, glaze, petals = SETTINGS[seed % len(SETTINGS)]
    scene.colours = shaded(rgb(wall), 1.35 - np.hypot(X - 60, Y - 40) / 260 + 0.04 * scene.noise(14, 10))
    distance = 100 / (Y - 40).clip(1)
    checks = sum(inside(3 * np.sin(thread)) for thread in ((X - 128) * distance / 3.4, distance * 58))
    weave = ramp(np.asarray(checks) / 2, ("#f8f0e0", cloth))
    scene.paint(inside(Y - TABLE_EDGE), shaded(weave, 0.55 + Y / 330 - X / 1100), _table_depth(Y))
    side = 1 if seed % 2 else -1
    vase = 128 - side * scene.random.uniform(26, 40)
    _flowers(scene, vase, petals)
    _vase(scene, vase, glaze)
    for place, (offset, y, radius) in enumerate(((52, 132, 19), (92, 144, 21), (42, 160, 18))):
        _fruit(scene, vase + side * offset, y, radius, PEELS[(seed + place) % len(PEELS)])
    return scene


def _table_depth(y: Array | float) -> Array:
    return np.asarray(0.8 * (HEIGHT - y) / (HEIGHT - TABLE_EDGE))


def _glossy(colour: Array, across: Array, down: Array | float) -> Array:
    """Shade a rounded surface, given how far its normal leans across and down."""
    facing = np.sqrt((1 - across**2 - down**2).clip(0))
    light = (0.72 * facing - 0.5 * across - 0.48 * down).clip(0, 1)
    return np.asarray(shaded(colour, 0.32 + 0.78 * light) + 0.5 * light[..., None] ** 50)


def _flowers(scene: Scene, x: float, colour: str) -> None:
    stems, petals, hearts = Stencil(), Stencil(), Stencil()
    for lean in np.linspace(-1, 1, 7):
        head_x, head_y = x + 44 * lean, 16 + 20 * lean**2 + scene.random.uniform(0, 24)
        stems.line(*[(x + (head_x - x) * t**2, 84 + (head_y - 84) * t) for t in np.linspace(0, 1, 8)], width=1)
        for angle in np.linspace(0, 2 * np.pi, 13)[1:] + lean:
            petals.line((head_x, head_y), (head_x + 9.5 * np.cos(angle), head_y + 8.5 * np.sin(angle)), width=2.3)
        hearts.disc(head_x, head_y, 3)
    scene.paint(stems, "#8cb85a", 0.5, subject=True)
    scene.paint(petals, shaded(rgb(colour), 0.95 + 0.12 * scene.noise(40, 30, octaves=1)), 0.5, subject=True)
    scene.paint(hearts, "#a85c14")


def _vase(scene: Scene, x: float, glaze: str) -> None:
    lip, foot = 74, 150
    radius = 9 + 19 * np.exp(-(((Y - 122) / 24) ** 2)) + 5 * np.exp(-(((Y - lip) / 6) ** 2))
    across = ((X - x) / radius).clip(-1, 1)
    level = Y - 3 * np.sqrt(1 - across**2)
    waves = np.sin(level / 1.5 + 1.6 * np.sin(9 * np.arcsin(across)))
    pattern = ramp(np.where(np.abs(level - 118) < 15, 0.5 + 1.5 * waves, 0), (glaze, "#f6f2e8"))
    scene.glow(x + 18, foot, 32, "#20140f", squash=4)
    body = inside(radius - np.abs(X - x)) * inside(level - lip) * inside(foot - level)
    depth = _table_depth(foot) - 0.1 * np.sqrt(1 - across**2)
    scene.paint(body, _glossy(pattern, across, -0.6 * np.gradient(radius, axis=0)), depth, subject=True)


def _fruit(scene: Scene, x: float, y: float, radius: float, peel: tuple[str, str]) -> None:
    scene.glow(x + 0.5 * radius, y + 0.85 * radius, 1.15 * radius, "#20140f", squash=3.2)
    skin = ramp(0.5 + 0.5 * scene.noise(30, 8) + 0.3 * scene.noise(120, 90, octaves=1), peel)
    spread = np.hypot(X - x, Y - y)
    depth = _table_depth(y + radius) - 0.1 * np.sqrt((1 - (spread / radius) ** 2).clip(0))
    scene.paint(inside(radius - spread), _glossy(skin, (X - x) / radius, (Y - y) / radius), depth, subject=True)
    scene.paint(Stencil().line((x + 1, y - 0.72 * radius), (x + 4, y - 1.15 * radius), width=1.4), "#3c2410")
