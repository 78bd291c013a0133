"""Properties of the split, the sets and the letters, on made-up data points."""

import random
from collections import Counter, defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.content import Claim, Crops, Point
from annotation.evidence import Evidence, Tile
from benchmark.releases.frozen import Place, Settings
from benchmark.releases.questions import Record, order_candidates, questions_of, without_repeats
from benchmark.releases.split import cap_training, choose_benchmark, split_papers
from papers.proposals import Role
from taxonomy.codebook import starter_codebook

CODEBOOK = starter_codebook()
LEAVES = [leaf.key for leaf in CODEBOOK.leaves]
# Each data point is its paper, its leaf and its number of rivals.
POINTS = st.lists(
    st.tuples(st.integers(0, 12), st.sampled_from(LEAVES[:5]), st.integers(1, 8)), min_size=1, max_size=60
)
SEEDS, SHARES = st.integers(0, 99), st.integers(0, 100)


def record(number, paper, leaf, rivals, names=None, winner=0):
    names = names or [f"Net{index}" for index in range(1 + rivals)]
    tiles = [
        Tile(name, Role.BASELINE, (10 * index, 10 * number, 10 * index + 9, 10 * number + 9))
        for index, name in enumerate(names)
    ]
    claim = Claim("c1", f"{names[winner]} is best.")
    evidence = Evidence(Point("d1", leaf=leaf), claim, "", Crops.CLEAN, tiles.pop(winner), tiles, [], [], 0)
    return Record(number, f"paper_{paper}", Place("0" * 64, 1, "1", (0, 0, 99, 999), 99, 999, False), "image", evidence)


def leaves_by_paper(questions):
    counts = defaultdict(Counter)
    for question in questions:
        counts[question.paper_key][question.leaf] += 1
    return counts


def planned(points, seed=0, test=20, cap=300, settled=None):
    questions, _ = without_repeats(
        q for number, point in enumerate(points) for q in questions_of(record(number, *point), CODEBOOK)
    )
    sides = split_papers(leaves_by_paper(questions), settled or {}, Settings(test, (100 - test) // 8).shares, seed)
    for question in questions:
        question.side = sides[question.paper_key]
    cap_training(questions, cap, seed)
    choose_benchmark(questions, seed)
    order_candidates(questions, seed)
    return questions


@given(POINTS, POINTS, SEEDS, SHARES, SHARES)
def test_no_paper_is_on_two_sides_even_across_releases(points, more, seed, test, later_test):
    first = planned(points, seed, test)
    later = planned(
        points + more, seed + 1, later_test, settled={question.paper_key: question.side for question in first}
    )
    placed = {(question.paper_key, question.side) for question in first + later}
    assert len(placed) == len({paper for paper, _ in placed})
    trained = {question.paper_key for question in first + later if question.in_training}
    assert not trained & {question.paper_key for question in first + later if question.in_benchmark}


@given(POINTS, SEEDS, SHARES)
def test_letters_are_balanced_on_every_side_and_overall(points, seed, test):
    questions = planned(points, seed, test)
    for choices in (2, 3, 4):
        for sides in ({"train"}, {"validation"}, {"test"}, {"train", "validation", "test"}):
            winners = Counter(q.winner for q in questions if len(q.methods) == choices and q.side in sides)
            counts = [winners[letter] for letter in range(choices)]
            assert max(counts) - min(counts) <= 1


@given(POINTS, SEEDS)
def test_every_rival_meets_the_winner_once_and_boxes_follow_their_methods(points, seed):
    met = defaultdict(list)
    for question in planned(points, seed):
        assert question.methods[question.winner] == "Net0"
        assert [f"Net{region.box[0] // 10}" for region in question.source.candidates] == question.methods
        assert 2 <= len(question.methods) <= 4
        met[question.data_point_id] += [method for method in question.methods if method != "Net0"]
    assert {number: sorted(rivals) for number, rivals in met.items()} == {
        number: [f"Net{index + 1}" for index in range(rivals)] for number, (_, _, rivals) in enumerate(points)
    }


@given(st.lists(st.text(min_size=1), min_size=2, max_size=4, unique=True), st.sampled_from(LEAVES), st.integers(0, 3))
def test_what_a_judge_is_given_depends_on_no_name_and_no_winner(names, leaf, winner):
    [plain] = questions_of(record(0, 0, leaf, len(names) - 1), CODEBOOK)
    [named] = questions_of(record(0, 0, leaf, 0, names, winner % len(names)), CODEBOOK)
    assert (named.key, named.text) == (plain.key, plain.text)


@given(POINTS, st.integers(1, 5))
def test_the_cap_is_for_training_alone_and_the_benchmark_asks_each_test_point_once(points, cap):
    questions = planned(points, test=50, cap=cap)
    available = Counter(question.leaf for question in questions if question.side == "train")
    assert Counter(q.leaf for q in questions if q.in_training) == {leaf: min(n, cap) for leaf, n in available.items()}
    assert sorted(q.data_point_id for q in questions if q.in_benchmark) == sorted(
        {q.data_point_id for q in questions if q.side == "test"}
    )


@pytest.mark.parametrize("seed", range(5))
def test_a_large_paper_does_not_swamp_a_small_side(seed):
    papers = {f"paper_{number}": Counter({LEAVES[number % 3]: 3}) for number in range(10)}
    sides = split_papers(papers | {"large": Counter({LEAVES[3]: 20})}, {}, Settings().shares, seed)
    assert (sides["large"], set(sides.values())) == ("train", {"train", "validation", "test"})


def test_a_corpus_of_the_papers_size_is_split_in_its_shares_leaf_by_leaf():
    generator = random.Random(0)
    weights = [1 / rank for rank in range(1, len(LEAVES) + 1)]
    papers = {
        f"paper_{number}": Counter(
            generator.choices(generator.choices(LEAVES, weights, k=2), k=generator.randint(1, 16))
        )
        for number in range(513)
    }
    sides = split_papers(papers, {}, Settings().shares, 0)
    totals = sum(papers.values(), Counter())
    in_test = sum((leaves for paper, leaves in papers.items() if sides[paper] == "test"), Counter())
    assert abs(in_test.total() / totals.total() - 0.2) < 0.01
    assert all(abs(in_test[leaf] / total - 0.2) < 0.05 for leaf, total in totals.items() if total >= 100)
    assert all(in_test[leaf] for leaf in totals if sum(leaf in leaves for leaves in papers.values()) >= 5)
