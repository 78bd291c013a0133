"""The text and the candidates of the questions that one data point gives."""

import hashlib
import string
from collections.abc import Sequence
from typing import TypeVar

from annotation.evidence import Evidence
from taxonomy.codebook import Leaf

T = TypeVar("T")
MAX_CHOICES = 4
LETTERS = string.ascii_uppercase[:MAX_CHOICES]


def question_text(evidence: Evidence, leaf: Leaf) -> str:
    lines = [f"The images were made for this prompt: “{evidence.prompt}”"] if evidence.prompt else []
    lines.append(leaf.question)
    if criterion := " ".join(evidence.point.criterion.split()).rstrip("."):
        lines.append(f"Look in particular at: {criterion}.")
    return "\n".join(lines)


def rival_groups(rivals: Sequence[T]) -> list[list[T]]:
    """The fewest groups, of nearly equal size, in which the winner meets every rival once."""
    groups = -(-len(rivals) // (MAX_CHOICES - 1))
    return [list(rivals[start::groups]) for start in range(groups)]


def seeded_rank(*parts: object) -> bytes:
    """A sort key that shuffles. Unlike `random`, it orders two items alike on every Python and in every list."""
    return hashlib.sha256("\0".join(map(str, parts)).encode()).digest()
