"""The editor's endpoints, as a script would call them."""

import json

import msgspec
import pytest
from django.test import Client

from accounts.models import Role
from annotation import sheets
from annotation.content import Claim
from tests import factories
from tests.editor import figures

ENDPOINTS = [
    ("GET", ""),
    ("PUT", "content/"),
    ("POST", "submit/"),
    ("POST", "skip/"),
    ("GET", "revisions/"),
    ("GET", "revisions/1/"),
    ("GET", "codebook/"),
    ("GET", "search/?q=spokes"),
    ("POST", "leaves/"),
    ("GET", "points/d1/questions/"),
    ("GET", "points/d1/questions/0.png"),
]


@pytest.fixture
def sheet(annotator):
    draft = sheets.create_sheet(annotator, factories.figure(annotator.project))
    factories.save(annotator, draft, factories.content(draft.figure))
    return draft


def call(client, sheet, method, path, body=None):
    return client.generic(method, f"/api/v1/sheets/{sheet.pk}/{path}", json.dumps(body), "application/json")


def save(client, sheet, content, base_revision=1, save_id="a"):
    return call(
        client, sheet, "PUT", "content/", {"content": content, "base_revision": base_revision, "save_id": save_id}
    )


def test_only_its_author_and_reviewers_can_tell_that_a_sheet_exists(sheet, annotator, outsider, reviewer, client_of):
    colleague = client_of(factories.member(sheet.project, "colleague", Role.ANNOTATOR))
    body = {"content": {}, "base_revision": 1, "save_id": "a", "revision": 1, "reason": "None", "text": "blur"}

    def statuses(client):
        return [call(client, sheet, method, path, body).status_code for method, path in ENDPOINTS]

    assert set(statuses(Client())) == {401}
    assert set(statuses(colleague)) == set(statuses(client_of(outsider))) == {404}
    assert set(statuses(client_of(reviewer))) == {404}  # They may yet be asked for a second opinion.
    sheets.submit_sheet(annotator, sheet, sheet.revision)
    assert statuses(client_of(reviewer)) == [200, 403, 403, 400, *[200] * 7]
    assert colleague.get(f"/p/lab/annotate/{sheet.pk}/").status_code == 404
    assert client_of(outsider).get(f"/p/other/annotate/{sheet.pk}/").status_code == 404


@pytest.mark.parametrize(
    "box",
    [
        [-5, 60, 100, 110],
        [50, 60, 613, 110],
        [100, 60, 50, 110],
        [50, 60, 50, 110],
        [50, 60, float("nan"), 110],
        [50, 60],
    ],
)
def test_an_impossible_box_is_refused(sheet, annotator, client_of, box):
    response = save(client_of(annotator), sheet, {"panels": [{"key": "p1", "box": box}]})

    assert response.status_code == 400
    assert response.json()["error"]["message"]
    assert sheet.revisions.count() == 2


def test_a_winner_that_is_not_in_the_figure_is_refused(sheet, annotator, client_of):
    content = msgspec.to_builtins(factories.content(sheet.figure, winner="nobody"))

    assert "unknown method nobody" in save(client_of(annotator), sheet, content).json()["error"]["message"]


def test_a_repeated_save_names_its_own_revision_and_a_stale_one_conflicts(sheet, annotator, client_of):
    client = client_of(annotator)
    save(client, sheet, {}, 1, "first")
    save(client, sheet, {"crops": "printed"}, 2, "elsewhere")

    repeated, stale = save(client, sheet, {}, 1, "first"), save(client, sheet, {}, 2, "second")

    assert (repeated.json()["revision"], stale.status_code) == (2, 409)
    assert call(client, sheet, "GET", "").json()["content"]["crops"] == "printed"


def test_search_finds_sentences_with_every_word_whatever_their_case(annotator, client_of):
    sheet = sheets.create_sheet(annotator, figures.comparison(annotator.project))

    def found(query):
        answer = client_of(annotator).get(f"/api/v1/sheets/{sheet.pk}/search/", {"q": query}).json()
        return [[each["text"] for each in answer[kind]] for kind in ("excerpts", "passages")]

    assert found("BRICK finenet") == [[figures.CLAIMS[3]], [figures.RESULTS]]
    assert found("bricks sky") == found("? \0") == [[], []]


def test_names_never_complete_from_someone_elses_sheet(sheet, annotator, reviewer, client_of):
    renamed = factories.content(sheet.figure)
    renamed.methods[1].name = "OwnSpelling"
    factories.save(annotator, sheet, renamed)

    def known_to(access):
        own = sheets.create_sheet(access, factories.figure(access.project, paper=sheet.figure.paper))
        return {method["name"] for method in call(client_of(access), own, "GET", "").json()["known_methods"]}

    assert known_to(annotator) - known_to(reviewer) == {"OwnSpelling"}


def test_leaf_suggestions_learn_from_validated_work(sheet, annotator, reviewer, client_of):
    def suggested():
        return call(client_of(annotator), sheet, "POST", "leaves/", {"text": "It has no wobble."}).json()[0]

    before = suggested()
    for number, (leaf, word) in enumerate([("surface", "wobble"), ("color", "tinge")] * 4):
        figure = factories.figure(sheet.project)
        figure.caption = text = f"Scene {number} shows less {word}."
        figure.save()
        content = factories.content(figure, leaf=leaf)
        content.claims = [Claim("c1", text)]
        taught = sheets.create_sheet(annotator, figure)
        sheets.submit_sheet(annotator, taught, factories.save(annotator, taught, content))
        factories.approve(reviewer, taught)

    assert before != suggested() == "surface"


@pytest.mark.parametrize("figures_in_paper", [1, 6])
def test_opening_a_sheet_takes_a_fixed_number_of_queries(
    sheet, annotator, client_of, django_assert_max_num_queries, figures_in_paper
):
    for _ in range(figures_in_paper):
        factories.submitted_sheet(annotator, factories.figure(sheet.project, paper=sheet.figure.paper))
    client = client_of(annotator)

    with django_assert_max_num_queries(23):
        assert call(client, sheet, "GET", "").status_code == 200
