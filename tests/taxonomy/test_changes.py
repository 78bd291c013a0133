import pytest
from hypothesis import given
from hypothesis import strategies as st

from accounts.errors import RefusedError
from taxonomy.changes import (
    Configure,
    Merge,
    Part,
    Remove,
    Retire,
    SaveAxis,
    SaveGroup,
    SaveLeaf,
    Split,
    changed,
    succeeding,
)
from taxonomy.codebook import starter_codebook
from taxonomy.difference import differences
from taxonomy.faults import faults_in

STARTER = starter_codebook()


def after(*changes, codebook=STARTER):
    for change in changes:
        codebook, _ = changed(codebook, change)
    return codebook


def told(codebook):
    return [(each.name, each.what, each.effect) for each in differences(STARTER, codebook)]


def test_the_starter_codebook_has_no_fault():
    assert list(faults_in(STARTER)) == []


def test_a_renamed_leaf_keeps_its_key_and_its_neighbours_advice_follows():
    codebook = after(SaveLeaf(key="detail", name=" Fine Structure "))
    assert codebook.leaf_by_key["detail"].name == "Fine Structure"
    assert codebook.leaf_by_key["blur"].neighbours["detail"].startswith("Choose Fine Structure when")
    assert ("Fine Structure", "Renamed", "carried") in told(codebook)


def test_leaves_follow_their_group_to_another_axis_and_outlive_it():
    grouped = after(SaveGroup(name="Tone", axis="image_appearance"), SaveLeaf(key="exposure", group="tone"))
    moved = after(SaveGroup(key="tone", axis="relation"), codebook=grouped)
    assert told(moved) == [("Tone", "Added", "none"), ("Exposure", "Moved", "carried")]
    leaf = after(Remove(key="tone"), codebook=moved).leaf_by_key["exposure"]
    assert (leaf.axis, leaf.group) == ("relation", "")


def test_a_leaf_merged_into_one_that_is_then_split_counts_as_split():
    codebook = after(Merge(key="noise", into="blur"), Split(key="blur", parts=[Part("Motion Blur"), Part("Detail")]))
    assert codebook.merged_into == {}
    assert codebook.fate_of(codebook.former_by_key["noise"]) == "split into Motion Blur and Detail"


def test_a_former_key_is_not_given_out_again():
    codebook = after(Retire(key="blur"), SaveLeaf(name="Blur", axis="image_appearance"))
    assert [leaf.key for leaf in codebook.leaves if leaf.name == "Blur"] == ["blur_2"]


def test_removing_an_axis_retires_its_leaves():
    codebook = after(Remove(key="relation"))
    assert sum(effect == "review" for _, _, effect in told(codebook)) == 6
    assert "relation" not in codebook.priority


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (SaveLeaf(name="BLUR", axis="relation"), r"name of leaf 52 \(“BLUR”\) repeats that of leaf 1"),
        (SaveLeaf(name="Hair"), "has no axis"),
        (SaveLeaf(name="No leaf fits", axis="relation"), "every codebook has already"),
        (SaveAxis(name=" "), "needs a name"),
        (SaveLeaf(key="blur", definition="a\0b"), "not text"),
        (Merge(key="blur", into="blur"), "another leaf"),
        (Split(key="blur", parts=[Part("One"), Part("one")]), "at least two parts"),
        (Retire(key="gone"), "not in the draft"),
        (Configure(priority=("nowhere",)), "not an axis"),
    ],
)
def test_a_change_that_would_break_the_codebook_is_refused(change, message):
    with pytest.raises(RefusedError, match=message):
        changed(STARTER, change)


@given(st.data())
def test_every_published_leaf_stays_accounted_for(data):
    codebook = published = STARTER
    ever = set(STARTER.leaf_by_key)
    for number in range(6):
        one, other = data.draw(st.permutations(codebook.leaves[:4]))[:2]
        parts = [Part(f"Part {number}"), Part(other.name)]
        choices = [Merge(key=one.key, into=other.key), Split(key=one.key, parts=parts), Retire(key=one.key)]
        codebook = after(data.draw(st.sampled_from(choices)), codebook=codebook)
        if data.draw(st.booleans()):
            codebook = published = succeeding(codebook, published)
            ever |= set(published.leaf_by_key)
    assert list(faults_in(published)) == []
    assert {*published.leaf_by_key, *published.former_by_key} == ever
