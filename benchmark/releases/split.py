"""Putting each paper on one side, and each question in its sets."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from annotation.blind.question import seeded_rank
from benchmark.releases.frozen import Frozen

OVERALL_WEIGHT = 2  # With less, rare leaves pull the small sides past their shares.


def split_papers(
    leaves_by_paper: Mapping[str, Counter[str]], settled: Mapping[str, str], shares: Mapping[str, int], seed: int
) -> dict[str, str]:
    """Papers in `settled` keep their side. The others go in turn, those with the rarest leaves first.

    Each goes to the side that is furthest short of its share, of the paper's leaves and of all questions.
    The last ones fill sides that are still empty. Those, and ties, go by the order of `shares`.
    """
    totals: Counter[str] = Counter()
    held: defaultdict[str, Counter[str]] = defaultdict(Counter)
    sides = {paper: settled[paper] for paper in leaves_by_paper if paper in settled}
    for paper, leaves in leaves_by_paper.items():
        totals.update(leaves)
        if paper in sides:
            held[sides[paper]].update(leaves)

    def fullness(side: str, leaves: Counter[str]) -> float:
        by_leaf = (
            sum(count * held[side][leaf] / totals[leaf] for leaf, count in sorted(leaves.items())) / leaves.total()
        )
        # Half of the paper counts already, as in Sainte-Laguë's method, so that a large one swamps no small side.
        overall = (held[side].total() + leaves.total() / 2) / totals.total()
        return (by_leaf + OVERALL_WEIGHT * overall) / shares[side]

    def turn(paper: str) -> tuple[int, bytes]:
        return min(totals[leaf] for leaf in leaves_by_paper[paper]), seeded_rank(seed, "side", paper)

    wanted = [side for side in shares if shares[side]]
    for paper in sorted(leaves_by_paper.keys() - sides.keys(), key=turn):
        leaves, left = leaves_by_paper[paper], len(leaves_by_paper) - len(sides)
        empty = [side for side in wanted if not held[side]]
        sides[paper] = min(empty[:left] if left <= len(empty) else wanted, key=lambda side: fullness(side, leaves))
        held[sides[paper]].update(leaves)
    return sides


def cap_training(questions: Sequence[Frozen], leaf_cap: int, seed: int) -> None:
    taken: Counter[str] = Counter()
    for question in sorted(questions, key=lambda question: seeded_rank(seed, "cap", question.key)):
        question.in_training = question.side == "train" and taken[question.leaf] < leaf_cap
        taken[question.leaf] += question.in_training


def choose_benchmark(questions: Sequence[Frozen], seed: int) -> None:
    """One question for each data point on the test side: the one with the most choices."""
    covered = set()
    for question in sorted(questions, key=lambda question: (-len(question.methods), seeded_rank(seed, question.key))):
        question.in_benchmark = question.side == "test" and question.data_point_id not in covered
        covered.add(question.data_point_id)
