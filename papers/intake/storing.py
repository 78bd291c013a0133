"""What every kind of ingest shares: reading in a child process, and storing what was found."""

from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

from accounts.errors import RefusedError
from jobs.attempts import Attempt
from jobs.isolation import isolated
from papers import files
from papers.intake.pictures import Pictures
from papers.looks import key_of
from papers.models import Figure, Upload
from papers.proposals import FoundFigure, UnreadableFileError

T = TypeVar("T")
SECONDS_PER_STEP = 300
MAX_NOTE_LINES = 20


def read_apart(attempt: Attempt, call: Callable[[], T]) -> T:
    try:
        return isolated(attempt, call, seconds=SECONDS_PER_STEP)
    except UnreadableFileError as error:
        raise RefusedError(str(error)) from error


def finish_upload(attempt: Attempt, outcome: str, left_out: list[str]) -> None:
    more = [f"And {len(left_out) - MAX_NOTE_LINES:,} more."] if len(left_out) > MAX_NOTE_LINES else []
    Upload.objects.filter(job=attempt.job).update(note="\n".join(left_out[:MAX_NOTE_LINES] + more))
    attempt.finish(outcome)


def store_figure(found: FoundFigure, pictures: Pictures) -> dict[str, Any]:
    """Returns the fields of a `Figure` that the machine decides."""
    image, clean_image = files.store_path(pictures.printed), files.store_path(pictures.clean) if pictures.clean else ""
    looks = {key_of(clean_image or image, found.box, [box]): look for box, look in pictures.looks.items()}
    return {
        "number": found.number[:200],
        "box": list(found.box),
        "caption": found.caption,
        "score": found.score,
        "triage": Figure.Triage.COMPARISON if found.comparison else Figure.Triage.OTHER,
        "proposals": msgspec.to_builtins(found.proposals),
        "image": image,
        "clean_image": clean_image,
        "thumbnail": files.store_path(pictures.thumbnail),
        "width": pictures.width,
        "height": pictures.height,
        "looks": msgspec.to_builtins(looks),
    }
