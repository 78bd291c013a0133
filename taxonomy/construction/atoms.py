"""Atoms: the criterion phrases that recur in a corpus, each with its variants merged."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from taxonomy.construction.phrases import phrases_of
from taxonomy.stems import Term, stem

LEAST_JUDGED_SHARE = 0.25
"""A word that is seldom judged where it occurs is a paper's topic, and no criterion."""
_SPELLINGS = {"our": "or", "efact": "ifact", "ey": "ay"}
_BRITISH = re.compile(r"(?<=\w{3})our|(?<=^art)efact|(?<=^gr)ey")
_ENDINGS = re.compile(r"(?<=\w{3})(?:i?er|i?est|ist|ism|i|e)$")


class Claim(NamedTuple):
    text: str
    paper: int


@dataclass
class Atom:
    head: str
    """The root of the word that it is about: "detail" for "fine details"."""
    variants: Counter[str] = field(default_factory=Counter)
    claims: set[int] = field(default_factory=set)
    """Places in the list of claims."""
    judged_in: set[int] = field(default_factory=set)
    """Those of its claims that plainly judge it."""

    @property
    def text(self) -> str:
        return min(self.variants, key=lambda variant: (-self.variants[variant], variant))


def atoms_of(claims: Sequence[Claim], fewest_papers: int) -> list[Atom]:
    """A phrase that does not recur counts for its head word alone, so "compression artifacts" for "artifacts"."""
    phrases = [list(phrases_of(claim.text)) for claim in claims]
    papers, uses, judged = defaultdict[str, set[int]](set), Counter[str](), Counter[str]()
    pairs = Counter[Term]()
    for claim, found in zip(claims, phrases, strict=True):
        for words, is_judged in found:
            for word in map(root, words):
                uses[word] += 1
                if is_judged:
                    judged[word] += 1
                    papers[word].add(claim.paper)
        pairs.update({pair for words, is_judged in found if is_judged for pair in pairwise(map(root, words))})
    heads = {
        word
        for word in papers
        if len(papers[word]) >= fewest_papers and judged[word] >= LEAST_JUDGED_SHARE * uses[word]
    }

    def reduced(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        end = len(words)
        while end:
            pair = words[max(end - 2, 0) : end]
            is_head = root(pair[-1]) in heads
            size = 2 if is_head and pairs[tuple(map(root, pair))] >= max(2, fewest_papers) else 1
            if is_head:
                yield pair[-size:]
            end -= size

    atoms: dict[Term, Atom] = {}
    for index, found in enumerate(phrases):
        for words, is_judged in ((words, phrase.is_judged) for phrase in found for words in reduced(phrase.words)):
            roots = tuple(map(root, words))
            atom = atoms.setdefault(roots, Atom(roots[-1]))
            atom.variants[" ".join(words)] += 1
            atom.claims.add(index)
            atom.judged_in.update([index] if is_judged else [])
    return sorted(atoms.values(), key=lambda atom: (-len(atom.claims), atom.text))


@lru_cache(maxsize=50_000)
def root(word: str) -> str:
    """Shorter than a stem, so that "blur", "blurred" and "blurrier" are one, as are "colour" and "color"."""
    word = _BRITISH.sub(lambda match: _SPELLINGS[match.group()], word)
    return re.sub(r"(\w)\1$", r"\1", _ENDINGS.sub("", stem(word)))
