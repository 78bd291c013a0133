"""From validated data points to questions, as plain data and without pixels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import msgspec

from annotation.blind.question import question_text, rival_groups, seeded_rank
from annotation.evidence import Evidence, Tile
from papers.proposals import Box
from taxonomy.codebook import Codebook

OUT_OF_SCOPE = "Out of scope"
DUPLICATE = "Repeats another question"
CONTRADICTED = "Another data point gives the same question a different winner"


class Source(msgspec.Struct, frozen=True):
    """Where a data point's pixels are."""

    paper: str
    title: str
    place: str
    """Names the page or image that boxes refer to."""
    image: str
    bounds: Box


class Record(msgspec.Struct):
    data_point_id: int
    source: Source
    evidence: Evidence
    generated: bool
    self_reviewed: bool


class Draft(msgspec.Struct):
    key: str
    record: Record
    axis: str
    leaf: str
    text: str
    winner: Tile
    candidates: list[Tile]


def draft_questions(records: Iterable[Record], codebook: Codebook) -> tuple[list[Draft], Counter[str]]:
    """Returns the questions by key, and how many were dropped for each reason."""
    by_key: defaultdict[str, list[Draft]] = defaultdict(list)
    for record in records:
        evidence, source = record.evidence, record.source
        leaf = codebook.leaf_by_key[evidence.point.leaf or ""]
        winner, *rivals = evidence.candidates
        text = question_text(evidence, leaf)
        for group in rival_groups(rivals):
            candidates = [winner, *group]
            # From what a judge is shown and not from the winner, so it is stable and says nothing of the answer.
            boxes = sorted([round(side, 1) for side in tile.box] for tile in candidates)
            key = f"q_{seeded_rank(source.paper, source.place, text, boxes).hex()[:16]}"
            by_key[key].append(
                Draft(key, record, codebook.axis_by_key[leaf.axis].name, leaf.name, text, winner, candidates)
            )
    drafts, dropped = [], Counter[str]()
    for _, (first, *twins) in sorted(by_key.items()):
        if any(twin.winner.method != first.winner.method for twin in twins):
            dropped[CONTRADICTED] += 1 + len(twins)
        else:
            drafts.append(first)
            dropped[DUPLICATE] += len(twins)
    return drafts, +dropped


def order_candidates(drafts: Iterable[Draft], sides: Mapping[str, str], seed: int) -> None:
    """Deals the winners' letters out in turn, so that they are balanced for each number of choices on every side."""
    dealt: Counter[int] = Counter()
    for draft in sorted(drafts, key=lambda draft: (sides[draft.record.source.paper], seeded_rank(seed, draft.key))):
        choices = len(draft.candidates)
        rivals = [tile for tile in draft.candidates if tile != draft.winner]
        draft.candidates = sorted(rivals, key=lambda tile: seeded_rank(seed, draft.key, tile.method))
        # The deal starts at a seeded letter, so that A is not the answer to every first question of its size.
        start = int.from_bytes(seeded_rank(seed, "start", choices))
        draft.candidates.insert((start + dealt[choices]) % choices, draft.winner)
        dealt[choices] += 1
