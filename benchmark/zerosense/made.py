"""A rendered pair, as plain data."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from benchmark.zerosense.recipe import Condition

BINS_PER_DECADE = 4
LOWEST_DECADE = -16


class Draw(NamedTuple):
    word: str
    probability: float
    pool: int
    relaxations: int
    """Tau was multiplied by ten this many times."""
    context: int
    """How many of the draws just before it the probability is conditioned on."""


class MadePage(msgspec.Struct):
    step: float
    side: int
    em: float
    """The mean font size, in this image's pixels."""
    png: bytes


class MadeTwin(msgspec.Struct):
    condition: Condition
    text: str
    """Exactly what is drawn: a line break after each line, and a blank line after each block."""
    text_tokens: dict[str, int]
    pages: list[MadePage]
    draws: list[Draw] = []
    bins: dict[int, int] = {}
    """How many of its words fall in each bin of probability."""


class MadePair(msgspec.Struct):
    name: str
    twins: list[MadeTwin]
    dropped: int
    """Words of the source that their box could not hold."""
    font_sha256: str


class Problem(msgspec.Struct):
    """A page that was left out."""

    name: str
    cause: str


def binned(probabilities: Iterable[float]) -> dict[int, int]:
    floor = 10.0**LOWEST_DECADE
    return dict(Counter(min(math.floor(BINS_PER_DECADE * math.log10(max(p, floor))), -1) for p in probabilities))
