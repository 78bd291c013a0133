import io
import json
import zipfile
from urllib.parse import urlencode

import msgspec

from benchmark.providers.models import Connection
from tests import factories
from tests.benchmark.zerosense import making

RECIPE = msgspec.to_builtins(making.small(pages=1, steps=(360,)))


def test_a_suite_is_rendered_read_elsewhere_and_by_a_model_and_downloaded(api, project, model_server):
    assert "must be from 1 to" in api.refusal("POST suites/", {"recipe": {"pages": 0}})
    suite = f"suites/{api('POST suites/', {'recipe': RECIPE}, status=202)['id']}/"
    factories.work()
    pages = api.all(f"{suite}pages/")
    assert [page["condition"] for page in pages] == ["natural", "zerosense"]

    lines = making.json_lines({"id": page["key"], "transcription": page["text"]} for page in pages)
    perfect = api(f"PUT {suite}transcriptions/perfect.jsonl", lines, status=202)
    connection = Connection.objects.create(name="Local", base_url=model_server.url)
    connection.projects.add(project)
    api(f"POST {suite}runs/", {"kind": "model", "connection": connection.pk, "model": "tiny"}, status=202)
    api.finish(f"POST {suite}export/")
    assert [each["accuracy"] for each in api.all(f"reader-runs/{perfect['id']}/readings/")] == [1, 1]
    assert [(run["name"], run["result"]["pairs"]) for run in api.all(f"{suite}runs/")] == [("perfect", 1), ("tiny", 1)]
    assert len(model_server.requests) == 2
    with zipfile.ZipFile(io.BytesIO(api(f"GET {suite}export.zip"))) as archive:
        assert api(f"GET {suite}pages/{pages[0]['id']}.png") in map(archive.read, archive.namelist())


def test_a_suite_is_made_from_ones_own_text(api):
    query = urlencode({"recipe": json.dumps(RECIPE), "suite_name": "Ferries"})
    suite = api(f"PUT suites/uploads/ferry.txt?{query}", making.SENTENCE.encode(), status=202)
    factories.work()
    [page] = api.all(f"suites/{suite['id']}/pages/?condition=natural")
    assert (suite["name"], page["text"].split()) == ("Ferries", making.SENTENCE.split())
