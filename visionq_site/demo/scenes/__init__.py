"""Procedurally painted pictures whose true depth and subject are known."""

from collections.abc import Callable

from visionq_site.demo.scenes.canvas import Scene
from visionq_site.demo.scenes.landscapes import balloons, lake
from visionq_site.demo.scenes.still_life import still_life
from visionq_site.demo.scenes.town import city, shop

PAINTERS: dict[str, Callable[[int], Scene]] = {
    painter.__name__: painter for painter in (balloons, city, lake, shop, still_life)
}


def paint_scene(name: str) -> Scene:
    """The scene of a name such as "lake 3": a painter, and the seed that picks its colours and layout."""
    painter, seed = name.split()
    return PAINTERS[painter](int(seed))
