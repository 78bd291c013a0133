import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmark.judging.parsing import read_letter
from benchmark.training.evidence import evidence_in, with_letter
from benchmark.training.pairs import Orders, balance_of, orders_of, pairs_of

NAMES = ["NeRF [3]", "Mip-NeRF 360", "3DGS", "PointNet", "PointNet++", "Zhang et al.", "FineNet"]
WORDS = [*NAMES, "keeps", "thin", "edges", "and", "than", "while", ",", ".", "[4, 7]", "(b)", "in Fig. 2", "A", "B"]


@pytest.mark.parametrize(
    ("claim", "winner", "expected"),
    [
        ("FineNet keeps thin spokes.", "FineNet", "Image B keeps thin spokes."),
        (
            "As shown in Fig. 3, NeRF [3] and 3DGS blur the sign, while our method (d) keeps it sharp",
            "FineNet",
            "Other methods blur the sign, while image B keeps it sharp.",
        ),
        (
            "Figure 4. Chairs. Our FineNet (ours) has cleaner edges than Mip-NeRF 360 (Barron et al., 2022).",
            "FineNet",
            "Image B has cleaner edges than another method.",
        ),
        ("Our results are sharper than Lee et al. [9]", "Ours", "Image B's results are sharper than another method."),
        (
            "PointNet++ keeps corners that PointNet rounds.",
            "PointNet++",
            "Image B keeps corners that another method rounds.",
        ),
        ("Unlike PointNet++, PointNet has no holes.", "PointNet", "Unlike another method, image B has no holes."),
        ("In contrast, our proposed GKMNet restores fine details.", "Ours", "Image B restores fine details."),
        ("Figure 3 (b) shows that our method moves the fish.", "Ours", "Image B moves the fish."),
        ("Ours keeps lines that AnimeInterp breaks.", "Ours", None),
        ("The edges are sharper.", "FineNet", None),
        ("FineNet wins.", "FineNet", None),
        ("Our method fails here, while 3DGS keeps the wires.", "3DGS", None),
        ("FineNet is closer to image C than the rest.", "FineNet", None),
    ],
)
def test_evidence_names_the_winner_by_letter_and_nobody_else(claim, winner, expected):
    evidence = evidence_in(claim, winner, NAMES)
    assert (evidence and with_letter(evidence, "B")) == expected


def test_ours_is_not_the_winner_where_a_rival_may_be_meant():
    assert evidence_in("Ours keeps the thin wires.", "3DGS", ["Ours"]) is None
    assert evidence_in("Ours keeps the thin wires.", "Ours (full)", ["Ours (no loss)"]) is None
    assert evidence_in("Ours (full) keeps the wires.", "Ours (full)", ["Ours (no loss)"]) == ["", " keeps the wires."]


@st.composite
def questions(draw):
    methods = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=4, unique=True))
    winner = draw(st.integers(0, len(methods) - 1))
    before, after = (draw(st.lists(st.sampled_from(WORDS), max_size=7)) for _ in range(2))
    return methods, winner, " ".join([*before, methods[winner], "shows sharp detail", *after])


@given(questions(), st.sampled_from(Orders), st.text("abc", max_size=4))
def test_the_replies_differ_only_in_letters_and_name_the_gold_one_in_every_order(question, kind, key):
    methods, winner, claim = question
    evidence, letters = evidence_in(claim, methods[winner], NAMES), "ABCD"[: len(methods)]
    orders = orders_of(key, len(methods), kind)
    assert len({tuple(order) for order in orders}) == {"none": 1, "swap": 2, "cyclic": len(methods)}[kind]
    for order in orders:
        gold, pairs = letters[order.index(winner)], pairs_of(evidence, winner, order)
        assert sorted([gold, *(pair.wrong for pair in pairs)]) == list(letters)
        for pair in pairs:
            differences = {(a, b) for a, b in zip(pair.chosen, pair.rejected, strict=True) if a != b}
            assert differences == {(gold, pair.wrong)}
            assert set(re.findall(r"[Ii]mage (\w)", pair.chosen)) == ({gold} if evidence else set())
            assert [read_letter(reply, letters) for reply in (pair.chosen, pair.rejected)] == [gold, pair.wrong]
            assert not re.search(r"NeRF|Net|3DGS|Zhang|et al|\[|Fig", pair.chosen)


def test_cyclic_orders_choose_and_reject_each_letter_equally_often():
    lopsided = [("a", 3, 0), ("b", 3, 0), ("c", 2, 1)]
    assert balance_of(lopsided, Orders.NONE) == [(2, [(0, 1), (1, 0)]), (3, [(4, 0), (0, 2), (0, 2)])]
    assert balance_of(lopsided, Orders.CYCLIC) == [(2, [(1, 1)] * 2), (3, [(4, 4)] * 3)]
