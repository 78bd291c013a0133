"""Whatever would spoil a training is found before its first step. Needs the `ml` extra."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PIL import Image

from accounts.errors import RefusedError
from benchmark.providers.hub import loading
from benchmark.training.recipes import Recipe

DECODER, VISION = {"language_model", "text_model"}, {"vision_tower", "vision_model", "visual"}
DECODER_LAYERS = {"q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj"}
LESS_MEMORY = "Use a machine with more, or choose a smaller base model."


def longest_pair(
    processor: Any, rows: list[dict[str, Any]], folder: Path, report: Callable[[int], None]
) -> tuple[int, str]:
    """Its length in tokens, and its id. An image's tokens depend on its size alone, so each size is processed once."""
    image_tokens: dict[tuple[int, int], int] = {}
    longest = (0, "")
    for index, row in enumerate(rows):
        report(index)
        text = processor.apply_chat_template(row["prompt"] + row["chosen"], tokenize=False)
        length = len(processor.tokenizer(text, add_special_tokens=False)["input_ids"])
        with Image.open(folder / row["file_name"]) as image:
            if image.size not in image_tokens:
                whole = processor(images=[[image.convert("RGB")]], text=[text], add_special_tokens=False)
                image_tokens[image.size] = len(whole["input_ids"][0]) - length
            longest = max(longest, (length + image_tokens[image.size], row["id"]))
    return longest


def require_room_for_answers(recipe: Recipe, length: int, pair_id: str) -> None:
    """TRL would cut the answer off without a word, and the loss would stay at 0.693."""
    if length > recipe.max_tokens:
        raise RefusedError(
            f"The pair {pair_id} is {length:,} tokens long, so the limit of {recipe.max_tokens:,} would cut off its "
            f"answer. Raise the limit to {length:,}, or give the processor options that make fewer image tokens, "
            'such as {"do_image_splitting": false} for SmolVLM.'
        )


def require_memory(recipe: Recipe, length: int, device: str, dtype: Any) -> None:
    """A lower bound, known before the weights are downloaded: those, and each layer's input for both replies."""
    import psutil
    import torch
    from transformers import AutoConfig, AutoModelForImageTextToText

    with loading(recipe.base_model), torch.device("meta"):
        config = AutoConfig.from_pretrained(recipe.base_model, trust_remote_code=False)
        weights = AutoModelForImageTextToText.from_config(config).num_parameters() * dtype.itemsize
    decoder = config.get_text_config()
    needed = weights + 2 * length * decoder.hidden_size * decoder.num_hidden_layers * dtype.itemsize
    free = torch.cuda.mem_get_info()[0] if device == "cuda" else psutil.virtual_memory().available
    if needed > free:
        raise RefusedError(
            f"Tuning {recipe.base_model} needs at least {needed / 1e9:.1f} GB, but {free / 1e9:.1f} GB is free on "
            f"this machine{'’s GPU' if device == 'cuda' else ', which has no CUDA GPU'}. {LESS_MEMORY}"
        )


def layers_to_tune(model: Any, recipe: Recipe) -> list[str]:
    """By whole name: a bare `q_proj` would also match in the vision and audio towers."""
    import torch

    linear = {name: name.split(".") for name, each in model.named_modules() if isinstance(each, torch.nn.Linear)}
    decoder = [name for name, parts in linear.items() if DECODER & {*parts} and parts[-1] in DECODER_LAYERS]
    vision = [name for name, parts in linear.items() if VISION & {*parts} and recipe.tunes_vision]
    if not decoder or (recipe.tunes_vision and not vision):
        part = "vision tower. Tune the decoder alone" if decoder else "decoder. Choose another base model"
        raise RefusedError(f"{recipe.base_model} has no layers of the usual names in its {part}.")
    return decoder + vision
