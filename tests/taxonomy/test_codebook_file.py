import re
from collections import Counter

from taxonomy.codebook import starter_codebook

CODEBOOK = starter_codebook()


def test_axes_hold_the_published_numbers_of_leaves_in_order():
    assert list(Counter(leaf.axis for leaf in CODEBOOK.leaves).items()) == [
        ("image_appearance", 9),
        ("object_form", 11),
        ("scene_layout", 8),
        ("relation", 6),
        ("reference_fidelity", 9),
        ("prompt_match", 8),
    ]
    assert list(CODEBOOK.axis_by_key) == list(dict.fromkeys(leaf.axis for leaf in CODEBOOK.leaves))
    assert len(CODEBOOK.leaf_by_key) == 51
    assert len(CODEBOOK.reasons) == 9


def test_keys_are_the_names_in_snake_case():
    entries = [*CODEBOOK.axes, *CODEBOOK.leaves]
    assert [entry.key for entry in entries] == [re.sub(r"\W", "_", entry.name.lower()) for entry in entries]


def test_questions_are_distinct_and_blind():
    questions = [leaf.question for leaf in CODEBOOK.leaves]
    assert len(set(questions)) == len(questions)
    assert [question for question in questions if not re.fullmatch(r"Which image .+\?", question)] == []
    assert [question for question in questions if re.search(r"\b(ours?|proposed|method)\b", question)] == []


def test_questions_mention_a_reference_or_prompt_exactly_when_their_axis_shows_one():
    for leaf in CODEBOOK.leaves:
        assert bool(re.search("reference|input", leaf.question)) == (leaf.axis == "reference_fidelity"), leaf.key
        assert ("prompt" in leaf.question) == (leaf.axis == "prompt_match"), leaf.key


def test_every_leaf_says_when_to_choose_a_neighbour_instead():
    for leaf in CODEBOOK.leaves:
        assert 1 <= len(leaf.neighbours) <= 3, leaf.key
        assert leaf.key not in leaf.neighbours
        for key, advice in leaf.neighbours.items():
            assert advice.startswith(f"Choose {CODEBOOK.leaf_by_key[key].name} "), leaf.key
