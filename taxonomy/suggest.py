"""Rank a codebook's leaves for a claim, from the codebook's own cues and from what a project has validated."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

import msgspec

from taxonomy.codebook import Codebook
from taxonomy.stems import Term, stems_of

MAX_SUGGESTIONS = 8
LONGEST_CUE = 3
"""In words."""
NAME_WEIGHT = 1.5
CONTEXT_WEIGHT = 0.3
NEIGHBOUR_WEIGHT = 0.2
"""The share of a leaf's evidence that goes to each leaf it is easily confused with."""

SHARE_WEIGHT = 0.3
FEWEST_USES = 3
"""With fewer, the subject of a single paper passes for a cue."""
DOUBT = 3
"""Imagined uses of every word that say nothing, so that a rare word counts for less than a proven one."""
WEAKEST_CUE = 0.1

Index = dict[Term, dict[str, float]]
"""How strongly each term speaks for each leaf key."""


class LearnedCues(msgspec.Struct, frozen=True):
    """What a project's validated claims teach. It grows with their vocabulary, not their number, and can be pickled."""

    index: Index
    shares: dict[str, float]
    """How much of the work each leaf accounts for."""


def suggest_leaves(text: str, codebook: Codebook, context: str = "", learned: LearnedCues | None = None) -> list[str]:
    """The keys of the leaves that best fit a claim, best first; none if there is nothing to go on.

    `context` is the paper's title and the figure's caption. It decides where the claim itself is vague.
    """
    cues = _cues_of(codebook)
    terms = _terms(text)
    scores: defaultdict[str, float] = defaultdict(float)
    _add_evidence(scores, terms, cues)
    _add_evidence(scores, _terms(context), cues, CONTEXT_WEIGHT)
    for key, score in list(scores.items()):
        for neighbour in codebook.leaf_by_key[key].neighbours:
            scores[neighbour] += NEIGHBOUR_WEIGHT * score
    if learned:
        _add_evidence(scores, terms, learned.index)
        for key, share in learned.shares.items():
            scores[key] += SHARE_WEIGHT * share
    # Going through the codebook breaks ties by priority, and drops learned leaves that it no longer has.
    found = [leaf.key for leaf in codebook.leaves_by_priority if leaf.key in scores]
    return sorted(found, key=lambda key: -scores[key])[:MAX_SUGGESTIONS]


def leaf_cued_by(phrase: str, codebook: Codebook) -> str | None:
    """The leaf that has just this phrase as its name or as a cue; of several, the one that it says most about."""
    strengths = _cues_of(codebook).get(stems_of(phrase), {})
    return max(strengths, key=strengths.__getitem__, default=None)


def learn_cues(examples: Iterable[tuple[str, str]]) -> LearnedCues:
    """From (claim text, leaf key) pairs, find the words that go with a leaf more often than chance would have it."""
    # One claim about a whole figure makes a data point for each example, but it is one piece of evidence.
    distinct = dict.fromkeys(examples)
    shares = {key: count / len(distinct) for key, count in Counter(key for _, key in distinct).items()}
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text, key in distinct:
        for stem in dict.fromkeys(stems_of(text)):
            uses[stem][key] += 1
    index: Index = {}
    for stem, counts in uses.items():
        total = counts.total()
        for key, count in counts.items():
            strength = (count - total * shares[key]) / (total + DOUBT)
            if count >= FEWEST_USES and strength >= WEAKEST_CUE:
                index.setdefault((stem,), {})[key] = strength
    return LearnedCues(index, shares)


def _add_evidence(scores: defaultdict[str, float], terms: list[Term], index: Index, weight: float = 1) -> None:
    for term in terms:
        for key, strength in index.get(term, {}).items():
            scores[key] += weight * strength


def _cues_of(codebook: Codebook) -> Index:
    return _index_cues(tuple((leaf.key, leaf.name, leaf.cues) for leaf in codebook.leaves))


@lru_cache(maxsize=32)
def _index_cues(leaves: tuple[tuple[str, str, tuple[str, ...]], ...]) -> Index:
    """From each leaf's key, name and cues. A cue that several leaves list says less about each of them."""
    terms_by_leaf = {key: {stems_of(cue) for cue in (name, *cues)} for key, name, cues in leaves}
    sharers = Counter(term for terms in terms_by_leaf.values() for term in terms)
    index: Index = {}
    for key, name, _ in leaves:
        for term in terms_by_leaf[key]:
            index.setdefault(term, {})[key] = sharers[term] ** -0.5
        index[stems_of(name)][key] *= NAME_WEIGHT
    return index


def _terms(text: str) -> list[Term]:
    stems = stems_of(text)
    phrases = (stems[start : start + size] for start in range(len(stems)) for size in range(1, LONGEST_CUE + 1))
    return list(dict.fromkeys(phrases))
