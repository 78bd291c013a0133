"""The analyses of a small corpus, against values worked out by hand."""

import csv
import io
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation import queue
from benchmark.curation.coverage import boosting
from benchmark.curation.coverage.corpus import Corpus, PaperFacts
from benchmark.curation.coverage.selective import profiles_of, quotas, sample_of
from benchmark.curation.coverage.sources import TABLE_NAMES
from papers.models import Paper
from taxonomy.changes import Merge
from taxonomy.codebook import starter_codebook
from tests import factories
from tests.benchmark import test_imports
from tests.curation.test_construction import claiming
from tests.curation.test_versions import publish

STARTER = starter_codebook()
PAPERS = {  # Each leaf stands for one figure with two validated data points.
    "a": ("tracking", "CVPR", 2023, ["blur", "blur", "detail", "shape"]),
    "b": ("tracking", "CVPR", 2024, ["blur", None]),
    "c": ("tracking", "ICCV", 2023, []),
    "d": ("=slides", "CVPR", 2023, ["noise"]),
    "e": ("", "", None, ["detail"]),
}


def next_figure(annotator):
    sheet = queue.next_sheet(annotator)
    sheet.delete()
    return sheet.figure


@pytest.fixture
def corpus(admin, annotator):
    for key, (task_type, venue, year, leaves) in PAPERS.items():
        details = {"task_type": task_type, "venue": venue, "year": year}
        paper = Paper.objects.create(project=admin.project, key=key, title=key.upper(), **details)
        for leaf in leaves:
            label = {"leaf": leaf} if leaf else {"leaf": None, "reason": "metric_calibration"}
            figure = factories.figure(admin.project, paper=paper)
            factories.approve(admin, factories.submitted_sheet(annotator, figure, **label))
    factories.submitted_sheet(annotator, factories.figure(admin.project, paper=paper), leaf="color")


@pytest.fixture
def table(admin, client_of):
    def rows(name, **query):
        text = client_of(admin).get(f"/p/lab/coverage/{name}.csv", query).content.decode("utf-8-sig")
        return [",".join(row) for row in csv.reader(io.StringIO(text))]

    return rows


def test_the_analyses_equal_those_worked_out_by_hand(corpus, table):
    # Tracking: Blur 6, Shape 2, Detail 2. Entropy: 0.6 * 0.737 + 2 * 0.2 * 2.322 = 1.371 bits.
    assert table("task_types")[1:] == [
        "Tracking,3,2,10,5.0,3,1.371,Blur (6); Shape (2); Detail (2)",
        "No task type,1,1,2,2.0,1,0.0,Detail (2)",
        "'=slides,1,1,2,2.0,1,0.0,Noise (2)",
    ]
    assert table("task_by_axis")[1] == "Tracking,6,4,0,0,0,0"
    by_leaf = dict(zip(*(row.split(",") for row in table("task_by_leaf")[:2]), strict=True))
    assert {leaf for leaf, count in by_leaf.items() if count != "0"} == {"task type", "Blur", "Shape", "Detail"}
    assert {"Detail,Object Form,4,2,yes", "Color,Image Appearance,0,0,yes"} <= set(table("leaves"))
    assert "Color,Image Appearance,2,1,yes" in table("leaves", of="submitted")
    assert table("venues")[1:] == ["CVPR,2023,2", "CVPR,2024,1", "ICCV,2023,1", "Unknown,Unknown,1"]
    assert table("panels") == ["panels,examples", "4,18"]
    assert table("selective_papers")[1:] == [
        "a,A,Tracking,3,3,Blur; Shape; Detail,,yes,no",
        "b,B,Tracking,1,3,Blur,Shape; Detail,yes,no",
        "d,D,'=slides,1,1,Noise,,yes,no",
    ]
    assert table("selective_distribution")[1:5] == ["0,0", "1,2", "2,0", "3,1"]
    assert [row[0] for row in table("selective_sample", size=1, seed=0, untested_first="on")[1:]] == ["b"]

    matrix = table("coverage_matrix")
    assert matrix[:2] == [
        "paper_id,paper_title,task_type,task_type_confidence,axis,leaf,n_records",
        "a,A,tracking,,Image Appearance,Blur,4",
    ]
    assert "b,B,tracking,,Sidecar / Rejected,Sidecar / Rejected,2" in matrix
    header, tracking, *_ = table("task_type_x_axis")
    assert header.startswith("task_type,n_records_total,Image Appearance,Object Form,Prompt Match,Reference Fidelity,")
    assert tracking == "tracking,12,6,4,0,0,0,0,2,50.0,33.3,0.0,0.0,0.0,0.0,16.7"


