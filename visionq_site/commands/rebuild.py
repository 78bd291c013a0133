from pathlib import Path

import click

from benchmark.releases.from_pdfs import rebuild_images
from papers.text import count_of
from visionq_site.commands.folders import pdfs_in, require_empty
from visionq_site.commands.progress import progress_bar


def rebuild(folder: Path, pdfs: list[Path], out: Path) -> None:
    require_empty(out)
    with progress_bar() as bar:
        images, differing = rebuild_images(
            folder, pdfs_in(pdfs), out, lambda figures: bar.track(figures, description="Rendering")
        )
    exactness = (
        f"{differing:,} differ from the originals, as they may with other library versions"
        if differing
        else "all match the originals"
    )
    click.echo(f"{count_of(images, 'image')} rebuilt in {out}; {exactness}.")
