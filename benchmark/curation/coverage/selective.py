"""Which of its field's leading leaves each paper tests. It describes coverage, and is no verdict on a paper."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotation.blind.question import seeded_rank
from benchmark.curation.coverage.corpus import Corpus, Field, PaperFacts


class Profile(NamedTuple):
    paper: PaperFacts
    field: Field
    tested: set[str]
    """Among its field's leading leaves."""

    @property
    def untested(self) -> int:
        return len(self.field.leading) - len(self.tested)


def profiles_of(corpus: Corpus) -> list[Profile]:
    """For each covered paper that has a task type, by title."""
    profiles = []
    for place, leaves in corpus.leaves_by_paper.items():
        if (paper := corpus.papers[place]).task_type:
            field = corpus.field_by_task[paper.task_type]
            profiles.append(Profile(paper, field, leaves.intersection(field.leading)))
    return sorted(profiles, key=lambda profile: (profile.paper.title.casefold(), profile.paper.key))


def quotas(sizes: Mapping[str, int], wanted: int) -> Counter[str]:
    """In proportion to size. Places left by rounding down go by largest remainder, then size, then name."""
    total = sum(sizes.values())
    wanted = min(wanted, total)
    places = Counter({name: wanted * size // total for name, size in sizes.items()})
    in_turn = sorted(sizes, key=lambda name: (-(wanted * sizes[name] % total), -sizes[name], name))
    places.update(in_turn[: wanted - places.total()])
    return places


def sample_of(
    profiles: Sequence[Profile], size: int, seed: int, comparisons: Mapping[str, int] | None = None
) -> list[Profile]:
    """In proportion to field, and at random within each.

    With each paper's number of `comparisons`, it is the VisionQ paper's sample instead: within a field, those with most
    untested leaves go first, then those with most comparison figures, and the seed only breaks ties.
    """

    def rank(profile: Profile) -> tuple[int, int, bytes]:
        drawn = seeded_rank(seed, profile.paper.key)
        return (
            (0, 0, drawn) if comparisons is None else (-profile.untested, -comparisons.get(profile.paper.key, 0), drawn)
        )

    by_field = defaultdict[str, list[Profile]](list)
    for profile in profiles:
        by_field[profile.paper.task_type].append(profile)
    places = quotas({task_type: len(own) for task_type, own in by_field.items()}, size)
    chosen = {each.paper.key for name, own in by_field.items() for each in sorted(own, key=rank)[: places[name]]}
    return [profile for profile in profiles if profile.paper.key in chosen]
