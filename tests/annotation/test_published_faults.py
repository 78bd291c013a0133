"""The faults that an audit found in the published VisionQ benchmark, each made again here."""

import msgspec
import pytest
from playwright.sync_api import expect

from accounts.errors import RefusedError
from annotation.models import DataPoint
from annotation.sheets import create_sheet
from benchmark.releases.frozen import Settings
from benchmark.releases.requests import request_release
from tests import factories
from tests.annotation.drafts import INPUT, RIVAL, Draft
from tests.editor.driver import Editor

BLOCKED = {
    "criterion cut off": (lambda d: d.set(criterion="sharpness of the thin spokes and th..."), "breaks off"),
    "input offered as a candidate": (lambda d: d.set(rivals=["m1", "m2"]), "is a reference or input"),
    "reference left as a baseline": (lambda d: d.name(RIVAL, "Ground-Truth"), "named like a reference"),
    "method named in the question": (lambda d: d.set(criterion="fewer halos than OldNet"), "contains “OldNet”"),
    "winner never confirmed": (lambda d: d.set(confirmed=False), "still a suggestion"),
    "claim paraphrased": (lambda d: d.claim("FineNet has nicer spokes.", in_paper=False), "word for word"),
    "fidelity without a reference": (
        lambda d: (d.set(leaf="geometry_fidelity"), d.panels.pop(INPUT)),
        "needs a reference",
    ),
}
WARNED = {
    "gold answer is the loser": (lambda d: d.claim("FineNet fails to keep the spokes."), "as worse"),
    "winner and rival swapped": (lambda d: d.set(winner="m3", rivals=["m2", "m4"]), "loses here"),
    "claim names no winner": (lambda d: d.claim("Qualitative comparison of methods on wheels."), "only describes"),
    "candidates from different scenes": (lambda d: d.swap_examples(RIVAL), "same scene"),
}


def spoiled(author, spoil):
    draft = Draft(author)
    spoil(draft)
    return draft


def submit_through_api(client, draft):
    url = f"/api/v1/sheets/{create_sheet(draft.author, draft.figure).pk}/"
    save = {"content": msgspec.to_builtins(draft.content), "base_revision": 0, "save_id": "only"}
    assert client.put(f"{url}content/", save, "application/json").status_code == 200
    return client.post(f"{url}submit/", {"revision": 1}, "application/json")


@pytest.mark.parametrize(("spoil", "cause"), BLOCKED.values(), ids=BLOCKED)
def test_the_api_refuses_to_submit_it(annotator, client_of, spoil, cause):
    response = submit_through_api(client_of(annotator), spoiled(annotator, spoil))
    assert response.status_code == 400
    assert cause in response.json()["error"]["message"]
    assert DataPoint.objects.get().state == "draft"


@pytest.mark.parametrize(("spoil", "cause"), WARNED.values(), ids=WARNED)
def test_what_a_gate_can_only_doubt_cannot_be_approved_without_a_waiver(annotator, admin, client_of, spoil, cause):
    submit_through_api(client_of(annotator), spoiled(annotator, spoil))
    with pytest.raises(RefusedError, match=cause):
        factories.decide(admin, DataPoint.objects.get())
    DataPoint.objects.update(state="validated")
    job = request_release(admin, Settings())
    factories.work()
    job.refresh_from_db()
    assert "Stopped by the gate" in job.message
    assert not admin.project.releases.exists()


@pytest.mark.browser
@pytest.mark.parametrize("fault", [*BLOCKED, *WARNED])
def test_the_editor_shows_it_in_place(annotator, page_of, fault):
    spoil, cause = (BLOCKED | WARNED)[fault]
    sheet = spoiled(annotator, spoil).save()
    page = page_of(annotator)
    page.goto(f"/p/lab/annotate/{sheet.pk}/#d1")
    editor = Editor(page)
    if fault != "winner never confirmed":  # There the Confirm button says so.
        expect(editor.point).to_contain_text(cause)
    if fault in BLOCKED:
        editor.button("Submit").click()
        expect(editor.toast).to_contain_text(cause)
        assert DataPoint.objects.get().state == "draft"
