from pathlib import PurePosixPath

import pytest
from PIL import Image

from papers import files
from papers.crops import FigurePixels
from papers.intake.outputs import match_outputs
from papers.png import png_of
from papers.proposals import UnreadableFileError
from tests import pdfs
from tests.factories import upload, zipped

COLOURS = {"input": (10, 10, 10), "SwinIR": (0, 200, 0), "ours": (0, 0, 200), "ground_truth": (200, 0, 0)}


def outputs():
    return {
        f"results/{method}/{scene}.png": png_of(Image.new("RGB", (30, 20) if method == "input" else (120, 80), colour))
        for method, colour in COLOURS.items()
        for scene in ("cat", "dog")
    }


def test_a_zip_of_papers_with_their_table_is_read_whole(annotator):
    members = {
        "about.csv": "file,venue\none.pdf,CVPR\ntwo.pdf,ICCV",
        "papers/one.pdf": pdfs.paper("The First Paper"),
        "papers/two.PDF": pdfs.paper("The Second Paper", seed=1),
        "papers/broken.pdf": b"nothing",
        "__MACOSX/papers/._one.pdf": b"resource fork",
        "notes.txt": "ignored",
    }
    assert upload(annotator, "papers.zip", zipped(members)).message == "4 new files found."
    assert dict(annotator.project.papers.values_list("title", "venue")) == {
        "The First Paper": "CVPR",
        "The Second Paper": "ICCV",
    }
    assert [u.name for u in annotator.project.uploads.filter(job__state="failed")] == ["broken.pdf"]


def test_a_member_whose_path_leaves_the_archive_is_read_like_any_other(annotator):
    upload(annotator, "papers.zip", zipped({"../../escape.pdf": pdfs.paper()}))
    assert annotator.project.documents.get().name == "escape.pdf"


def test_a_labs_outputs_become_figures_with_their_panels_ready(annotator):
    assert upload(annotator, "run 7.zip", zipped(outputs())).message == "2 examples laid out."
    figure = annotator.project.figures.get(number="cat", paper__title="run 7")
    panels = figure.proposed.panels
    assert [(panel.label, panel.role) for panel in panels] == [
        ("input", "input"),
        ("SwinIR", "baseline"),
        ("ours", "proposed"),
        ("ground_truth", "reference"),
    ]
    pixels = FigurePixels(files.read(figure.image), figure.bounds)
    for panel in panels:
        assert pixels.cut(panel.box).getcolors() == [(120 * 80, COLOURS[panel.label])]


def test_the_same_outputs_zipped_again_add_nothing(annotator):
    upload(annotator, "a.zip", zipped(outputs()))
    again = upload(annotator, "b.zip", zipped(dict(reversed(outputs().items()))))
    assert (again.message, annotator.project.figures.count()) == ("These outputs are already in the project.", 2)


def test_unmatched_and_damaged_outputs_are_listed(annotator):
    members = outputs() | {
        "results/ours/dog.png": b"damaged",
        "results/ours/owl.png": outputs()["results/ours/cat.png"],
    }
    assert upload(annotator, "run.zip", zipped(members)).message == "1 example laid out."
    assert annotator.project.uploads.get().note.splitlines() == [
        "results/ours/owl.png: No other folder has a file of that name.",
        "The example dog was left out. ours/dog: It is not a PNG, JPEG or WebP image.",
    ]


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        ("A/x.png B/X.jpg", {"x": ["A", "B"]}),
        ("A/x_A.png B/b-x.png", {"x": ["A", "B"]}),
        ("ours/s1/0.png ours/s2/0.png B/s1/0.png B/s2/0.png", {"s1/0": ["B", "ours"], "s2/0": ["B", "ours"]}),
        ("s1/ours/0.png s2/ours/0.png s1/B/0.png s2/B/0.png", {"s1/0": ["B", "ours"], "s2/0": ["B", "ours"]}),
        ("figures/1.png figures/2.png", {}),
    ],
)
def test_outputs_are_matched_by_file_name(paths, expected):
    examples = match_outputs([PurePosixPath(path) for path in paths.split()])
    assert {name: [method for method, _ in found] for name, found in examples.items()} == expected


def test_folders_that_could_be_read_two_ways_are_not_guessed_at():
    with pytest.raises(UnreadableFileError, match="which level"):
        match_outputs([PurePosixPath(f"{outer}/{inner}/0.png") for outer in "AB" for inner in "CD"])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped({"a.pdf": b"x" * 100})[:-10], "cut short"),
        (lambda: zipped({"notes.txt": "text"}), "holds no PDF"),
        (lambda: zipped({"zeros.pdf": bytes(110 * 10**6)}), "expands more than 100 times"),
        (lambda: zipped({f"{number}.pdf": b"" for number in range(20_001)}), "the limit is 20,000"),
    ],
)
def test_an_unusable_archive_names_its_cause(annotator, make, cause):
    job = upload(annotator, "bad.zip", make())
    assert job.state == "failed"
    assert cause in job.message
    assert annotator.project.jobs.count() == 1
