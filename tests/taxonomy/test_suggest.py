import json
import os
from pathlib import Path

import pytest

from taxonomy.codebook import Axis, Codebook, Leaf, starter_codebook
from taxonomy.suggest import learn_cues, suggest_leaves

CODEBOOK = starter_codebook()
MOTTLED = [
    ("The baseline looks mottled.", "noise"),
    ("Mottled skies appear in the second column.", "noise"),
    ("Walls come out mottled.", "noise"),
    ("The baseline looks soft.", "blur"),
    ("Skies are soft in the second column.", "blur"),
    ("Walls come out soft.", "blur"),
    ("The baseline is out of focus.", "blur"),
]


@pytest.mark.parametrize(
    ("claim", "leaf"),
    [
        ("The baselines are blurred.", "blur"),
        ("Ours keeps the thin spokes.", "detail"),
        ("Other results are WASHED-OUT.", "contrast"),
        ("The hand penetrates the mug that it grasps.", "contact"),
        ("Only ours follows the prompt.", "semantic_match"),
        ("In contrast, ours has no holes.", "completeness"),
    ],
)
def test_a_plain_claim_gets_its_leaf_first(claim, leaf):
    assert suggest_leaves(claim, CODEBOOK)[0] == leaf


def test_context_decides_a_vague_claim_but_does_not_overrule_a_plain_one():
    assert suggest_leaves("Ours is better.", CODEBOOK) == []
    assert suggest_leaves("Ours is better.", CODEBOOK, "Blind Image Denoising")[0] == "noise"
    assert suggest_leaves("Ours is sharper.", CODEBOOK, "Blind Image Denoising")[0] == "blur"


def test_a_claim_about_everything_gets_eight_leaves():
    assert len(suggest_leaves(" ".join(leaf.name for leaf in CODEBOOK.leaves), CODEBOOK)) == 8


def test_another_codebook_is_ranked_by_its_own_names_cues_and_neighbours():
    leaves = (
        Leaf("stain", "Staining", axis="slide"),
        Leaf("nuclei", "Nuclei", axis="slide", neighbours={"membrane": ""}, cues=("mitotic figure",)),
        Leaf("membrane", "Membrane", axis="slide"),
    )
    pathology = Codebook("Pathology", (Axis("slide", "Slide"),), leaves)
    assert suggest_leaves("Mitotic figures are sharper.", pathology) == ["nuclei", "membrane"]
    assert suggest_leaves("Ours is evenly stained.", pathology) == ["stain"]


def test_validated_claims_teach_a_word_that_the_codebook_lacks():
    assert "noise" not in suggest_leaves("Theirs is mottled.", CODEBOOK)
    assert suggest_leaves("Theirs is mottled.", CODEBOOK, learned=learn_cues(MOTTLED)) == ["noise", "blur"]


def test_a_vague_claim_gets_the_leaves_that_the_project_uses_most():
    assert suggest_leaves("Ours is better.", CODEBOOK, learned=learn_cues(MOTTLED)) == ["blur", "noise"]


def test_a_claim_repeated_for_many_examples_counts_once():
    assert learn_cues(MOTTLED + MOTTLED[:1] * 9) == learn_cues(MOTTLED)


def test_learned_leaves_that_the_codebook_has_dropped_are_not_suggested():
    learned = learn_cues((text, "retired" if leaf == "noise" else leaf) for text, leaf in MOTTLED)
    assert suggest_leaves("Theirs is mottled.", CODEBOOK, learned=learned) == ["blur"]


@pytest.mark.realdata
def test_the_labelled_leaf_is_among_the_first_five_for_most_real_claims():
    paths = (Path(os.environ["VISIONQ_TEST_DATA"]) / "papers" / "labels").glob("*.json")
    hits = []
    for paper in (json.loads(path.read_bytes()) for path in paths):
        for figure in paper["figures"]:
            for claim in (claim for claim in figure.get("claims", []) if claim["leaves"]):
                keys = suggest_leaves(claim["text"], CODEBOOK, f"{paper['title']} {figure['caption']}")
                hits.append(claim["leaves"][0] in [CODEBOOK.leaf_by_key[key].name for key in keys[:5]])
    assert sum(hits) / len(hits) >= 0.8
