"""Rank a codebook's leaves for a claim, from the cues that the codebook itself lists."""

import re
from collections import Counter, defaultdict
from functools import lru_cache

import snowballstemmer

from taxonomy.codebook import Codebook

MAX_SUGGESTIONS = 8
LONGEST_CUE = 3
"""In words."""
CONTEXT_WEIGHT = 0.3
NEIGHBOUR_WEIGHT = 0.2

Term = tuple[str, ...]
"""The stems of a word or of a short phrase."""
Index = dict[Term, dict[str, float]]
"""How strongly each term speaks for each leaf key."""


def suggest_leaves(text: str, codebook: Codebook, context: str = "") -> list[str]:
    """The keys of the leaves that best fit a claim, best first; none if nothing in it or its context is a cue.

    `context` is the paper's title and the figure's caption. It decides where the claim itself is vague.
    """
    index = _index(tuple((leaf.key, (leaf.name, *leaf.cues)) for leaf in codebook.leaves))
    evidence: defaultdict[str, float] = defaultdict(float)
    for source, weight in ((text, 1.0), (context, CONTEXT_WEIGHT)):
        for term in _terms(source):
            for key, strength in index.get(term, {}).items():
                evidence[key] += weight * strength
    scores = evidence.copy()
    for key, score in evidence.items():
        for neighbour in codebook.leaf_by_key[key].neighbours:
            scores[neighbour] += NEIGHBOUR_WEIGHT * score
    found = [leaf.key for leaf in codebook.leaves if leaf.key in scores]
    return sorted(found, key=lambda key: -scores[key])[:MAX_SUGGESTIONS]


@lru_cache(maxsize=32)
def _index(cues_by_leaf: tuple[tuple[str, tuple[str, ...]], ...]) -> Index:
    terms_by_leaf = {key: {_stems(cue) for cue in cues} for key, cues in cues_by_leaf}
    sharers = Counter(term for terms in terms_by_leaf.values() for term in terms)
    index: Index = defaultdict(dict)
    for key, terms in terms_by_leaf.items():
        for term in terms:
            index[term][key] = sharers[term] ** -0.5
    return dict(index)


def _terms(text: str) -> list[Term]:
    stems = _stems(text)
    phrases = (stems[start : start + size] for start in range(len(stems)) for size in range(1, LONGEST_CUE + 1))
    return list(dict.fromkeys(phrases))


def _stems(text: str) -> Term:
    return tuple(_stem(word) for word in re.findall(r"[^\W_]+", text.lower()))


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    # A stemmer keeps state while it works, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
