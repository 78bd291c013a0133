"""From a layout to its twins, at every step of the sweep."""

import random
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from benchmark.providers.hub import require_ml_extra
from benchmark.zerosense.families import FAMILIES
from benchmark.zerosense.layouts.layout import Layout, PageError
from benchmark.zerosense.made import Draw, MadePage, MadePair, MadeTwin, Problem, binned
from benchmark.zerosense.recipe import Condition, Recipe, Sweep
from benchmark.zerosense.text.counting import text_tokens
from benchmark.zerosense.text.sampling import FrequencySampler, Sampler
from benchmark.zerosense.text.twins import random_letters, rewrite, sampled_words, shuffled_words
from benchmark.zerosense.typesetting.backgrounds import background_of
from benchmark.zerosense.typesetting.drawing import Setting, draw, png_at
from benchmark.zerosense.typesetting.faces import Face, face_of
from benchmark.zerosense.typesetting.fitting import frames_of
from benchmark.zerosense.typesetting.wrapping import join
from papers.proposals import UnreadableFileError

_frequency_sampler = lru_cache(2)(FrequencySampler)


class Renderer:
    def __init__(self, recipe: Recipe, own_font: Path | None = None) -> None:
        self._recipe, self._face = recipe, face_of(recipe.font, own_font)
        self._sampler = _sampler(recipe, self._face)

    def render(self, page: Layout | Problem) -> MadePair | Problem:
        """A pair depends on its layout and the recipe alone, not on the pages before it."""
        try:
            return page if isinstance(page, Problem) else self._pair(page)
        except UnreadableFileError as error:
            return Problem(page.name, str(error))

    def _pair(self, layout: Layout) -> MadePair:
        recipe, face, origin = self._recipe, self._face, layout.origin
        longest = max(layout.width, layout.height)
        canvas, scale = (recipe.canvas_side, recipe.canvas_side / longest) if origin else (round(longest), 1)
        frames = frames_of(layout, face, scale)
        natural = [(frame, list(map(join, frame.natural.lines))) for frame in frames]
        natural_text = _text_of(natural)
        # Twins share the natural page's sizes, although their own words cost more tokens.
        natural_tokens = text_tokens(natural_text, recipe.tokenizers)
        sides = {step: self._side(step, canvas, natural_tokens) for step in recipe.ordered_steps}
        em = _mean_size(natural) / canvas
        background = background_of(layout, origin, scale, canvas) if origin and recipe.inpaint else None

        twins = []
        for condition in recipe.conditions:
            draws: list[Draw] = []
            if condition == Condition.NATURAL:
                setting, text, tokens = natural, natural_text, natural_tokens
                probabilities = self._sampler.probabilities_in(text)
            else:
                setting = self._rewritten(natural, condition, layout.name, draws)
                text, probabilities = _text_of(setting), [each.probability for each in draws]
                tokens = text_tokens(text, recipe.tokenizers)
            image = draw(setting, face, canvas, background)
            pngs = {side: png_at(image, side) for side in set(sides.values())}
            pages = [MadePage(step, side, round(em * side, 2), pngs[side]) for step, side in sides.items()]
            twins.append(MadeTwin(condition, text, tokens, pages, draws, binned(probabilities)))
        return MadePair(layout.name, twins, sum(frame.dropped for frame in frames), face.sha256)

    def _rewritten(self, natural: Setting, condition: Condition, name: str, draws: list[Draw]) -> Setting:
        text = _text_of(natural)
        rng = random.Random(f"{self._recipe.seed} {name} {condition} {text}")
        if condition == Condition.ZEROSENSE:
            replace = sampled_words(self._sampler, rng, draws)
        elif condition == Condition.LETTERS:
            replace = random_letters(self._face, rng, text)
        else:
            replace = shuffled_words(rng, text)
        setting = [(frame, rewrite(frame, self._face, replace, rng)) for frame, _ in natural]
        if not any(lines for _, lines in setting):
            raise PageError("Its boxes are too small for any other word.")
        return setting

    def _side(self, step: float, canvas: int, tokens: dict[str, int]) -> int:
        if self._recipe.sweep == Sweep.SIDES:
            return int(step) or canvas
        return FAMILIES[self._recipe.family].side_for(tokens[self._recipe.family], step)


def render_all(recipe: Recipe, own_font: Path | None, pages: Iterable[Layout | Problem]) -> list[MadePair | Problem]:
    """One step of a worker. A language model is let go after it, so that idle processes hold no copies of it."""
    return list(map(Renderer(recipe, own_font).render, pages))


def _sampler(recipe: Recipe, face: Face) -> Sampler:
    if not recipe.model:
        return _frequency_sampler(recipe.tau, face)
    require_ml_extra()
    from benchmark.zerosense.text.language_model import ModelSampler  # It imports torch.

    return ModelSampler(recipe.model, recipe.tau, face)


def _text_of(setting: Setting) -> str:
    return "\n\n".join("\n".join(lines) for _, lines in setting if lines)


def _mean_size(setting: Setting) -> float:
    counts = [(frame.size, sum(map(len, lines))) for frame, lines in setting]
    return sum(size * count for size, count in counts) / sum(count for _, count in counts)
