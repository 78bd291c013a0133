"""Putting each paper on one side."""

from collections import Counter
from collections.abc import Mapping

from annotation.blind.question import seeded_rank


def split_papers(
    questions_by_paper: Mapping[str, int], settled: Mapping[str, str], shares: Mapping[str, int], seed: int
) -> dict[str, str]:
    """Papers in `settled` keep their side. Each other goes where the share of questions falls shortest.

    Ties go to the side that comes first in `shares`.
    """
    sides = {paper: settled[paper] for paper in questions_by_paper if paper in settled}
    held: Counter[str] = Counter()
    for paper, side in sides.items():
        held[side] += questions_by_paper[paper]
    for paper in sorted(questions_by_paper.keys() - sides.keys(), key=lambda paper: seeded_rank(seed, "side", paper)):
        sides[paper] = min((side for side in shares if shares[side]), key=lambda side: held[side] / shares[side])
        held[sides[paper]] += questions_by_paper[paper]
    return sides
