"""The paper's sampler: a uniform draw among the valid tokens whose probability is below tau."""

import random
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from benchmark.zerosense.layouts.layout import PageError
from benchmark.zerosense.made import Draw
from benchmark.zerosense.scripts import WORD, Script, script_of
from benchmark.zerosense.text.vocabulary import frequencies, valid_words
from benchmark.zerosense.typesetting.faces import Face

RELAXATIONS = 10
TRIES_TO_FIT = 30
LEAST_FREQUENCY = 1e-8
"""Given to a natural word that the list lacks."""


class Pool(NamedTuple):
    words: Sequence[str]
    probabilities: NDArray[np.float64]
    members: NDArray[np.intp]
    relaxations: int


class Sampler(Protocol):
    def restart(self) -> None:
        """Empties the context, for a new page."""

    def pool(self, script: Script) -> Pool: ...

    def append(self, word: str) -> int:
        """Adds a drawn word to the context, and returns the length of the context that it was drawn in."""

    def probabilities_in(self, text: str) -> list[float]:
        """Of the words of a natural text, for comparison."""


def pool_below(tau: float, words: Sequence[str], probabilities: NDArray[np.float64]) -> Pool:
    for relaxations in range(RELAXATIONS + 1):
        if (members := np.flatnonzero(probabilities < tau * 10**relaxations)).size:
            return Pool(words, probabilities, members, relaxations)
    # The paper goes on with the whole vocabulary, but such a page would not be what it claims to be.
    raise PageError(f"No word is less probable than tau = {tau:g}, even after ten tenfold relaxations. Raise tau.")


def drawable_words(script: Script, face: Face) -> list[str]:
    words = valid_words(script)
    lacking = {character for character in set("".join(words)) if not face.has(character)}
    if not (drawable := list(filter(lacking.isdisjoint, words))):
        raise PageError(f"The font has none of the {script} words that a twin needs. Use a font that has the script.")
    return drawable


def draw_word(sampler: Sampler, script: Script, rng: random.Random, fits: Callable[[str], bool]) -> Draw | None:
    """None where the block is full. A word that does not fit never enters the context."""
    words, probabilities, members, relaxations = sampler.pool(script)
    for _ in range(TRIES_TO_FIT):
        index = members.item(int(rng.random() * len(members)))
        if fits(word := words[index]):
            return Draw(word, probabilities.item(index), len(members), relaxations, sampler.append(word))
    return None


class FrequencySampler:
    """An approximation: a word's frequency stands in for its probability, whatever came before it."""

    def __init__(self, tau: float, face: Face) -> None:
        self._tau, self._face = tau, face
        self._pool = cache(self._find_pool)

    def restart(self) -> None:
        pass

    def pool(self, script: Script) -> Pool:
        return self._pool(script)

    def append(self, word: str) -> int:
        return 0

    def probabilities_in(self, text: str) -> list[float]:
        words = WORD.findall(text.lower().replace("’", "'"))
        return [frequencies(script_of(word)).get(word, LEAST_FREQUENCY) for word in words]

    def _find_pool(self, script: Script) -> Pool:
        words = drawable_words(script, self._face)
        return pool_below(self._tau, words, np.array([frequencies(script)[word] for word in words]))
