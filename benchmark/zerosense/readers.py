"""What can read a suite, and what is stored to repeat a run."""

from enum import StrEnum
from typing import Any, NamedTuple

import msgspec

from benchmark.providers.calls import ModelSettings


class Engine(StrEnum):
    RAPIDOCR = "rapidocr"
    TESSERACT = "tesseract"

    @property
    def label(self) -> str:
        return "RapidOCR" if self == Engine.RAPIDOCR else "Tesseract"


class Preset(NamedTuple):
    label: str
    prompt: str
    model: str
    max_tokens: int | None
    extra: dict[str, Any]
    advice: str = ""


PRESETS = {
    "general": Preset(
        "Any vision model",
        "Transcribe all the text in this image exactly as it is written, in reading order. It may be nonsense: "
        "do not correct it. Reply with the text alone.",
        model="",
        max_tokens=8192,
        extra={},
    ),
    # Its makers' decoding, as vLLM takes it. Their 8,192 tokens are the whole context, which the server fills anyway.
    "deepseek-ocr": Preset(
        "DeepSeek-OCR on vLLM",
        "Free OCR.",
        model="deepseek-ai/DeepSeek-OCR",
        max_tokens=None,
        extra={
            "skip_special_tokens": False,
            "vllm_xargs": {"ngram_size": 30, "window_size": 90, "whitelist_token_ids": [128821, 128822]},
        },
        advice="Start vLLM with the model's n-gram logits processor. A server fixes one resolution mode, whatever "
        "the image's size; if its token counts differ from the nominal ones, the run says so.",
    ),
}


class ModelReader(msgspec.Struct, tag="model", tag_field="kind"):
    model: ModelSettings
    prompt: str = PRESETS["general"].prompt
    budget: float | None = None
    """In US dollars."""
    fresh: bool = False
    """Whether to ask again what the cache could answer."""


class EngineReader(msgspec.Struct, tag="engine", tag_field="kind"):
    engine: Engine
    version: str = ""
    """As found where the pages were read."""


class UploadedReader(msgspec.Struct, tag="upload", tag_field="kind"):
    file_name: str


Reader = ModelReader | EngineReader | UploadedReader
