"""From data points to questions, as plain data and without pixels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from annotation.blind.question import question_text, rival_groups, seeded_rank
from annotation.evidence import Evidence, Tile
from annotation.gates.completeness import REFERENCE_AXIS
from benchmark.releases.frozen import Frozen, Mode, Place, Region, Source
from taxonomy.codebook import Codebook

DUPLICATE = "Repeats another question"
CONTRADICTED = "Another data point gives the same question a different winner"


class Record(NamedTuple):
    data_point_id: int
    paper_key: str
    place: Place
    figure_image: str
    evidence: Evidence


def questions_of(record: Record, codebook: Codebook) -> Iterator[Frozen]:
    """The winner stands first, until `order_candidates` has run."""
    evidence, place = record.evidence, record.place
    leaf = codebook.leaf_by_key[evidence.point.leaf or ""]
    text = question_text(evidence, leaf)
    mode = Mode.JOINT_PAIR if evidence.context or evidence.prompt else Mode.PAIR_COMPARE
    winner, *rivals = evidence.candidates
    for group in rival_groups(sorted(rivals, key=lambda tile: tile.box)):
        candidates = [winner, *group]
        # From what a judge is shown and not from the winner, so it is stable and says nothing of the answer.
        boxes = sorted([round(float(side), 1) for side in tile.box] for tile in candidates)
        identity = seeded_rank(record.paper_key, place.pdf_sha256 or record.figure_image, place.page, text, boxes)
        yield Frozen(
            key=f"q_{identity.hex()[:16]}",
            paper_key=record.paper_key,
            side="",
            axis=codebook.axis_by_key[leaf.axis].name,
            leaf=leaf.name,
            mode=Mode.REFERENCE_PAIR if leaf.axis == REFERENCE_AXIS else mode,
            claim=evidence.claim.text if evidence.claim else "",
            criterion=evidence.point.criterion,
            text=text,
            methods=[tile.method for tile in candidates],
            winner=0,
            context_roles=[tile.role.value for tile in evidence.context],
            source=Source(place, _regions(candidates), _regions(evidence.context)),
            figure_image=record.figure_image,
            data_point_id=record.data_point_id,
        )


def _regions(tiles: Iterable[Tile]) -> list[Region]:
    return [Region(tile.box, tile.masks) for tile in tiles]


def without_repeats(questions: Iterable[Frozen]) -> tuple[list[Frozen], Counter[str]]:
    """Returns them by key, and how many were dropped for each reason."""
    kept, dropped = [], Counter[str]()
    for _, (first, *twins) in groupby(sorted(questions, key=_key), key=_key):
        if any(twin.methods[0] != first.methods[0] for twin in twins):
            dropped[CONTRADICTED] += 1 + len(twins)
        else:
            kept.append(first)
            dropped[DUPLICATE] += len(twins)
    return kept, +dropped


def _key(question: Frozen) -> str:
    return question.key


def order_candidates(questions: Sequence[Frozen], seed: int) -> None:
    """Balances the winners' letters, to within one, for each number of choices: on each side and overall.

    Questions stand in a seeded order and each letter takes a stretch of it, so one more question moves only a few.
    The order depends on the winner's name, so that nobody can work the answers out from the ids.
    """
    groups: defaultdict[tuple[int, str], list[Frozen]] = defaultdict(list)
    for question in questions:
        groups[len(question.methods), question.side].append(question)
    dealt: Counter[int] = Counter()
    for (choices, _), group in sorted(groups.items()):
        group.sort(key=lambda question: seeded_rank(seed, question.key, question.methods[0], question.claim))
        start = int.from_bytes(seeded_rank(seed, "start", choices)) + dealt[choices]
        letters = sorted((start + index) % choices for index in range(len(group)))
        dealt[choices] += len(group)
        for question, letter in zip(group, letters, strict=True):
            _place_winner(question, letter, seed)


def _place_winner(question: Frozen, letter: int, seed: int) -> None:
    order = sorted(
        range(1, len(question.methods)), key=lambda index: seeded_rank(seed, question.key, question.methods[index])
    )
    order.insert(letter, 0)
    question.winner, question.methods = letter, [question.methods[index] for index in order]
    if source := question.source:
        source.candidates = [source.candidates[index] for index in order]
