"""Composites beside the VisionQ authors' recipe."""

import io
import time
from collections.abc import Iterator

import numpy as np
from PIL import Image

from annotation.blind.layouts import Layout, compose_in
from papers.png import png_of
from perf.rows import Options, Row
from visionq_site.demo.scenes import PAINTERS, paint_scene


def photographs(side: int) -> list[Image.Image]:
    """Painted scenes with grain, which compress about as badly as photographs."""
    generator = np.random.default_rng(0)
    painted = (
        Image.fromarray((255 * paint_scene(f"{name} 1").colours).clip(0, 255).astype(np.uint8)) for name in PAINTERS
    )
    scenes = (np.asarray(image.resize((side, side))) for image in painted)
    return [
        Image.fromarray((scene + generator.normal(0, 2, scene.shape)).clip(0, 255).astype(np.uint8)) for scene in scenes
    ]


def time_composites(side: int) -> Row:
    crops = photographs(side)
    files = [png_of(crop) for crop in crops]
    questions = [[(start + step) % len(crops) for step in range(2 + start % 3)] for start in range(12)]

    def theirs(chosen: list[int]) -> None:
        opened = [Image.open(io.BytesIO(files[index])).convert("RGB") for index in chosen]
        compose_in(Layout.BENCH, opened, []).save(io.BytesIO(), "PNG", optimize=True)

    def ours(chosen: list[int]) -> None:
        png_of(compose_in(Layout.BENCH, [crops[index] for index in chosen], []))

    costs = []
    for make in (ours, theirs):
        started = time.process_time()
        for chosen in questions:
            make(chosen)
        costs.append(1000 * (time.process_time() - started) / len(questions))
    return Row(f"A composite of {side} px crops", "CPU ms", *costs, ratio_target=10)


def measure(options: Options) -> Iterator[Row]:
    return map(time_composites, (256, 512, 1024))
