import json

import msgspec

from accounts.models import Role
from annotation.agreement.cases import set_share
from tests import factories


def test_a_chosen_figure_is_annotated_returned_mended_and_approved(api_of, annotator, reviewer):
    author, checker = api_of(annotator), api_of(reviewer)
    factories.figure(annotator.project, score=1)
    figure = factories.figure(annotator.project, rows=1)
    sheet = author("POST sheets/", {"figure_id": figure.pk})
    assert author("POST sheets/", {"figure_id": figure.pk}) == sheet
    assert "it is taken" in checker.refusal("POST sheets/", {"figure_id": figure.pk}, status=409)
    address, content = f"/api/v1/sheets/{sheet['id']}/", msgspec.to_builtins(factories.content(figure))
    author(f"PUT {address}content/", {"content": content, "base_revision": 0, "save_id": "a"})
    author(f"POST {address}submit/", {"revision": 1})

    [point] = checker.all("data-points/?state=submitted&person=annotator&leaf=detail")
    verdict = f"POST data-points/{point['id']}/verdict/"
    seen = {"fingerprint": checker(f"GET data-points/{point['id']}/")["fingerprint"]}
    checker(verdict, {"verdict": "approve", "fingerprint": "unseen"}, status=409)
    assert checker(verdict, {"verdict": "return", "note": "Which leaf?", **seen})["state"] == "returned"
    assert [each["id"] for each in author.all("sheets/?state=returned")] == [sheet["id"]]
    author(f"POST {address}submit/", {"revision": 1})
    mend = {"winner": "m4", "rivals": ["m2"], "leaf": "detail"}
    approved = checker(verdict, {"verdict": "approve", "mend": mend, **seen})
    assert (approved["state"], approved["methods"]) == ("validated", ["FineNet", "BlurNet [3]"])


def test_lists_hide_what_would_bias_a_second_opinion(api_of, admin, annotator, reviewer):
    final = factories.submitted_sheet(annotator)
    set_share(admin, 100)
    waiting = factories.submitted_sheet(annotator)
    draft = api_of(annotator)("POST sheets/", {"figure_id": factories.figure(admin.project).pk})

    def sheets_of(who):
        listed = [(sheet["id"], sheet["content"]) for sheet in api_of(who).all("sheets/")]
        exported = map(json.loads, api_of(who)("GET sheets.jsonl").splitlines())
        assert [(sheet["id"], sheet["content"]) for sheet in exported] == listed
        return [number for number, _ in listed]

    assert sheets_of(annotator) == [final.pk, waiting.pk, draft["id"]]
    assert sheets_of(factories.member(admin.project, "colleague", Role.ANNOTATOR)) == []
    assert sheets_of(reviewer) == sheets_of(admin) == [final.pk]
    assert {point["sheet_id"] for point in api_of(reviewer).all("data-points/")} == {final.pk}
    api_of(reviewer)(f"GET data-points/{waiting.data_points.first().pk}/", status=404)
    second = api_of(reviewer)("POST sheets/", {"figure_id": waiting.figure_id})
    assert (second["kind"], second["content"]["points"]) == ("second", [])
