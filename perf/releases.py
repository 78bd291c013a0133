"""Measures composites beside the VisionQ authors' recipe, and release builds on the real application.

python -m perf.releases [--times 10] [--tile 96 --layout bench]
"""

import argparse
import io
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from PIL import Image

from annotation.blind.layouts import Layout, compose_in
from annotation.blind.png import png_of
from tests.site import Site
from visionq_site.demo.scenes import PAINTERS, paint_scene

DATA_POINTS, QUESTIONS = 3911, 4524
ROWS, FIGURES_PER_PAPER = 3, 3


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


def time_composites(side: int) -> None:
    crops = photographs(side)
    files = [png_of(crop) for crop in crops]
    questions = [[(start + step) % len(crops) for step in range(2 + start % 3)] for start in range(12)]

    def theirs(chosen: list[int]) -> None:
        opened = [Image.open(io.BytesIO(files[index])).convert("RGB") for index in chosen]
        compose_in(Layout.BENCH, opened, []).save(io.BytesIO(), "PNG", optimize=True)

    def ours(chosen: list[int]) -> None:
        png_of(compose_in(Layout.BENCH, [crops[index] for index in chosen], []))

    costs = []
    for make in (theirs, ours):
        started = time.process_time()
        for chosen in questions:
            make(chosen)
        costs.append(1000 * (time.process_time() - started) / len(questions))
    print(
        f"Composite of {side} px crops: authors {costs[0]:.0f} CPU ms, ours {costs[1]:.1f}, {costs[0] / costs[1]:.1f}x"
    )


def seed(times: float, side: int) -> None:
    """Runs inside the application. Each figure has its own pixels, so that no crop or composite is made twice."""
    import msgspec
    from django.db import transaction

    from accounts.access import system_access
    from accounts.models import Project
    from annotation.models import Sheet
    from annotation.revisions import store_revision
    from papers import files
    from papers.models import Document, Figure, Paper
    from papers.proposals import PanelProposal, Proposals, Role
    from papers.text import letters
    from taxonomy.codebook import starter_codebook
    from tests import factories

    access = system_access(Project.objects.create(name="Lab", slug="lab"))
    project, tiles, generator = access.project, photographs(side), np.random.default_rng(1)
    leaves = [leaf.key for leaf in starter_codebook().leaves if leaf.axis != "prompt_match"]
    figures = round(times * DATA_POINTS / ROWS)
    for number in range(figures):
        # Five outputs make two questions of each data point.
        outputs = 5 if number < figures * (QUESTIONS / DATA_POINTS - 1) else 2 + number % 3
        roles = [Role.INPUT, *[Role.BASELINE] * (outputs - 1), Role.PROPOSED, Role.REFERENCE]
        image, panels = Image.new("RGB", (side * len(roles), side * ROWS)), []
        for row in range(ROWS):
            for column, role in enumerate(roles):
                left, top = side * column, side * row
                image.paste(tiles[(number + row + column) % len(tiles)], (left, top))
                image.paste(tuple(generator.integers(0, 255, 3).tolist()), (left + 4, top + 4, left + 12, top + 12))
                panels.append(PanelProposal((left, top, left + side, top + side), f"Net{number}x{column}", role, row))
        picture = files.store(png_of(image), ".png")
        with transaction.atomic():
            paper = Paper.objects.get_or_create(
                project=project, key=f"paper_{number // FIGURES_PER_PAPER}", title="A Paper"
            )[0]
            text = "filler" * 7000 + letters(factories.CLAIM)
            document = Document.objects.get_or_create(
                project=project, paper=paper, file=f"{paper.key}.pdf", letters=text
            )[0]
            figure = Figure.objects.create(
                project=project,
                paper=paper,
                document=document,
                page=1 + number % FIGURES_PER_PAPER,
                image=picture,
                width=image.width,
                height=image.height,
                box=[0, 0, *image.size],
                score=1,
                proposals=msgspec.to_builtins(Proposals(panels)),
            )
            sheet = Sheet.objects.create(
                project=project, figure=figure, content={}, canvas_width=image.width, canvas_height=image.height
            )
            store_revision(access, sheet, factories.content(figure, leaf=leaves[number % len(leaves)]), "seed")
            sheet.save()
            sheet.data_points.update(state="validated", reviewed_image=picture)


def time_build(site: Site, label: str, layout: str) -> None:
    """Until the release is published, and then until its folder export is ready."""
    site.shell(
        "from accounts.access import system_access; from benchmark.releases.requests import *\n"
        f"request_release(system_access(Project.objects.get()), Settings(layout='{layout}'))"
    )
    worker = psutil.Process(site.spawn("worker", stdout=subprocess.DEVNULL).pid)
    started, peak, published = time.monotonic(), 0, 0.0
    while tasks := site.query("SELECT task FROM jobs_job WHERE state IN ('queued', 'running')"):
        peak = max(peak, worker.memory_info().rss)
        published = time.monotonic() - started if ("releases.build",) in tasks else published
        time.sleep(0.25)
    outcomes = [message for (message,) in site.query("SELECT message FROM jobs_job ORDER BY id DESC LIMIT 2")]
    print(
        f"{label}: published in {published:.0f} s, exported by {time.monotonic() - started:.0f} s, "
        f"{sum(worker.cpu_times()[:2]):.0f} CPU s, peak {peak / 1e6:.0f} MB ({outcomes[1]}; {outcomes[0]})"
    )
    worker.terminate()
    worker.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=float, default=1, help="the project's size, as a multiple of the paper's")
    parser.add_argument("--tile", type=int, default=256, help="the side of a panel, in pixels")
    parser.add_argument("--layout", choices=list(Layout), default=Layout.DEFAULT)
    options = parser.parse_args()
    for side in (256, 512, 1024):
        time_composites(side)
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "data")) as site:
        site.run("manage", "migrate")
        seeding = f"from perf.releases import seed; seed({options.times}, {options.tile})"
        site.spawn("manage", "shell", "-v", "0", "-c", seeding).wait()
        os.sync()
        time_build(site, "First build", options.layout)
        site.shell("DataPoint.objects.filter(pk__in=[1, 100, 200]).update(state='rejected')")
        time_build(site, "After three records are withdrawn", options.layout)


if __name__ == "__main__":
    main()