def test_a_release_and_its_import_count_as_the_records_did_whatever_changes_later(admin, corpus, table):
    before = table("task_by_leaf")
    test_imports.imported(admin, factories.export(admin, factories.release(admin), "folder"))
    publish(admin, Merge(key="blur", into="noise"))
    assert table("task_by_leaf", of=1) == table("task_by_leaf", of=2) == before != table("task_by_leaf")


def test_the_published_pool_is_counted_in_data_points_and_not_questions(admin, table, client_of):
    members = test_imports.published("second", images=False)
    ids = [f"paper_1__fig_2_p3__{row}" for row in ("top__c0__ctx", "top__c1", "bottom")]
    members["data/mcq/pool.jsonl"] = test_imports.jsonl(test_imports.record(1, id=id) for id in ids)
    members["data/papers.csv"] = "paper_id,title,task_type\npaper_1,Wires,tracking\n"
    test_imports.imported(admin, factories.zipped(members))
    assert table("coverage_matrix", of=2)[1:] == ["paper_1,Wires,tracking,,Object Form,Boundary,2"]
    assert all(len(table(name, of=2)) > 1 for name in TABLE_NAMES)
    assert "1 of 1" in client_of(admin).get("/p/lab/coverage/selective/?of=2").text


def test_a_tie_at_tenth_goes_to_the_leaf_in_more_papers_then_to_the_codebooks_order():
    names = [leaf.name for leaf in STARTER.leaves[:12]]
    counts = {("Axis", name): {0: 2} for name in names[:11]} | {("Axis", names[11]): {0: 1, 1: 1}}
    papers = [PaperFacts(key, key, "", None, "tracking") for key in "ab"]
    first, second = profiles_of(Corpus(STARTER, papers, counts))
    assert first.field.leading == [names[11], *names[:9]]
    assert (first.field.is_tied, first.untested, second.untested) == (True, 0, 9)


@given(st.dictionaries(st.text(max_size=2), st.integers(1, 300), min_size=1), st.integers(1, 400))
def test_each_fields_quota_is_within_one_of_its_share(sizes, wanted):
    places, total = quotas(sizes, wanted), sum(sizes.values())
    assert places.total() == min(wanted, total)
    assert all(abs(places[name] - places.total() * size / total) < 1 for name, size in sizes.items())


def test_a_sample_is_proportional_and_follows_its_seed():
    papers = [PaperFacts(str(number), "", "", None, "ab"[number % 4 == 0]) for number in range(80)]
    profiles = profiles_of(Corpus(STARTER, papers, {("Axis", "Blur"): dict.fromkeys(range(80), 1)}))
    drawn = [
        {each.paper for each in sample_of(order, 20, seed)}
        for order, seed in [(profiles, 1), (profiles[::-1], 1), (profiles, 2)]
    ]
    assert drawn[0] == drawn[1] != drawn[2]
    assert Counter(paper.task_type for paper in drawn[2]) == {"a": 15, "b": 5}


def test_figures_likely_to_fill_a_thin_leaf_go_first_until_the_order_is_restored(reviewer, annotator, client_of):
    usual = claiming(reviewer.project, "Ours is less blurry.", score=0.9)
    likely = claiming(reviewer.project, "See Figure 2.", "Ours has the least noise and grain.", score=0.1)
    client_of(reviewer).post("/p/lab/coverage/leaves/boost/", {"leaf": "noise"})
    factories.work()
    assert next_figure(annotator) == likely
    assert boosting.boosted_by_leaf(reviewer.project) == {"noise": 1}
    client_of(reviewer).post("/p/lab/coverage/leaves/boost/", {"restore": ""})
    assert next_figure(annotator) == usual
