from pathlib import Path
from typing import Any

import click
import msgspec
from rich.progress import Progress

from accounts.errors import RefusedError
from benchmark.providers.hub import require_ml_extra
from benchmark.training.folder import read_origin
from benchmark.training.recipes import PRESETS, Point
from visionq_site.commands.progress import progress_bar


class Terminal:
    def __init__(self, bar: Progress) -> None:
        self._bar, self._task = bar, bar.add_task("Starting", total=None)
        self._printed: Point | None = None

    def progress(self, done: int, total: int, message: str) -> None:
        self._bar.update(self._task, completed=done, total=total or None, description=message)

    def plot(self, curve: list[Point]) -> None:
        if curve and (point := curve[-1]) != self._printed and point.loss is not None:
            self._bar.print(f"Step {point.step}, {point.split}: loss {point.loss:.4f}, margin {point.margin:.4f}")
            self._printed = point

    def keep(self) -> None:
        """The checkpoint is where the user asked for it already."""


def train(folder: Path, out: Path, preset: str, changes: dict[str, Any]) -> None:
    read_origin(folder)
    try:
        options = msgspec.json.decode(changes.get("processor_options", "{}"), type=dict[str, Any])
    except msgspec.DecodeError as error:
        raise RefusedError(f"--processor-options must be a JSON object: {error}.") from None
    require_ml_extra()
    from benchmark.training.tuning import tune  # It imports torch.

    recipe = msgspec.structs.replace(PRESETS[preset][0], **changes | {"processor_options": options})
    with progress_bar() as bar:
        adapter = tune(folder, recipe, out, Terminal(bar))
    click.echo(f"The adapter is {adapter}. Upload it under Training to make it a judge.")
