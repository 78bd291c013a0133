"""DPO with LoRA, on an exported folder of pairs. Needs the `ml` extra, and no database.

The working folder holds the last checkpoint and the best weights so far, so training resumes from it alone.
"""

import math
import shutil
from pathlib import Path
from typing import Any, Protocol

import msgspec
import torch
from datasets import Dataset, Image
from peft import LoraConfig
from transformers import PrinterCallback, TrainerCallback
from trl import DPOConfig, DPOTrainer

from accounts.errors import RefusedError
from benchmark.providers.hub import ML_PACKAGES, versions
from benchmark.providers.local import device_and_type, load_processor, load_vision_model
from benchmark.training import preflight
from benchmark.training.adapters import pack_adapter
from benchmark.training.folder import read_origin, read_rows
from benchmark.training.recipes import Origin, Point, Recipe, Record

MOST_STEPS_BETWEEN_CHECKPOINTS = 300
FEWEST_CHECKPOINTS = 4
BEST, CHECKPOINT, STARTED_WITH = "best", "checkpoint-", "started-with.json"


class Watcher(Protocol):
    def progress(self, done: int, total: int, message: str) -> None:
        """Raises to stop the training."""

    def plot(self, curve: list[Point]) -> None: ...

    def keep(self) -> None:
        """The working folder has a new checkpoint."""


def tune(pairs: Path, recipe: Recipe, work: Path, watcher: Watcher) -> Path:
    """Returns the adapter's zip."""
    origin = read_origin(pairs)
    rows = {split: read_rows(pairs, split) for split in ("train", "validation")}
    _require_same_start(work, origin, recipe)
    watcher.progress(0, 0, f"Loading {recipe.base_model}")
    processor = load_processor(recipe.base_model, recipe.processor_options)
    longest = max(
        preflight.longest_pair(processor, each, pairs / split, lambda done: watcher.progress(0, 0, "Measuring pairs"))
        for split, each in rows.items()
    )
    preflight.require_room_for_answers(recipe, *longest)
    device, _ = device_and_type()
    # Many processors only emulate 16 bits, some fifty times slower.
    dtype = {"bf16": torch.bfloat16, "fp16": torch.float16}[recipe.precision] if device == "cuda" else torch.float32
    preflight.require_memory(recipe, longest[0], device, dtype)

    steps = recipe.max_steps or math.ceil(recipe.epochs * len(rows["train"]) / recipe.pairs_per_step)
    try:
        model = load_vision_model(recipe.base_model, dtype)
        layers = preflight.layers_to_tune(model, recipe)
        trainer = DPOTrainer(
            model,
            args=_arguments(recipe, work, steps, device),
            train_dataset=_dataset(rows["train"], pairs / "train"),
            eval_dataset=_dataset(rows["validation"], pairs / "validation"),
            processing_class=processor,
            peft_config=LoraConfig(
                r=recipe.rank, lora_alpha=recipe.alpha, lora_dropout=recipe.dropout, target_modules=layers
            ),
            callbacks=[Reporter(work, watcher)],
        )
        trainer.remove_callback(PrinterCallback)
        trainer.train(resume_from_checkpoint=_last_checkpoint(work))
    except torch.OutOfMemoryError:
        raise RefusedError(f"The GPU ran out of memory. {preflight.LESS_MEMORY}") from None
    curve = _curve(trainer.state.log_history)
    record = Record(origin, recipe, versions(*ML_PACKAGES), device, steps, _best(curve).step, curve)
    return pack_adapter(work / BEST, record, work / "adapter.zip")


