"""A city at dusk, and a shop front: straight lines, lettering and repeated patterns."""

import numpy as np

from visionq_site.demo.scenes.canvas import WIDTH, Scene, Stencil, X, Y, inside, ramp, rgb, shaded

DUSKS = (
    ("#1b2560", "#7c4a94", "#f5857a", "#ffd08c"),
    ("#0f2f58", "#2c7596", "#9cc4b4", "#ffdc9a"),
    ("#33205c", "#b04876", "#f78a48", "#ffe08a"),
)
# Name, wares, paintwork, awning and brick.
SHOPS = (
    ("BAKERY", "Fresh bread daily", "#17504a", "#d2402f", "#b4613f"),
    ("BOOKSHOP", "Maps and rare prints", "#203562", "#e0a02c", "#a5503c"),
    ("CORNER CAFE", "Coffee, tea and cake", "#6c1f2c", "#2c7f6a", "#cfa26c"),
    ("GROCER", "Fruit from the valley", "#2c4a24", "#2f6cb0", "#bd7a58"),
)


def city(seed: int) -> Scene:
    scene = Scene(seed)
    shore = 140
    scene.sky(125, DUSKS[seed % len(DUSKS)])
    scene.paint(Stencil().disc(scene.random.uniform(20, 236), 20, 6), "#fff6dc")
    for layer, (colour, tallest) in enumerate((("#7a6494", 78), ("#3f3a6c", 100), ("#1e2144", 56))):
        towers, windows = Stencil(), Stencil()
        x = -4.0
        while x < WIDTH:
            width, height = 4 * int(scene.random.integers(3, 7)) + 2, tallest * scene.random.uniform(0.35, 1)
            top = shore - height
            towers.box(x, top, width, height).box(x + 3, top - 3, width - 6, 3)
            if height > 0.8 * tallest:
                towers.line((x + width / 2, top), (x + width / 2, top - 15))
            for row, column in np.argwhere(scene.random.random((int(height / 5), width // 4)) < 0.22 * layer):
                windows.box(x + 2 + 4 * column, top + 3 + 5 * row, 1.5, 2)
            x += width + scene.random.uniform(1, 10)
        scene.paint(towers, shaded(rgb(colour), 0.7 + Y / 260), 0.85 - 0.15 * layer)
        scene.paint(windows, ramp(0.5 + scene.noise(40, 30, octaves=1), ("#ff9d42", "#ffdf8e", "#fffbe6")))
    _suspension_bridge(scene, shore)
    scene.water(shore, "#141c44")
    return scene


def _suspension_bridge(scene: Scene, shore: int) -> None:
    deck, pylon = shore - 9, scene.random.uniform(60, 196)
    cable = [(x, deck - 58 * np.exp(-abs(x - pylon) / 52)) for x in pylon + np.arange(-203, 204, 7)]
    bridge = Stencil().box(0, deck, WIDTH, 2.5).box(pylon - 2, deck - 62, 4, 72).line(*cable, width=1.3)
    lamps = Stencil()
    for x, y in cable:
        bridge.line((x, y), (x, deck))
        lamps.disc(x, deck, 0.9)
    scene.paint(bridge, "#f0684a", 0.45)
    scene.paint(lamps, "#fff2c0")


def shop(seed: int) -> Scene:
    scene = Scene(seed)
    name, wares, paintwork, awning, brick = SHOPS[seed % len(SHOPS)]
    course = (Y // 7).astype(int)
    along = X + 9 * (course % 2)
    firing = scene.random.uniform(0.78, 1.12, (28, 16))[course, (along // 18).astype(int)]
    scene.colours = shaded(rgb(brick), firing + 0.06 * scene.noise(50, 40, octaves=2))
    scene.paint(0.75 * ((Y % 7 < 1) | (along % 18 < 1)), "#e4d6c0")
    scene.paint(Stencil().box(37, 25, 190, 160).mask() * 0.35, "#1c120c")
    scene.paint(Stencil().box(33, 20, 190, 160), shaded(rgb(paintwork), 1.1 + 0.08 * scene.noise(3, 60, octaves=2)))
    lettering = Stencil().text(128, 37, name, 21).text(128, 53, wares, 10)
    scene.paint(lettering.line((38, 24), (218, 24), (218, 61), (38, 61), (38, 24)), "#f6dc94")
    _shop_window(scene, paintwork)
    hem = 86 + 4 * np.abs(np.sin((X - 128) * np.pi / 11))
    across = (X - 128) / (0.93 + (Y.clip(66, 83) - 66) / 170)
    canvas = ramp(0.5 + 3 * np.sin(across * np.pi / 11), (awning, "#fff6e6"))
    scene.paint(inside(96 - np.abs(X - 128)) * (Y > 80) * ((112 - Y) / 45).clip(0, 1), "#140c08")
    light = np.where(Y < 83, 0.8 + (Y - 66) / 80, 0.84)
    scene.paint(inside(104 - np.abs(across)) * inside(Y - 66) * inside(hem - Y), shaded(canvas, light))
    paving = 1 + 0.06 * scene.noise(60, 60, octaves=2) - 0.25 * ((X - 128) / (Y - 150.5) % 0.7 < 0.04)
    scene.paint(inside(Y - 178), shaded(rgb("#a9a49c"), paving))
    for x in (17, 239):
        _potted_tree(scene, x)
    return scene


def _shop_window(scene: Scene, paintwork: str) -> None:
    scene.paint(Stencil().box(43, 84, 112, 76).box(171, 84, 40, 64), ramp((Y - 84) / 80, ("#ffe2a0", "#b87436")))
    shelves = (118, 138, 158)
    for colour in ("#a8322a", "#27606c", "#f6ead0", "#5c3a22"):
        goods = Stencil()
        for shelf in shelves:
            for slot in scene.random.integers(0, 22, 8):
                height = scene.random.uniform(8, 15)
                goods.box(45 + 5 * slot, shelf - height, 3.6, height)
        scene.paint(goods, colour)
    frame = Stencil().box(190, 84, 1.5, 64).box(80, 84, 1.5, 76).box(117, 84, 1.5, 76)
    for shelf in shelves:
        frame.box(43, shelf, 168, 1.5)
    scene.paint(frame.box(177, 105, 28, 12), paintwork)
    trim = Stencil().text(191, 111, "OPEN", 8).disc(166, 136, 1.8)
    scene.paint(trim.line((171, 154), (211, 154), (211, 173), (171, 173), (171, 154)), "#f6dc94")


def _potted_tree(scene: Scene, x: float) -> None:
    scene.paint(Stencil().line((x, 170), (x, 135), width=2), "#3c2616")
    leaves = scene.noise(70, 55, octaves=2)
    light = 0.45 + 0.4 * leaves - (X - x + Y - 130) / 70
    scene.paint(inside(16 + 3 * leaves - np.hypot(X - x, Y - 130)), ramp(light, ("#12301a", "#3f7a30", "#b0d060")))
    scene.paint(Stencil().polygon((x - 10, 166), (x + 10, 166), (x + 7, 185), (x - 7, 185)), "#34404c")
