import pytest

from taxonomy.codebook import Axis, Codebook, Leaf, starter_codebook
from taxonomy.construction.atoms import Claim, atoms_of, root
from taxonomy.construction.clusters import axis_of, clusters_of
from taxonomy.construction.phrases import phrases_of
from taxonomy.construction.wording import read_wording

SLIDES = [
    Claim("StainGAN [4] produces uneven staining in the tissue, while ours preserves nuclear chromatin.", 1),
    Claim("Ours retains the nuclear chromatin and nucleoli of this tissue.", 2),
    Claim("In this tissue, CycleGAN loses chromatin and nucleoli, and suffers from uneven stains.", 3),
    Claim("Our method recovers nucleoli and chromatin.", 3),
    Claim("The baseline introduces tears and more tears.", 4),
    Claim("Figure 3 shows tissue from the liver.", 4),
]
BARE = Codebook("Bare", (Axis("slide", "Slide"),), (Leaf("focus", "Focus", axis="slide"),))


@pytest.mark.parametrize(
    ("claim", "judged"),
    [
        ("Ours keeps fine details and sharp edges near the wheel.", ["fine details", "sharp edges"]),
        ("NeRF (Mildenhall et al.) suffers from severe ghosting, unlike Mip-NeRF [3].", ["ghosting"]),
        ("By contrast, our result is visibly smoother than theirs.", ["smoother"]),
        ("Qualitative results are shown in Fig. 3.", []),
        ("", []),
    ],
)
def test_what_a_claim_judges_is_found_by_its_place(claim, judged):
    assert [" ".join(phrase.words) for phrase in phrases_of(claim) if phrase.is_judged] == judged


def test_variants_share_a_root_and_other_words_do_not():
    kin = ["blur blurry blurrier blurriness", "noise noisy", "colours color", "artefact artifacts", "shape", "sharper"]
    roots = [set(map(root, words.split())) for words in kin]
    assert [len(each) for each in roots] == [1] * len(kin)
    assert len(set.union(*roots)) == len(kin)


def test_a_field_that_no_codebook_knows_gives_its_own_clusters():
    clusters = clusters_of(atoms_of(SLIDES, 2), BARE)
    assert [({atom.text for atom in each.atoms}, each.claims, each.leaf) for each in clusters] == [
        ({"chromatin", "nuclear chromatin", "nucleoli"}, {0, 1, 2, 3}, None),
        ({"uneven staining"}, {0, 2}, None),
    ]
    assert axis_of(clusters[0], SLIDES, BARE) == "slide"


def test_a_word_of_one_paper_counts_only_when_asked():
    assert ["tears" in {atom.text for atom in atoms_of(SLIDES, papers)} for papers in (2, 1)] == [False, True]


def test_the_codebook_joins_words_that_it_knows_to_mean_one_leaf():
    claims = [Claim(f"Ours gives {words}.", paper) for paper in (1, 2) for words in ("less blur", "crisp results")]
    [cluster] = clusters_of(atoms_of(claims, 2), starter_codebook())
    assert (cluster.leaf, axis_of(cluster, claims, starter_codebook())) == ("blur", "image_appearance")


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "{" * 9000,
        '{"name": "A"}',
        '{"name": 1, "definition": "B"}',
        r'{"name": "\u0000", "definition": "B"}',
        r'{"name": "\ud800", "definition": "B"}',
    ],
    ids=lambda reply: reply[:20],
)
def test_a_reply_without_usable_wording_is_not_used(reply):
    assert read_wording(reply, BARE) is None