class Reporter(TrainerCallback):  # type: ignore[misc]
    def __init__(self, work: Path, watcher: Watcher) -> None:
        self._work, self._watcher = work, watcher

    def on_train_begin(self, args: Any, state: Any, control: Any, **parts: Any) -> None:
        # TRL asks for gradients of the inputs, which would be carried back through a vision tower that is not tuned.
        parts["model"].disable_input_require_grads()

    def on_substep_end(self, args: Any, state: Any, control: Any, **parts: Any) -> None:
        self._watcher.progress(state.global_step, state.max_steps, f"Step {state.global_step:,} of {state.max_steps:,}")

    def on_step_end(self, args: Any, state: Any, control: Any, **parts: Any) -> None:
        self.on_substep_end(args, state, control)
        if state.global_step == state.max_steps:
            control.should_evaluate = control.should_save = True

    def on_prediction_step(self, args: Any, state: Any, control: Any, **parts: Any) -> None:
        self._watcher.progress(state.global_step, state.max_steps, f"Validating after step {state.global_step:,}")

    def on_log(self, args: Any, state: Any, control: Any, **parts: Any) -> None:
        curve = _curve(state.log_history)
        self._watcher.plot(curve)
        if curve and curve[-1].loss is None:
            raise RefusedError("The loss is no longer a number. Lower the learning rate, or use bf16.")

    def on_save(self, args: Any, state: Any, control: Any, **parts: Any) -> None:
        if _best(_curve(state.log_history)).step == state.global_step:
            unwanted = shutil.ignore_patterns("*.pt", "*.pth")
            shutil.copytree(
                self._work / f"{CHECKPOINT}{state.global_step}", self._work / BEST, ignore=unwanted, dirs_exist_ok=True
            )
        self._watcher.keep()


def _arguments(recipe: Recipe, work: Path, steps: int, device: str) -> Any:
    interval = max(1, min(MOST_STEPS_BETWEEN_CHECKPOINTS, math.ceil(steps / FEWEST_CHECKPOINTS)))
    arguments = DPOConfig(
        output_dir=str(work),
        beta=recipe.beta,
        learning_rate=recipe.learning_rate,
        warmup_steps=recipe.warm_up,
        max_steps=steps,
        per_device_train_batch_size=1,
        per_device_eval_batch_size=1,
        gradient_accumulation_steps=recipe.pairs_per_step,
        activation_checkpointing=True,
        max_length=None,  # Every pair is known to fit.
        disable_dropout=False,  # TRL would also switch off LoRA's.
        use_cpu=device == "cpu",
        fp16=device == "cuda" and recipe.precision == "fp16",
        bf16=device == "cuda" and recipe.precision == "bf16",
        seed=recipe.seed,
        logging_steps=1,
        logging_nan_inf_filter=False,
        eval_strategy="steps",
        eval_steps=interval,
        save_steps=interval,
        save_total_limit=1,
        report_to="none",
        disable_tqdm=True,
    )
    arguments._n_gpu = min(1, arguments.n_gpu)  # With more, the trainer would quietly multiply the batch.
    return arguments


def _dataset(rows: list[dict[str, Any]], folder: Path) -> Any:
    replies = ("prompt", "chosen", "rejected")
    columns = [{"image": str(folder / row["file_name"]), **{name: row[name] for name in replies}} for row in rows]
    return Dataset.from_list(columns).cast_column("image", Image(mode="RGB"))


def _curve(history: list[dict[str, Any]]) -> list[Point]:
    def number(value: float) -> float | None:
        return value if math.isfinite(value) else None

    return [
        Point(
            line["step"],
            "validation" if key else "train",
            number(line[f"{key}loss"]),
            number(line[f"{key}rewards/margins"]),
        )
        for line in history
        for key in ("", "eval_")
        if f"{key}loss" in line
    ]


def _best(curve: list[Point]) -> Point:
    return min((point for point in curve if point.split == "validation"), key=lambda point: point.loss or 0)


def _last_checkpoint(work: Path) -> str | None:
    """The trainer's state is written last, so a checkpoint without it was cut short."""
    whole = [state.parent for state in work.glob(f"{CHECKPOINT}*/trainer_state.json")]
    return str(max(whole, key=lambda path: int(path.name.removeprefix(CHECKPOINT)))) if whole else None


def _require_same_start(work: Path, origin: Origin, recipe: Recipe) -> None:
    start = msgspec.json.encode([origin, recipe], order="sorted")
    if _last_checkpoint(work) and (work / STARTED_WITH).read_bytes() != start:
        raise RefusedError(f"{work} holds a training with other pairs or settings. Give those, or another folder.")
    work.mkdir(parents=True, exist_ok=True)
    (work / STARTED_WITH).write_bytes(start)
