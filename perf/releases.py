"""Release builds on the real application: at the paper's size, and at a multiple of it with smaller pictures."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil
from PIL import Image

from annotation.blind.layouts import Layout
from papers.png import png_of
from perf.composites import photographs
from perf.processes import inside, wait_for_jobs, watching
from perf.rows import Options, Row
from tests.site import Site

DATA_POINTS, QUESTIONS = 3911, 4524
ROWS, FIGURES_PER_PAPER = 3, 3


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
            sheet.data_points.update(state="validated", standing="final", reviewed_image=picture)


def time_build(site: Site, name: str, layout: Layout, seconds: float | None = None) -> Iterator[Row]:
    site.shell(
        "from accounts.access import system_access; from benchmark.releases.requests import *\n"
        f"request_release(system_access(Project.objects.get()), Settings(layout='{layout}'))"
    )
    worker, started = site.spawn("worker", stdout=subprocess.DEVNULL), time.monotonic()
    try:
        with watching(psutil.Process(worker.pid)) as cost:
            wait_for_jobs(site, "releases.build")
            published = time.monotonic() - started
            wait_for_jobs(site)
    finally:
        worker.terminate()
        worker.wait()
    exported, built = (message for (message,) in site.query("SELECT message FROM jobs_job ORDER BY id DESC LIMIT 2"))
    yield Row(f"{name}: published in", "s", published, bound=seconds, remark=built)
    yield Row(f"{name}: exported by", "s", cost.seconds, remark=exported)
    yield Row(f"{name}: peak memory", "MB", cost.peak_mb, bound=400)


def measure(options: Options) -> Iterator[Row]:
    """Ten times the paper's size would take 150 GB with the larger pictures."""
    for times, side, layout in [(1, 256, Layout.DEFAULT), (1, 96, Layout.BENCH), (options.times, 96, Layout.BENCH)]:
        with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "data")) as site:
            site.succeed("manage", "migrate")
            inside(site, f"from perf.releases import seed; seed({times}, {side})")
            os.sync()
            yield from time_build(site, f"{times:g}x, {side} px", layout, 120 * times)
            if side == 256:
                site.shell("DataPoint.objects.filter(pk__in=[1, 100, 200]).update(state='rejected')")
                yield from time_build(site, "Again, without three records", layout)
