"""A transformers model in this process, with an optional LoRA adapter. It answers one call at a time."""

import gc
from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import Image

from benchmark.providers.calls import Answer, Ask, Ending, FatalError, ModelSettings
from benchmark.providers.hub import loading

DEFAULT_MAX_TOKENS = 1024


def conversation(ask: Ask, image: dict[str, Any]) -> list[dict[str, Any]]:
    """In the form of chat templates. Training uses it too, so that a judge is tuned on the words that it will meet."""
    parts: list[dict[str, Any]] = [{"type": "text", "text": ask.text}]
    if ask.picture:
        parts.insert(ask.text_first, {"type": "image", **image})
    system = [{"role": "system", "content": [{"type": "text", "text": ask.system}]}] if ask.system else []
    return [*system, {"role": "user", "content": parts}]


def device_and_type() -> tuple[str, Any]:
    import torch

    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported() else torch.float16
    return ("mps", torch.float16) if torch.backends.mps.is_available() else ("cpu", torch.float32)


def load_processor(name: str, options: dict[str, Any]) -> Any:
    with loading(name):
        from transformers import AutoProcessor

        return AutoProcessor.from_pretrained(name, **{**options, "trust_remote_code": False})


def load_vision_model(name: str, dtype: Any = None) -> Any:
    """On the GPU when there is one. No code from the model's repository is run."""
    with loading(name):
        from transformers import AutoModelForImageTextToText

        device, usual_type = device_and_type()
        return AutoModelForImageTextToText.from_pretrained(
            name, dtype=dtype or usual_type, device_map=device, trust_remote_code=False, use_safetensors=True
        )


class LocalModel:
    def __init__(self, settings: ModelSettings, adapter: Path | None = None) -> None:
        self._settings = settings
        self._processor = load_processor(settings.name, settings.extra)
        self._model = load_vision_model(settings.name)
        if adapter:
            from peft import PeftModel

            self._model = PeftModel.from_pretrained(self._model, adapter)
        self._model.eval()

    def ask(self, ask: Ask) -> Answer:
        import torch

        image = {"image": Image.open(BytesIO(ask.picture.png())).convert("RGB")} if ask.picture else {}
        inputs = self._processor.apply_chat_template(
            conversation(ask, image), add_generation_prompt=True, tokenize=True, return_dict=True, return_tensors="pt"
        ).to(self._model.device, self._model.dtype)
        limit, temperature = self._settings.max_tokens or DEFAULT_MAX_TOKENS, self._settings.temperature
        sampling = {"do_sample": True, "temperature": temperature} if temperature else {"do_sample": False}
        try:
            with torch.inference_mode():
                tokens = self._model.generate(**inputs, **sampling, max_new_tokens=limit)[0]
        except torch.OutOfMemoryError:
            raise FatalError("The GPU ran out of memory. Free some, or choose a smaller model.") from None
        prompt_length = inputs["input_ids"].shape[1]
        reply = tokens[prompt_length:].tolist()
        ends = self._model.generation_config.eos_token_id
        ends = {*(ends if isinstance(ends, list) else [ends]), self._processor.tokenizer.eos_token_id}
        is_whole = reply[-1] in ends
        # Special tokens stay, because they mark where reasoning ends.
        text = self._processor.decode(reply[:-1] if is_whole else reply).replace("\0", "").strip()
        return Answer(text, Ending.COMPLETE if is_whole else Ending.TRUNCATED, prompt_length, len(reply))

    def close(self) -> None:
        import torch

        del self._model
        gc.collect()
        torch.cuda.empty_cache()
