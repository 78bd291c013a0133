"""The OpenAI-compatible chat API."""

from http import HTTPStatus
from typing import Annotated, Any

import msgspec
import pybase64

from benchmark.providers.calls import Answer, Ending
from benchmark.providers.hosted import HostedModel, Part, Tokens

ENDINGS = {"length": Ending.TRUNCATED, "content_filter": Ending.REFUSED}


class TextPart(msgspec.Struct):
    type: str
    text: str = ""


class Message(msgspec.Struct):
    content: str | list[TextPart] | None = None
    refusal: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content if part.type == "text")
        return self.content or ""


class Choice(msgspec.Struct):
    message: Message = msgspec.field(default_factory=Message)
    finish_reason: str | None = None
    error: Any = None


class Usage(msgspec.Struct):
    prompt_tokens: Tokens | None = None
    completion_tokens: Tokens | None = None
    total_tokens: Tokens | None = None
    cost: Annotated[float, msgspec.Meta(ge=0)] | None = None

    @property
    def output_tokens(self) -> int | None:
        """Gemini bills for thinking, but counts it in the total alone."""
        if self.total_tokens is None or self.prompt_tokens is None:
            return self.completion_tokens
        return max(self.completion_tokens or 0, self.total_tokens - self.prompt_tokens)


class Completion(msgspec.Struct):
    choices: list[Choice] | None = None
    usage: Usage | None = None
    error: Any = None


class ChatModel(HostedModel):
    def headers(self, key: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"} if key else {}

    def image_part(self, png: bytes) -> Part:
        return {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{pybase64.b64encode_as_string(png)}"}}

    def send(self, body: dict[str, Any], system: str, parts: list[Part]) -> Answer:
        body["messages"] = [{"role": "system", "content": system}] * bool(system) + [{"role": "user", "content": parts}]
        if self.settings.max_tokens:
            body[self.settings.token_field] = self.settings.max_tokens
        completion = self.endpoint.call("chat/completions", body, Completion)
        choice = completion.choices[0] if completion.choices else Choice(finish_reason="error")
        # Some gateways report a failure inside a 200.
        if (error := completion.error or choice.error) or choice.finish_reason == "error":
            code = error.get("code") if isinstance(error, dict) else None
            status = code if isinstance(code, int) else HTTPStatus.BAD_GATEWAY
            self.endpoint.fail(status, msgspec.json.encode(error or "The reply holds no answer."))
        message, usage = choice.message, completion.usage or Usage()
        return Answer(
            message.refusal or message.text,
            Ending.REFUSED if message.refusal else ENDINGS.get(choice.finish_reason or "", Ending.COMPLETE),
            usage.prompt_tokens,
            usage.output_tokens,
            message.reasoning or message.reasoning_content or "",
            cost=usage.cost,
        )
