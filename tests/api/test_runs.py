import pytest

from benchmark.providers.models import Connection
from tests import factories


@pytest.fixture
def connection(admin, annotator, model_server):
    factories.approve(admin, factories.submitted_sheet(annotator))
    factories.release(admin)
    return Connection.objects.create(name="Local", base_url=model_server.url)


def test_a_connection_that_is_not_open_to_the_project_cannot_be_seen_or_spent(api, connection):
    assert api.all("connections/") == []
    assert "connection: Select a valid" in api.refusal("POST judges/", {"connection": connection.pk, "model": "tiny"})


def test_a_judge_is_priced_run_paused_resumed_and_its_predictions_imported(api, project, connection, model_server):
    connection.projects.add(project)
    model = {"connection": connection.pk, "model": "tiny", "input_price": 1, "output_price": 2, "extra": {"seed": 3}}
    order = {"judges": [api("POST judges/", model, status=201)["id"]], "controls": ["blank"], "budget": 5}
    [estimate] = api("POST releases/1/estimates/", order)
    assert (estimate["questions"], estimate["calls"], api.all("releases/1/runs/")) == (2, 4, [])

    [run] = api("POST releases/1/runs/", order, status=202)
    steer, predictions = f"POST runs/{run['id']}/steer/", f"GET runs/{run['id']}/predictions.jsonl"
    assert api(steer, {"action": "pause"})["state"] == "paused"
    api(predictions, status=404)
    assert api(steer, {"action": "resume"})["budget"] == 5
    factories.work()
    result = api(f"GET runs/{run['id']}/")["result"]
    assert (result["overall"]["n"], list(result["controls"])) == (2, ["blank"])
    assert {request["seed"] for request in model_server.requests} == {3}
    [board] = api("GET releases/1/leaderboards/")
    assert [(place["name"], place["score"]) for place in board["places"]] == [("tiny", result["overall"])]

    imported = api("PUT releases/1/predictions/copy.jsonl", api(predictions), status=202)
    factories.work()
    assert api(f"GET runs/{imported['id']}/")["result"]["overall"] == result["overall"]
