import json
from pathlib import Path

import pytest

from benchmark.judging.parsing import read_letter

REPLIES = {
    "C": "C",
    "(b)": "B",
    "ANSWER: $C$": "C",
    "Answer: **Image B**": "B",
    "ANSWER: A\nOn second look,\nANSWER: b": "B",
    "Both have halos, but the correct answer is (C).": "C",
    "My answer is B, although A is nearly as good.": "B",
    "Answer: B, A is blurry": "B",
    "\\boxed{B} and so \\boxed{B}": "B",
    '{"why": "A loses the wires", "answer": "C"}': "C",
    "<think>The answer is A.</think>C": "C",
    "B\n\nA has a seam.": "B",
    "Image C is the sharpest of the three.": "C",
    "I choose A because its edges are clean.": "A",
    "ANSWER: Can't tell": None,
    "The answer is a close call.": None,
    "Answer: A sharper crop is needed.": None,
    "Answer: A or B": None,
    "Answer: A, C": None,
    "Answer: D": None,
    "I don't think the answer is A.": None,
    "Neither A nor B is the best.": None,
    "A. blurry\nB. noisy\nC. dim": None,
    "(A) is blurry": None,
    "<think>The answer is A": None,
    "": None,
    "Based on the shadows, the correct answer is (C).": "C",
    "The answer is B. Note that A is close, but it drops the handle.": "B",
    "The answer is debatable.": None,
}


@pytest.mark.parametrize(("reply", "letter"), REPLIES.items())
def test_a_letter_is_read_only_where_the_reply_is_clear(reply, letter):
    assert read_letter(reply, "ABC") == letter


def test_model_written_and_model_labelled_replies_of_many_kinds():
    cases = [json.loads(line) for line in Path(__file__).with_name("replies.jsonl").read_text().splitlines()]
    misread = {reply: letter for reply, meant in cases if (letter := read_letter(reply, "ABCD")) != meant}
    assert (set(misread.values()), len(misread) <= 5) == ({None}, True), misread


@pytest.mark.realdata
def test_hard_replies_never_give_a_wrong_letter(real_data):
    cases = [json.loads(line) for line in (real_data / "fixtures/judge-replies.jsonl").read_text().splitlines()]
    read = [
        (case["reply"], read_letter(case["reply"], "ABCD"[: case["n_choices"]]), case["expected"]) for case in cases
    ]
    assert [case for case in read if case[1] not in (None, case[2])] == []
    assert sum(letter == expected for _, letter, expected in read) >= 0.9 * len(cases)
