"""The OpenAI-compatible chat API."""

import base64
import time
from http import HTTPStatus
from typing import Any

import httpx
import msgspec

from benchmark.providers.calls import Answer, Ask, Ending, FatalError, PassingError

TIMEOUT = httpx.Timeout(240, connect=10)
MAX_ERROR_LENGTH = 300
MIN_SECRET_LENGTH = 8  # Local servers take a dummy key such as "x", which must not be cut out of replies.
ENDINGS = {"length": Ending.TRUNCATED, "content_filter": Ending.REFUSED}
REMEDIES = {
    HTTPStatus.UNAUTHORIZED: "Check the connection's key.",
    HTTPStatus.PAYMENT_REQUIRED: "The account is out of credit.",
    HTTPStatus.NOT_FOUND: "Check the model's name and the connection's address.",
}


class Message(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None


class Choice(msgspec.Struct):
    message: Message = msgspec.field(default_factory=Message)
    finish_reason: str | None = None


class Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Completion(msgspec.Struct):
    choices: list[Choice] | None = None
    usage: Usage | None = None


class ChatModel:
    """Safe to call from several threads."""

    def __init__(self, base_url: str, key: str, model: str, temperature: float | None) -> None:
        self._key = key
        self._settings: dict[str, Any] = {"model": model} | (
            {} if temperature is None else {"temperature": temperature}
        )
        self._client = httpx.Client(
            base_url=base_url,
            headers={"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {}),
            timeout=TIMEOUT,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=None),
        )

    def close(self) -> None:
        self._client.close()

    def ask(self, ask: Ask) -> Answer:
        image = {"url": f"data:image/png;base64,{base64.b64encode(ask.png).decode()}"}
        parts = [{"type": "image_url", "image_url": image}, {"type": "text", "text": ask.text}]
        messages = [{"role": "system", "content": ask.system}, {"role": "user", "content": parts}]
        started = time.monotonic()
        try:
            response = self._client.post(
                "chat/completions", content=msgspec.json.encode({**self._settings, "messages": messages})
            )
        except httpx.HTTPError as error:
            raise PassingError(
                self._safe(f"No answer from {self._client.base_url} ({error or type(error).__name__}).")
            ) from None
        answer = self._read(response) if response.is_success else self._failure(response)
        answer.latency_ms = round(1000 * (time.monotonic() - started))
        return answer

    def _read(self, response: httpx.Response) -> Answer:
        try:
            completion = msgspec.json.decode(response.content, type=Completion)
        except msgspec.DecodeError:
            raise PassingError(f"The reply is not a chat completion: {self._excerpt(response)}") from None
        # Some gateways report a failure inside a 200.
        if not completion.choices or completion.choices[0].finish_reason == "error":
            raise PassingError(f"The reply holds an error: {self._excerpt(response)}")
        choice, usage = completion.choices[0], completion.usage or Usage()
        ending = Ending.REFUSED if choice.message.refusal else ENDINGS.get(choice.finish_reason or "", Ending.COMPLETE)
        text = self._safe(choice.message.refusal or choice.message.content or "")
        return Answer(text, ending, usage.prompt_tokens, usage.completion_tokens)

    def _failure(self, response: httpx.Response) -> Answer:
        code = response.status_code
        cause = f"HTTP {code}: {self._excerpt(response)}"
        if code == HTTPStatus.TOO_MANY_REQUESTS and "insufficient_quota" in response.text:
            code = HTTPStatus.PAYMENT_REQUIRED
        if remedy := next((remedy for status, remedy in REMEDIES.items() if status == code), None):
            raise FatalError(f"{remedy} {cause}")
        if code in {HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS} or response.is_server_error:
            wait = response.headers.get("Retry-After", "")
            raise PassingError(cause, int(wait) if wait.isdecimal() else 0)
        return Answer(cause, Ending.ERROR)

    def _excerpt(self, response: httpx.Response) -> str:
        return " ".join(self._safe(response.text).split())[:MAX_ERROR_LENGTH]

    def _safe(self, text: str) -> str:
        """Servers echo the key in their errors, and PostgreSQL cannot store NUL."""
        return (text.replace(self._key, "[key]") if len(self._key) >= MIN_SECRET_LENGTH else text).replace("\0", "")
