import io
import json

import pytest
from datasets import load_dataset
from PIL import Image

from accounts.errors import RefusedError
from benchmark.providers import hub
from benchmark.providers.models import Connection
from benchmark.training.pairs import Orders
from benchmark.training.recipes import Recipe
from benchmark.training.requests import receive_adapter, request_pairs, request_training
from papers import files
from tests import factories
from tests.benchmark.judging.judges import columns_in
from tests.model_server import png_in, text_in


def exported(admin, release, folder, orders=Orders.CYCLIC):
    made = request_pairs(admin, release, orders)
    factories.work()
    made.refresh_from_db()
    files.unzip(made.file, folder)
    return made


def test_pairs_load_with_datasets_and_hold_no_test_paper(admin, release, tmp_path):
    made = exported(admin, release, tmp_path / "pairs")
    assert made.job.message == "12 pairs from 2 questions, 0 of them with bare letters"
    splits = load_dataset(str(tmp_path / "pairs"), cache_dir=tmp_path / "cache")
    sides = dict(release.questions.values_list("paper_key", "side"))
    assert {name: {sides[paper] for paper in rows["paper_id"]} for name, rows in splits.items()} == {
        "train": {"train"},
        "validation": {"validation"},
    }
    for row in splits["train"]:
        letter = "ABC"[columns_in(row["image"]).index(3)]
        expected = f"Image {letter} keeps the thin spokes that the other methods blur.\nAnswer: {letter}"
        assert row["chosen"][0]["content"][0]["text"] == expected


def test_a_pairs_prompt_is_the_one_that_a_judge_gets(admin, release, tmp_path, model_server):
    exported(admin, release, tmp_path, Orders.NONE)
    row = json.loads((tmp_path / "train/metadata.jsonl").read_text().splitlines()[0])
    factories.queue_model(admin, release, Connection.objects.create(name="Local", base_url=model_server.url))
    factories.work()
    image = (tmp_path / "train" / row["file_name"]).read_bytes()
    (asked,) = [request for request in model_server.requests if png_in(request) == image]
    assert row["prompt"][1]["content"] == [{"type": "image"}, {"type": "text", "text": text_in(asked)}]
    assert row["prompt"][0]["content"][0]["text"] == asked["messages"][0]["content"]


def test_the_preview_shows_each_pair_beside_its_own_order(reviewer, release, client_of):
    client = client_of(reviewer)
    page = client.get("/p/lab/training/releases/1/pairs/?orders=swap").context
    assert (page["pair_count"], page["bare_share"]) == (8, 0)
    for card in page["cards"]:
        shown = client.get(f"/p/lab/training/releases/1/pairs/{card['lesson'].key}.png?orders=swap").content
        assert "ABC"[columns_in(Image.open(io.BytesIO(shown))).index(3)] == card["pairs"][0].gold


@pytest.mark.parametrize(
    ("shares", "cause"),
    [((100, 0), "no training pairs"), ((50, 0), "no validation side"), ((0, 50), "no test side")],
)
def test_an_empty_split_is_refused_before_training(admin, release, gpu, shares, cause):
    lopsided = factories.release(admin, new_split=True, test=shares[0], validation=shares[1])
    with pytest.raises(RefusedError, match=cause):
        request_training(admin, lopsided, Recipe(), Orders.NONE)


def test_without_the_ml_extra_pairs_are_made_and_training_says_what_to_install(admin, release, gpu, monkeypatch):
    monkeypatch.setattr(hub, "ML_PACKAGES", ("a_package_that_is_missing",))
    training = request_training(admin, release, Recipe(), Orders.NONE)
    factories.work()
    training.refresh_from_db()
    assert (training.pairs.job.state, "pip install '.[ml]'" in training.job.message) == ("done", True)


def test_the_training_worker_serves_only_projects_that_it_is_open_to(admin, release):
    with pytest.raises(RefusedError, match="Ask a site admin"):
        request_training(admin, release, Recipe(), Orders.NONE)


@pytest.mark.parametrize("content", [b"weights", factories.zipped({"adapter_model.bin": "a pickle"})], ids=range(2))
def test_only_an_adapter_of_ours_is_taken(admin, release, gpu, content):
    with pytest.raises(RefusedError, match="not an adapter"):
        receive_adapter(admin, release, io.BytesIO(content))
