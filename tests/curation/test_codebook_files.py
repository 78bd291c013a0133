import json
import unicodedata
from importlib.resources import files

import pytest

from accounts.errors import RefusedError
from benchmark.curation.codebook.files import MAX_BYTES, Format, export_codebook, read_codebook
from taxonomy.changes import Merge, SaveGroup, SaveLeaf, changed
from taxonomy.codebook import starter_codebook
from taxonomy.difference import differences

STARTER = starter_codebook()
SLIDES = {
    "name": "Pathology",
    "axes": [{"name": "Slide"}],
    "leaves": [{"name": "Staining", "axis": "slide"}, {"name": "Noyaux éclatés", "axis": "SLIDE"}],
}


def read(document, name="codebook.json"):
    return read_codebook(name, document if isinstance(document, bytes) else json.dumps(document).encode(), STARTER)


def node(name, kind, *children):
    return {"name": name, "kind": kind, "children": list(children)}


def test_our_file_gives_back_all_that_was_exported():
    codebook = STARTER
    for change in SaveGroup(name="Tone", axis="relation"), SaveLeaf(key="contact", group="tone"):
        codebook, _ = changed(codebook, change)
    codebook, _ = changed(codebook, Merge(key="noise", into="blur"))
    assert read(export_codebook(codebook, 2)) == codebook
    assert read((files("taxonomy") / "codebooks" / "visionq.toml").read_bytes(), "mine.TOML") == STARTER


def test_the_authors_tree_has_their_shape_and_changes_nothing_when_read_back():
    tree = json.loads(export_codebook(STARTER, 1, Format.VISIONQ))
    assert [len(axis["children"]) for axis in tree["children"]] == [9, 11, 8, 6, 9, 8]
    assert {leaf["kind"] for axis in tree["children"] for leaf in axis["children"]} == {"l1_cluster"}
    assert len(tree["sidecar"]["reason_codes"]) == 9
    assert [each.name for each in differences(STARTER, read(tree))] == ["Credit"]


def test_the_authors_older_names_are_matched_to_their_final_ones():
    axis = node("Reference Match", "top_cluster", node("Identity", "l1_cluster"), node("Gait", "l1_cluster"))
    leaves = read(node("VisionQ", "root", axis)).leaves
    assert [(leaf.key, leaf.axis) for leaf in leaves] == [
        ("identity_preservation", "reference_fidelity"),
        ("gait", "reference_fidelity"),
    ]


def test_names_are_read_alike_however_their_spaces_and_accents_were_typed():
    typed = unicodedata.normalize("NFD", json.dumps(SLIDES, ensure_ascii=False)).replace("x e", "x\u00a0 e")
    assert read(typed.encode()) == read(SLIDES)
    assert read(node("R", "root", node("Object\u00a0Form", "", node("Shape ", "")))).leaves[0].axis == "object_form"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_handwritten_file_needs_only_names(encoding):
    codebook = read(json.dumps(SLIDES, ensure_ascii=False, indent=2).replace("\n", "\r\n").encode(encoding))
    assert [(leaf.key, leaf.axis) for leaf in codebook.leaves] == [("staining", "slide"), ("noyaux_éclatés", "slide")]
    assert codebook.leaves[0].question == "Which image is the best in terms of staining?"


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (SLIDES | {"leaves": [{"name": "A", "axis": "slide"}] * 2}, r"name of leaf 2 \(“A”\) repeats that of leaf 1"),
        (SLIDES | {"leaves": [{"name": "A"}]}, r"Leaf 1 \(“A”\) has no axis"),
        (SLIDES | {"groups": [{"name": "A", "axis": "b"}, {"name": "B", "axis": "a"}]}, "cycle: . → . → ."),
        (SLIDES | {"leaves": [{"name": "A", "axis": "slide", "cues": "a"}]}, r"leaves\[0\].cues"),
        (node("R", "root", node("Blur", "l1_cluster")), "“Blur” has no axis"),
        (node("R", "root", node("A", "top_cluster", node("A", "top_cluster"))), "cycle: A › A"),
        (node("R", "root", node("A", "", node("X", "")), node("B", "", node("X", ""))), r"leaf 2 \(“X”\) repeats"),
        (b'{"leaves": [,]}', "not valid JSON: .* line 1 column 13"),
        (b"[" * 100_000, "not valid JSON"),
        ('{"name": "é"}'.encode("cp1252"), "Save it as UTF-8"),
        ([], "not a codebook"),
        (b" " * (MAX_BYTES + 1), "larger than 2 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_file_is_refused_with_the_place_named(document, message):
    with pytest.raises(RefusedError, match=message):
        read(document)
