import json

from tests import factories


def test_a_merge_is_drafted_with_its_impact_and_published_as_it_was_seen(api, admin, annotator):
    factories.approve(admin, factories.submitted_sheet(annotator))
    draft = api("POST codebook/draft/changes/", {"change": "merge", "key": "detail", "into": "blur"})
    assert (draft["impact"]["records"], api("GET codebook/")["number"]) == ({"detail": 2}, 1)
    api("POST codebook/draft/changes/", {"change": "retire", "key": "color"})
    api("POST codebook/draft/publish/", {"step": draft["step"]}, status=409)
    assert api("POST codebook/draft/undo/") == draft

    api("POST codebook/draft/publish/", {"step": draft["step"], "note": "One leaf will do."}, status=201)
    assert [version["note"] for version in api.all("codebook/versions/")] == ["", "One leaf will do."]
    assert [point["leaf"] for point in api.all("data-points/")] == ["blur", "blur"]


def test_a_codebook_that_was_read_can_be_edited_and_sent_back(api):
    codebook = api("GET codebook/versions/1/")["codebook"] | {"name": "Ours"}
    draft = api("PUT codebook/draft/uploads/ours.json", json.dumps(codebook).encode())
    assert [each["after"] for each in draft["impact"]["differences"]] == ["Ours"]
    assert api("POST codebook/draft/discard/")["step"] == 0
    assert "NUL" in api.refusal("POST codebook/draft/changes/", {"change": "configure", "name": "a\0"})
