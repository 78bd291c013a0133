"""Anthropic's Messages API."""

from io import BytesIO
from typing import Any

import msgspec
import pybase64
from PIL import Image

from benchmark.providers.calls import Answer, Ending
from benchmark.providers.hosted import HostedModel, Part, Tokens

VERSION = "2023-06-01"
DEFAULT_MAX_TOKENS = 8192  # This API needs a limit, and thinking counts against it.
MAX_IMAGE_BYTES = 3_750_000  # 5 MB in base64.
ENDINGS = {
    "max_tokens": Ending.TRUNCATED,
    "model_context_window_exceeded": Ending.TRUNCATED,
    "refusal": Ending.REFUSED,
}


class Block(msgspec.Struct):
    text: str = ""
    thinking: str = ""


class Usage(msgspec.Struct):
    input_tokens: Tokens | None = None
    output_tokens: Tokens | None = None


class Message(msgspec.Struct):
    content: list[Block]
    stop_reason: str | None = None
    usage: Usage = msgspec.field(default_factory=Usage)


class MessagesModel(HostedModel):
    def headers(self, key: str) -> dict[str, str]:
        return {"anthropic-version": VERSION} | ({"x-api-key": key} if key else {})

    def image_part(self, png: bytes) -> Part:
        kind, image = ("image/png", png) if len(png) <= MAX_IMAGE_BYTES else ("image/webp", _smaller(png))
        source = {"type": "base64", "media_type": kind, "data": pybase64.b64encode_as_string(image)}
        return {"type": "image", "source": source}

    def send(self, body: dict[str, Any], system: str, parts: list[Part]) -> Answer:
        body["max_tokens"] = self.settings.max_tokens or DEFAULT_MAX_TOKENS
        body["messages"] = [{"role": "user", "content": parts}]
        message = self.endpoint.call("messages", body | ({"system": system} if system else {}), Message)
        return Answer(
            "".join(block.text for block in message.content),
            ENDINGS.get(message.stop_reason or "", Ending.COMPLETE),
            message.usage.input_tokens,
            message.usage.output_tokens,
            "".join(block.thinking for block in message.content),
        )


def _smaller(png: bytes) -> bytes:
    """Lossless, unless that is still too large."""
    image = Image.open(BytesIO(png))
    for lossless in (True, False):
        image.save(file := BytesIO(), "WEBP", lossless=lossless, quality=100, method=2)
        if file.tell() <= MAX_IMAGE_BYTES:
            break
    return file.getvalue()
