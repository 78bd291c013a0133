"""Giving questions their crops and composites, on all cores, and reusing those of earlier releases."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import groupby

import msgspec
from django.conf import settings
from django.core.files.storage import default_storage
from PIL import Image

from annotation.blind.layouts import Layout
from benchmark.releases.frozen import Frozen, Region, Source
from benchmark.releases.models import Rendering
from benchmark.releases.pictures import FigurePictures
from jobs.attempts import Attempt
from papers import files
from papers.png import png_of
from papers.proposals import Box

RECIPE_VERSION = 1  # Raise it whenever the same recipe would give other pixels.
FIGURES_PER_BATCH = 24

Drawings = dict[str, Callable[[], Image.Image]]
"""How to draw each image of one figure, by recipe."""


def render(attempt: Attempt, questions: list[Frozen], layout: Layout) -> None:
    by_figure = [list(group) for _, group in groupby(sorted(questions, key=_figure), key=_figure)]
    # Decoding and deflating release the interpreter's lock, and each thread also waits for the disk.
    with ThreadPoolExecutor(2 * settings.CORES) as pool:
        for start in range(0, len(by_figure), FIGURES_PER_BATCH):
            attempt.progress(start, len(by_figure), "Composing questions")
            batch = by_figure[start : start + FIGURES_PER_BATCH]
            drawings = [_name_by_recipe(group, layout) for group in batch]
            earlier = Rendering.objects.in_bulk([recipe for figure in drawings for recipe in figure])
            made = {recipe: row.file for recipe, row in earlier.items() if default_storage.exists(row.file)}
            fresh = [
                Rendering(recipe, file) for done in pool.map(partial(_draw, made), drawings) for recipe, file in done
            ]
            Rendering.objects.bulk_create(
                fresh, update_conflicts=True, update_fields=["file"], unique_fields=["recipe"]
            )
            made |= {row.recipe: row.file for row in fresh}
            for question in (question for group in batch for question in group):
                question.crops = [made[recipe] for recipe in question.crops]
                question.context_crops = [made[recipe] for recipe in question.context_crops]
                question.composite = made[question.composite]


def _figure(question: Frozen) -> tuple[str, Box]:
    return question.figure_image, _source(question).figure.box


def _source(question: Frozen) -> Source:
    if question.source is None:
        raise ValueError(f"{question.key} has no figure to be rendered from")
    return question.source


def _name_by_recipe(questions: list[Frozen], layout: Layout) -> Drawings:
    """Each question's image fields hold recipes, until `render` puts files in their place."""
    image, bounds = questions[0].figure_image, _source(questions[0]).figure.box
    pictures = FigurePictures(partial(files.read, image), bounds)
    drawings: Drawings = {}

    def note(draw: Callable[[], Image.Image], *ingredients: object) -> str:
        recipe = hashlib.sha256(msgspec.json.encode([RECIPE_VERSION, image, bounds, *ingredients])).hexdigest()
        drawings[recipe] = draw
        return recipe

    def crops(regions: list[Region]) -> list[str]:
        return [note(partial(pictures.crop, region), region) for region in regions]

    for question in questions:
        source, roles = _source(question), question.context_roles
        question.crops, question.context_crops = crops(source.candidates), crops(source.context)
        question.composite = note(partial(pictures.composite, source, roles, layout), source, roles, layout)
    return drawings


def _draw(made: dict[str, str], drawings: Drawings) -> list[tuple[str, str]]:
    done = [(recipe, files.store(png_of(draw()), ".png")) for recipe, draw in drawings.items() if recipe not in made]
    drawings.clear()  # They hold the figure's pixels.
    return done
