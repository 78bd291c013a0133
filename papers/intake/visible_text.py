"""Storing the text that can be seen in each of a figure's images."""

from functools import partial
from typing import Any

import msgspec

from jobs.attempts import Attempt
from papers import files
from papers.intake.inscriptions import text_in_pdf, text_in_pixels
from papers.intake.storing import read_apart
from papers.models import Figure


def inscriptions_of(attempt: Attempt, figure: Figure) -> dict[str, Any]:
    with files.scratch_folder() as folder:
        found = {
            image: read_apart(attempt, partial(text_in_pixels, files.copy_into(folder, image), figure.bounds))
            for image in filter(None, (figure.image, figure.clean_image))
        }
        if figure.document and figure.page:
            pdf = files.copy_into(folder, figure.document.file)
            found[figure.image] += read_apart(attempt, partial(text_in_pdf, pdf, figure.page, figure.bounds))
    return {image: msgspec.to_builtins(inscriptions) for image, inscriptions in found.items()}


def read_figure(attempt: Attempt, figure: Figure) -> None:
    inscriptions = inscriptions_of(attempt, figure)
    with attempt.writing():
        Figure.objects.filter(pk=figure.pk, image=figure.image).update(inscriptions=inscriptions)
        attempt.finish("Found some" if inscriptions[figure.image] else "Found none")
