"""Words without their endings."""

import re
from functools import lru_cache

import snowballstemmer

IDIOMS = re.compile(
    r"\b(?:(?:in|by) contrast|in (?:more )?detail|(?:one|other) hand|fine.?tun\w+|(?:large|multi).scale|it is clear"
    r"|(?:best|better) viewed|in colou?r|(?:red|green|blue|yellow) box\w*)\b",
    re.IGNORECASE,
)
"""Turns of phrase in papers that hold a criterion's word without meaning it."""

Term = tuple[str, ...]
"""The stems of a word or of a short phrase."""


def stems_of(text: str) -> Term:
    return tuple(stem(word) for word in re.findall(r"[^\W_]+", IDIOMS.sub(" ", text.lower())))


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    # A stemmer keeps state while it works, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
