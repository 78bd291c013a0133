"""From an uploaded image to a figure."""

from functools import partial
from pathlib import PurePath

from jobs.attempts import Attempt
from papers import files
from papers.intake.bitmaps import read_image
from papers.intake.storing import read_apart, store_figure
from papers.models import Paper
from papers.text import count_of
from taxonomy.versions import current_version


def ingest_image(attempt: Attempt, name: str, file: str, paper: Paper | None) -> None:
    project, stem = attempt.access.project, PurePath(name).stem
    with files.scratch_folder() as folder:
        reading = partial(read_image, files.copy_into(folder, file), stem, current_version(project).codebook)
        found, pictures = read_apart(attempt, reading)
        fields = store_figure(found, pictures)
    with attempt.writing():
        paper = paper or project.papers.get_or_create(key=Paper.key_for(file), defaults={"title": stem})[0]
        paper.figures.get_or_create(project=project, image=fields["image"], defaults=fields)
        attempt.access.log("image.added", name=name, paper=paper.key)
        attempt.finish(f"{count_of(len(found.proposals.panels), 'panel')} proposed")
