import io
import zipfile

from tests import factories


def test_a_release_is_built_read_downloaded_imported_and_withdrawn(api, admin, annotator):
    sheet = factories.approve(admin, factories.submitted_sheet(annotator))
    job = api.finish("POST releases/", {"seed": 7})
    [release] = api.all(f"releases/?job_id={job['id']}")
    assert (release["number"], release["summary"]["settings"]["seed"]) == (1, 7)
    questions = api.all("releases/1/questions/?side=test")
    assert [each["methods"][each["letters"].index(each["answer"])] for each in questions] == ["FineNet"] * 2

    api.finish("POST releases/1/exports/", {"format": "folder"})
    exported = api("GET releases/1/exports/folder.zip")
    with zipfile.ZipFile(io.BytesIO(exported)) as archive:
        assert api(f"GET releases/1/composites/{questions[0]['key']}.png") in map(archive.read, archive.namelist())

    [checked] = api.all(f"imports/?job_id={api.finish('PUT imports/one.zip', exported)['id']}")
    assert checked["report"]["faults"] == 0
    api.finish(f"POST imports/{checked['id']}/apply/")
    assert [each["is_imported"] for each in api.all("releases/")] == [False, True]

    api(f"PUT papers/{sheet.figure.paper_id}/opt-out/", {"opted_out": True})
    api("GET releases/1/exports/folder.zip", status=404)


def test_a_job_is_cancelled_and_retried(api, admin, annotator):
    factories.approve(admin, factories.submitted_sheet(annotator))
    job = api("POST releases/", status=202)["job"]
    assert api(f"POST jobs/{job}/cancel/")["state"] == "cancelled"
    assert [each["id"] for each in api.all("jobs/?state=cancelled")] == [job]
    assert api(f"POST jobs/{job}/retry/")["state"] == "queued"
