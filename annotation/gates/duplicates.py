"""The gate that keeps one comparison from being asked twice."""

from itertools import takewhile

from annotation.blind.question import seeded_rank
from annotation.evidence import Evidence
from annotation.gates.gate import Gate, Setting
from annotation.gates.mentions import bare_name
from papers.looks import sketches_match
from papers.text import letters


def twin_key(evidence: Evidence) -> str:
    """Equal for points that ask the same of the same methods, on whatever example and whoever wins."""
    names = sorted(bare_name(tile.method) for tile in evidence.candidates)
    return seeded_rank(evidence.point.leaf, letters(evidence.point.criterion), *names).hex()[:32]


def is_not_a_duplicate(evidence: Evidence, setting: Setting) -> str | None:
    if evidence.winner is None or not evidence.rivals or evidence.claim is None:
        return None
    key, tiles = twin_key(evidence), set(evidence.candidates)
    earlier = takewhile(lambda other: other.point.key != evidence.point.key, setting.points)
    if any(set(other.candidates) == tiles and twin_key(other) == key for other in earlier):
        return "An earlier data point asks the same of these panels. Delete this one, or give it a criterion."
    for twin in setting.twins:
        related = twin.twin_key == key and (twin.same_paper or letters(twin.claim) == letters(evidence.claim.text))
        if related and sketches_match(twin.sketch, setting.look(evidence.winner).sketch):
            return f"This repeats a data point on {twin.where}. Delete it, or skip the figure."
    return None


GATES = (Gate(is_not_a_duplicate),)
