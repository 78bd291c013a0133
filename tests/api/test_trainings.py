import io
import zipfile

import pytest

from benchmark.curation.opt_out import set_opt_out
from benchmark.providers.models import Connection
from tests import factories


@pytest.fixture
def release(admin, annotator):
    for _ in range(3):
        factories.approve(admin, factories.submitted_sheet(annotator))
    return factories.release(admin, test=33, validation=33)


def test_pairs_are_made_and_downloaded_until_a_paper_opts_out(api, admin, release):
    api("GET releases/1/pairs.zip?orders=none", status=404)
    assert api.finish("POST releases/1/pairs/", {"orders": "none"})["message"].startswith("4 pairs from 2 questions")
    assert "pairs.json" in zipfile.ZipFile(io.BytesIO(api("GET releases/1/pairs.zip?orders=none"))).namelist()
    set_opt_out(admin, admin.project.papers.first(), True)
    api("GET releases/1/pairs.zip?orders=none", status=404)


def test_a_training_takes_what_is_left_out_from_its_preset(api, project, release):
    asked = {"base_model": "lab/tiny", "preset": "paper", "max_steps": 3, "processor_options": {"crop": False}}
    assert "Ask a site admin" in api.refusal("POST releases/1/trainings/", asked)
    Connection.objects.create(name="GPU", api="local").projects.add(project)
    assert api.refusal("POST releases/1/trainings/", asked | {"max_steps": 0}).startswith("max_steps: ")

    started = api("POST releases/1/trainings/", asked, status=202)

    recipe = started["recipe"]
    assert (recipe["learning_rate"], recipe["max_steps"], recipe["processor_options"]) == (5e-6, 3, {"crop": False})
    assert (started["name"], api(f"GET jobs/{started['job_id']}/")["state"]) == ("tiny tuned", "queued")
    assert api.all("releases/1/trainings/") == [api(f"GET trainings/{started['id']}/")] == [started]
    api(f"GET trainings/{started['id']}/adapter.zip", status=404)
