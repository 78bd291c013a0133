"""Scripted judges."""

import numpy as np

from benchmark.judging.models import Run
from tests import factories
from tests.model_server import completion, image_in

KEY = "sk-very-secret-key"
ALWAYS_A = completion("Answer: A")


def finish(run):
    factories.work()
    return Run.objects.get(pk=run.pk)


def columns_in(composite):
    """The figure column of each tile in the composite's last row, by the red that the factory gives it."""
    pixels = np.asarray(composite.convert("RGB"))
    line = pixels[-30]
    reds = line[(line[:, 2] > 100) & (line[:, 2] < 220) & (line[:, 0] % 25 == 5), 0]
    return [(int(red) - 30) // 25 for red in dict.fromkeys(reds)]


def sees_the_winner(request):
    """The winner is always the figure's last column. On blank tiles it guesses A."""
    columns = columns_in(image_in(request))
    return completion(f"Answer: {'ABC'[columns.index(3) if columns else 0]}")
