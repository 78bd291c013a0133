"""Preference pairs whose two replies differ only in letters. Does not use Django."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from itertools import permutations
from typing import NamedTuple

from annotation.blind.question import LETTERS, seeded_rank
from benchmark.judging.scenes import cyclic
from benchmark.training.evidence import with_letter


class Orders(StrEnum):
    CYCLIC = "cyclic"
    SWAP = "swap"
    NONE = "none"


class Pair(NamedTuple):
    gold: str
    wrong: str
    chosen: str
    rejected: str


class Balance(NamedTuple):
    choices: int
    by_letter: list[tuple[int, int]]
    """In how many pairs it is chosen, and in how many rejected."""


def orders_of(key: str, choices: int, kind: Orders) -> list[list[int]]:
    """For each copy of a question, the option that each slot shows. The released order is first."""
    if kind == Orders.CYCLIC:
        return [cyclic(choices, shift) for shift in range(choices)]
    released, *others = map(list, permutations(range(choices)))
    return [released, others[int.from_bytes(seeded_rank("swap", key)) % len(others)]][: 1 + (kind == Orders.SWAP)]


def pairs_of(evidence: list[str] | None, winner: int, order: list[int]) -> list[Pair]:
    """One for each wrong option. Letters are put in only now, after the ordering, so the evidence always agrees."""

    def reply(letter: str) -> str:
        return (f"{with_letter(evidence, letter)}\n" if evidence else "") + f"Answer: {letter}"

    gold = LETTERS[order.index(winner)]
    return [Pair(gold, wrong, reply(gold), reply(wrong)) for wrong in LETTERS[: len(order)] if wrong != gold]


def balance_of(questions: Iterable[tuple[str, int, int]], kind: Orders) -> list[Balance]:
    """Each question is its key, number of choices and winner."""
    golds = Counter(
        (choices, order.index(winner)) for key, choices, winner in questions for order in orders_of(key, choices, kind)
    )
    balances = []
    for choices in sorted({choices for choices, _ in golds}):
        copies = [golds[choices, slot] for slot in range(choices)]
        balances.append(Balance(choices, [((choices - 1) * count, sum(copies) - count) for count in copies]))
    return balances
