"""What is asked of a model and what comes back, whoever provides it."""

import hashlib
from collections.abc import Callable
from enum import StrEnum
from io import BytesIO
from typing import Any, Literal, NamedTuple, Protocol

import msgspec
from PIL import Image


class Api(StrEnum):
    OPENAI = "openai"
    ANTHROPIC = "anthropic"
    LOCAL = "local"


class ModelSettings(msgspec.Struct, omit_defaults=True):
    """All that decides a model's answers, and their price. It is stored with each run, and holds no key."""

    api: Api
    name: str
    address: str = ""
    adapter: str = ""
    """A stored zip of LoRA weights."""
    temperature: float | None = None
    max_tokens: int | None = None
    token_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    extra: dict[str, Any] = {}
    """Further fields of the request or, for a local model, options of its processor."""
    input_price: float | None = None
    output_price: float | None = None
    """US dollars for a million tokens."""

    def cost_of(self, input_tokens: float | None, output_tokens: float | None) -> float | None:
        if self.input_price is None or self.output_price is None or input_tokens is None or output_tokens is None:
            return None
        return (input_tokens * self.input_price + output_tokens * self.output_price) / 1e6


class Picture(NamedTuple):
    identity: str
    """Equal only for equal pixels, such as a stored file's name. With it, a cached answer needs no drawing."""
    png: Callable[[], bytes]
    """Called in another thread, which must not use the database."""


class Ask(msgspec.Struct):
    text: str
    picture: Picture | None = None
    system: str = ""
    text_first: bool = False
    is_readable: Callable[[str], bool] | None = None
    """If given, a reply that it rejects is asked for again."""


class Ending(StrEnum):
    COMPLETE = "complete"
    TRUNCATED = "truncated"
    REFUSED = "refused"
    ERROR = "error"


class Answer(msgspec.Struct, omit_defaults=True):
    text: str
    """The reply, or the cause of an error."""
    ending: Ending = Ending.COMPLETE
    input_tokens: int | None = None
    output_tokens: int | None = None
    reasoning: str = ""
    latency_ms: int | None = None
    cost: float | None = None
    """What it cost when it was first given."""
    cached: bool = False


class Model(Protocol):
    def ask(self, ask: Ask) -> Answer: ...

    def close(self) -> None: ...


class PassingError(Exception):
    """The same call may well work later."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class FatalError(Exception):
    """No call will work until someone mends something."""


def request_key(model: ModelSettings, ask: Ask) -> str:
    unpriced = msgspec.structs.replace(model, input_price=None, output_price=None)
    picture = ask.picture and ask.picture.identity
    request = [unpriced, ask.system, ask.text, picture, ask.text_first, ask.is_readable is not None]
    return hashlib.sha256(msgspec.json.encode(request, order="sorted")).hexdigest()


def _red_square() -> bytes:
    Image.new("RGB", (64, 64), "red").save(file := BytesIO(), "PNG")
    return file.getvalue()


PROBE = Ask("What colour is this image? Answer in one word.", Picture("red square", _red_square))
"""A call that any working vision model answers."""
