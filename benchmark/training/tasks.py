import shutil
from pathlib import Path

import msgspec

from accounts.errors import RefusedError
from benchmark.providers.hub import require_ml_extra
from benchmark.training.adapters import record_in
from benchmark.training.exporting import export_pairs
from benchmark.training.models import PairSet, Training
from benchmark.training.recipes import Point
from benchmark.training.requests import MAKE_PAIRS, TRAIN, adopt, obstacle_to
from jobs.attempts import Attempt, handles
from papers import files


@handles(MAKE_PAIRS)
def make_pairs(attempt: Attempt) -> None:
    export_pairs(attempt, PairSet.objects.select_related("release").get(job=attempt.job))


@handles(TRAIN)
def train(attempt: Attempt) -> None:
    training = Training.objects.select_related("release", "pairs__job").get(job=attempt.job)
    require_ml_extra()
    from benchmark.training.tuning import tune  # It imports torch.

    if obstacle := obstacle_to(training.release):
        raise RefusedError(obstacle)
    if not (training.pairs and training.pairs.file):
        raise RefusedError("Its pairs were not made. Retry that job under Jobs, and then resume this one.")
    with files.scratch_folder() as folder:
        attempt.progress(0, 0, "Fetching its pairs")
        files.unzip(training.pairs.file, folder / "pairs")
        if training.checkpoint:
            files.unzip(training.checkpoint, folder / "work")
        adapter = tune(folder / "pairs", training.parsed_recipe, folder / "work", Keeper(attempt, training, folder))
        with adapter.open("rb") as file:
            record, stored = record_in(file), files.store(file, ".zip")
    with attempt.writing():
        adopt(attempt.access, training, record, stored)
        attempt.finish(f"Kept step {record.chosen_step:,} of {record.steps:,}, the best on validation")


class Keeper:
    """Checkpoints go to the file store, so that any worker can resume."""

    def __init__(self, attempt: Attempt, training: Training, folder: Path) -> None:
        self._attempt, self._row, self._folder = attempt, Training.objects.filter(pk=training.pk), folder

    def progress(self, done: int, total: int, message: str) -> None:
        self._attempt.progress(done, total, message)

    def plot(self, curve: list[Point]) -> None:
        with self._attempt.writing():
            self._row.update(curve=msgspec.to_builtins(curve))

    def keep(self) -> None:
        stored = files.store_path(Path(shutil.make_archive(str(self._folder / "state"), "zip", self._folder / "work")))
        with self._attempt.writing():
            self._row.update(checkpoint=stored)
