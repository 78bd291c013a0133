import pytest

from papers.intake.details_table import read_details
from papers.models import Paper
from papers.proposals import UnreadableFileError
from tests.factories import upload

CLEAN = 'title,venue,year,task_type\n"Déjà Vu: Fast, Sharp",CVPR,2024,image_restoration\nPointNet++,NeurIPS,2017,\n'
DETAILS = [
    {"title": "Déjà Vu: Fast, Sharp", "venue": "CVPR", "year": 2024, "task_type": "image_restoration"},
    {"title": "PointNet++", "venue": "NeurIPS", "year": 2017},
]
SEMICOLONS = (
    "Title;Venue;Year;Task type\r\nDéjà Vu: Fast, Sharp;CVPR;2024;Image Restoration\r\nPointNet++;NeurIPS;2017;\r\n"
)
AS_SAVED = {
    "clean": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Excel on Windows": SEMICOLONS.encode("cp1252"),
    "Unicode text": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "separator line": f"sep=;\n{SEMICOLONS}".encode(),
    "title and empty rows": f"Our papers, autumn\n\n,,,\n{CLEAN}\n,,,\n".encode(),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "years as numbers and dates": CLEAN.replace("2024", "2024.0").replace("2017", "04/12/2017").encode(),
    "spaces and placeholders": CLEAN.replace(",", ", ")
    .replace("Fast,  ", "Fast, ")
    .replace("2017, ", "2017, N/A")
    .encode(),
    "extra column": "".join(f"{number},{line}\n" for number, line in enumerate(CLEAN.splitlines())).encode(),
}


@pytest.mark.parametrize("content", AS_SAVED.values(), ids=AS_SAVED)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert [row.details for row in read_details(content)] == DETAILS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,place\nA,B", "No header row"),
        ("title,year\nA,2024\nB,soon", "Line 3: “soon” is not a year"),
        ("title,year\nFast, Sharp,2024", "Line 2 has more cells"),
        ('title,year\n"Unclosed,2024\nB,2023', "Line 2 cannot be read"),
        ("title,venue,conference\nA,B,C", "mean the same"),
        ("PK\x03\x04\x00\x00\x08", "not a text table"),
    ],
)
def test_an_ambiguous_table_names_its_cause(content, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read_details(content.encode())


@pytest.fixture
def papers(project):
    titles = ["PointNet", "PointNet++", "Restoring Old Photographs with Diffusion, Part 1"]
    return [Paper.objects.create(project=project, key=title[:20], title=title, venue="arXiv") for title in titles]


def details_of(project):
    return list(project.papers.order_by("pk").values_list("venue", "year"))


def test_rows_reach_the_right_papers_and_the_rest_are_listed(annotator, papers):
    table = (
        "title,venue,year\npointnet++,NeurIPS,2017\n"
        "Restoring old photograps with diffusion: part 1,,2023\n"
        "Restoring Old Photographs with Diffusion: Part 2,ICCV,2025\n"
    )
    assert upload(annotator, "papers.csv", table.encode()).message == "2 papers updated."
    assert details_of(annotator.project) == [("arXiv", None), ("NeurIPS", 2017), ("arXiv", 2023)]
    assert annotator.project.uploads.get().note.startswith("Line 4: no paper matches")


def test_rows_that_contradict_each_other_change_nothing(annotator, papers):
    job = upload(annotator, "papers.csv", b"title,year\nPointNet++,2017\nPointNet,2016\nPointNet,2017")
    assert job.message == "Lines 3 and 4 describe one paper but differ: 2016, 2017."
    assert details_of(annotator.project) == [("arXiv", None)] * 3


def test_details_can_be_edited_on_the_papers_page(annotator, papers, client_of):
    client_of(annotator).post(
        f"/p/lab/papers/{papers[0].pk}/", {"title": "PointNet", "task_type": "point cloud analysis"}
    )
    assert Paper.objects.get(pk=papers[0].pk).task_type == "point_cloud_analysis"
