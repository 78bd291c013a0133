"""Corrects OCR by the paper's own words."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

LOOKALIKES = str.maketrans("I1L|0Oo", "llllooo")
STRAY_MARKS = "/|\\'`"
STOCK_LABELS = ["Ours", "(Ours)", "Input"]
SHORTEST_WORD = 3


@dataclass(frozen=True)
class Spelling:
    text: str = ""

    def correct(self, word: str) -> str:
        """Only letters that look alike are changed: "Net-S" must not become the "Net-L" that the text names."""
        return word if word in self._words else self._by_shape.get(_shape(word), word)

    @cached_property
    def _words(self) -> Counter[str]:
        return Counter([*re.findall(r"[\w-]+", self.text), *STOCK_LABELS])

    @cached_property
    def _by_shape(self) -> dict[str, str]:
        return {_shape(word): word for word, _ in reversed(self._words.most_common()) if len(word) >= SHORTEST_WORD}


def _shape(word: str) -> str:
    return word.rstrip(STRAY_MARKS).translate(LOOKALIKES)
