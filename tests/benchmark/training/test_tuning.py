import io
import zipfile
from types import SimpleNamespace

import psutil
import pytest
from click.testing import CliRunner

from benchmark.training import requests
from benchmark.training.models import Training
from benchmark.training.pairs import Orders
from benchmark.training.recipes import Recipe
from jobs import control
from papers import files
from tests import factories
from tests.benchmark.training.test_export import exported
from visionq_site.cli import main

pytestmark = pytest.mark.ml


@pytest.fixture(scope="session")
def gemma(tmp_path_factory):
    from tests.benchmark.training.tiny_gemma import save_tiny_gemma

    return save_tiny_gemma(tmp_path_factory.mktemp("models") / "tiny-gemma")


@pytest.fixture
def start(admin, release, gpu, gemma, monkeypatch):
    monkeypatch.setattr(requests, "REPLY_TOKENS", 4)

    def started(**changes):
        recipe = Recipe(**{"base_model": gemma, "max_steps": 4, "pairs_per_step": 1, "learning_rate": 0.01, **changes})
        return requests.request_training(admin, release, recipe, Orders.NONE)

    return started


def finish(training):
    factories.work()
    return Training.objects.get(pk=training.pk)


def weights_of(training):
    from safetensors.torch import load

    return load(zipfile.ZipFile(io.BytesIO(files.read(training.adapter.file))).read("adapter_model.safetensors"))


@pytest.mark.parametrize(
    ("tunes_vision", "towers"), [(False, {"language_model"}), (True, {"language_model", "vision_tower"})]
)
def test_only_the_intended_weights_change(start, gemma, tmp_path, tunes_vision, towers):
    from peft import PeftModel

    from benchmark.providers.local import load_vision_model

    files.unzip(finish(start(tunes_vision=tunes_vision, warm_up=0, max_steps=1)).adapter.file, tmp_path)
    before = load_vision_model(gemma).state_dict()
    after = PeftModel.from_pretrained(load_vision_model(gemma), tmp_path).merge_and_unload().state_dict()
    changed = [name for name in before if not before[name].equal(after[name])]
    assert {name.split(".")[1] for name in changed} == towers
    in_decoder = [name.split(".")[-2] for name in changed if "language_model" in name]
    assert sorted(in_decoder) == sorted(2 * [f"{part}_proj" for part in ("q", "k", "v", "o", "gate", "up", "down")])


def test_an_interrupted_training_resumes_to_the_same_weights(admin, start, monkeypatch):
    from benchmark.training.tasks import Keeper

    whole, interrupted, plot, steps = finish(start()), start(), Keeper.plot, []

    def cancel_during_the_third_step(keeper, curve):
        steps.append(curve[-1].step)
        if steps[-1] == 3 and steps.count(3) == 1:
            control.cancel(admin, interrupted.job)
        plot(keeper, curve)

    monkeypatch.setattr(Keeper, "plot", cancel_during_the_third_step)
    stopped = finish(interrupted)
    assert (stopped.job.state, stopped.adapter, stopped.curve[-1]["step"]) == ("cancelled", None, 2)
    control.retry(admin, stopped.job)
    resumed = finish(stopped)
    assert (steps.count(1), resumed.curve) == (2, whole.curve)  # Once for training and once for validation.
    theirs = weights_of(whole)
    assert all(weight.equal(theirs[name]) for name, weight in weights_of(resumed).items())


def test_the_adapter_is_chosen_on_validation_and_then_judges_beside_its_base(admin, release, start, client_of):
    training = finish(start(learning_rate=0.3))
    losses = {point["step"]: point["loss"] for point in training.curve if point["split"] == "validation"}
    assert (len(losses), training.chosen_step) == (4, min(losses, key=losses.get))
    assert sorted(training.adapter.papers) == sorted(
        {each.paper_key for each in release.questions.exclude(side="test")}
    )

    tuned, base = (run.replies.order_by("question") for run in (training.tuned_run, training.base_run))
    assert [reply.question.side for reply in tuned] == [reply.question.side for reply in base] == ["test"] * 2
    assert [reply.text for reply in tuned] != [reply.text for reply in base]

    client = client_of(admin)
    report, leaves = client.get(f"/p/lab/training/{training.pk}/").context["tables"]
    assert {"All", "3 choices", "Right answer is not last", "Chose the last option"} <= {
        row[0].text for row in report.rows
    }
    assert [row[0].text for row in leaves.rows] == ["Detail"]
    download = b"".join(client.get(f"/p/lab/training/{training.pk}/adapter.zip").streaming_content)
    assert f"step {training.chosen_step} of 4" in zipfile.ZipFile(io.BytesIO(download)).read("README.md").decode()


def test_the_command_trains_without_a_database_and_its_adapter_comes_back(admin, release, start, gemma, tmp_path):
    exported(admin, release, tmp_path / "pairs", Orders.NONE)
    command = f"train {tmp_path}/pairs --out {tmp_path}/out --base {gemma} --max-steps 1 --pairs-per-step 1".split()
    assert "adapter.zip" in CliRunner().invoke(main, command, catch_exceptions=False).stdout
    assert "other pairs or settings" in CliRunner().invoke(main, [*command, "--seed", "1"]).stderr
    with (tmp_path / "out/adapter.zip").open("rb") as file:
        assert finish(requests.receive_adapter(admin, release, file)).tuned_run.result["overall"]["n"] == 2


def test_trl_takes_the_export_as_it_is(admin, release, gemma, tmp_path):
    from datasets import load_dataset
    from trl import DPOConfig, DPOTrainer

    exported(admin, release, tmp_path / "pairs", Orders.NONE)
    pairs = load_dataset(str(tmp_path / "pairs"), cache_dir=tmp_path / "cache")
    settings = DPOConfig(
        tmp_path / "out", max_steps=1, per_device_train_batch_size=2, use_cpu=True, bf16=False, report_to="none"
    )
    trainer = DPOTrainer(gemma, args=settings, train_dataset=pairs["train"])
    trainer.train()
    assert trainer.state.log_history[-1]["train_loss"] == pytest.approx(0.6931, abs=1e-3)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"max_tokens": 200}, "would cut off its answer. Raise the limit to"),
        ({"base_model": "/no/such/folder"}, "could not be downloaded or read"),
        ({}, "needs at least 0.0 GB, but 0.0 GB is free"),
    ],
)
def test_what_would_spoil_a_training_is_said_before_it(start, monkeypatch, change, cause):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1000))
    training = finish(start(**change))
    assert (training.job.state, training.curve) == ("failed", [])
    assert cause in training.job.message
