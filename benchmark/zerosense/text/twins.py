"""Writing a block again in other words, with its own case and punctuation, to the same extent."""

import random
import re
import string
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, cycle, islice

from benchmark.zerosense.made import Draw
from benchmark.zerosense.scripts import WORD, Script, script_of
from benchmark.zerosense.text.sampling import TRIES_TO_FIT, Sampler, draw_word, drawable_words
from benchmark.zerosense.typesetting.faces import Face
from benchmark.zerosense.typesetting.fitting import Frame
from benchmark.zerosense.typesetting.wrapping import Lines, Unit, join

Replace = Callable[[str, Callable[[str], bool]], str | None]
"""Takes a natural word and a test of whether a word fits in its place. None means that no word does."""
NEAR_ENOUGH = 0.9
"""In ems, from the end of the natural text."""
LAPS = 3
"""Shorter words may need more of the pattern than the block has."""
_SPLIT = re.compile(f"({WORD.pattern})").split
_DIGIT = re.compile("[0-9]")
_ENDING = re.compile(r"[.,;:!?。，；：！？]*$")


def sampled_words(sampler: Sampler, rng: random.Random, draws: list[Draw]) -> Replace:
    """Each word that is used is recorded in `draws`."""
    sampler.restart()

    def replace(word: str, fits: Callable[[str], bool]) -> str | None:
        if draw := draw_word(sampler, script_of(word), rng, fits):
            draws.append(draw)
        return draw.word if draw else None

    return replace


def random_letters(face: Face, rng: random.Random, text: str) -> Replace:
    alphabets = {Script.LATIN: list(string.ascii_lowercase)}
    if Script.HAN in map(script_of, WORD.findall(text)):
        alphabets[Script.HAN] = drawable_words(Script.HAN, face)
    return lambda word, fits: _fitting(alphabets[script_of(word)], len(word), rng, fits)


def shuffled_words(rng: random.Random, text: str) -> Replace:
    """The page's own words, each used once before any is used again."""
    words = [word.lower() for word in WORD.findall(text)]
    left: dict[Script, list[str]] = {script: [] for script in Script}

    def replace(word: str, fits: Callable[[str], bool]) -> str | None:
        script = script_of(word)
        if not left[script]:
            left[script] = [each for each in rng.sample(words, len(words)) if script_of(each) == script]
        places = islice(reversed(range(len(left[script]))), TRIES_TO_FIT)
        return next((left[script].pop(at) for at in places if fits(left[script][at])), None)

    return replace


def rewrite(frame: Frame, face: Face, replace: Replace, rng: random.Random) -> list[str]:
    natural, lines = frame.natural, frame.empty(face)
    if not natural.lines:
        return []
    for gap, piece in _pattern(natural):
        if written := _rewrite_unit(gap, piece, lines, replace, rng):
            lines.add((gap, written))
        is_full = len(lines.lines) == len(natural.lines) and lines.reach >= natural.reach - NEAR_ENOUGH
        if is_full or not written:
            break
    texts = list(map(join, lines.lines))
    if texts:
        ended = _ENDING.sub("", texts[-1]) + _ENDING.findall(natural.lines[-1][-1][1])[0]
        if ended and face.width(ended) * frame.size <= frame.box.width:
            texts[-1] = ended.rstrip()
    return texts


def _pattern(natural: Lines) -> Iterator[Unit]:
    units = list(chain.from_iterable(natural.lines))
    again = [(units[-1][0], units[0][1]), *units[1:]] if len(units) > 1 else []
    return chain(units, islice(cycle(again), (LAPS - 1) * len(units)))


def _rewrite_unit(gap: str, piece: str, lines: Lines, replace: Replace, rng: random.Random) -> str:
    """As much of the unit as fits."""
    parts = _SPLIT(piece if piece.isalpha() else _DIGIT.sub(lambda _: rng.choice(string.digits), piece))
    written = parts[0]
    if len(parts) == 1:
        return written if lines.has_room(gap, written) else ""
    for word, after in zip(parts[1::2], parts[2::2], strict=True):
        fits = partial(_fits, lines, gap, written, word, after)
        # A whole word in place of an initial, or of the mark of a list, would change the page's look.
        is_initial = len(word) == 1 and word.isascii() and piece != word
        new = _fitting(string.ascii_lowercase, 1, rng, fits) if is_initial else replace(word, fits)
        if new is None:
            return written if WORD.search(written) else ""
        written += _cased(new, word) + after
    return written


def _fits(lines: Lines, gap: str, before: str, model: str, after: str, word: str) -> bool:
    return lines.has_room(gap, before + _cased(word, model) + after)


def _fitting(alphabet: Sequence[str], length: int, rng: random.Random, fits: Callable[[str], bool]) -> str | None:
    return next(filter(fits, ("".join(rng.choices(alphabet, k=length)) for _ in range(TRIES_TO_FIT))), None)


def _cased(word: str, model: str) -> str:
    if not model[0].isupper():
        return word
    return word.upper() if len(model) > 1 and model.isupper() else word.capitalize()
