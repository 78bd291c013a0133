"""What the two HTTP APIs have in common."""

from abc import ABC, abstractmethod
from typing import Annotated, Any

import msgspec

from benchmark.providers.calls import Answer, Ask, Ending, ModelSettings
from benchmark.providers.endpoint import Endpoint, RejectedError

Tokens = Annotated[int, msgspec.Meta(ge=0, le=10**8)]
Part = dict[str, Any]


class Listed(msgspec.Struct):
    id: str


class Listing(msgspec.Struct):
    data: list[Listed]


class HostedModel(ABC):
    def __init__(self, settings: ModelSettings, key: str, seconds: float | None = None) -> None:
        self.settings = settings
        self.endpoint = Endpoint(settings.address, key, self.headers(key), seconds)

    @abstractmethod
    def headers(self, key: str) -> dict[str, str]: ...

    @abstractmethod
    def image_part(self, png: bytes) -> Part: ...

    @abstractmethod
    def send(self, body: dict[str, Any], system: str, parts: list[Part]) -> Answer: ...

    def ask(self, ask: Ask) -> Answer:
        parts = [{"type": "text", "text": ask.text}]
        if ask.picture:
            parts.insert(ask.text_first, self.image_part(ask.picture.png()))
        body = {**self.settings.extra, "model": self.settings.name}
        if self.settings.temperature is not None:
            body["temperature"] = self.settings.temperature
        try:
            answer = self.send(body, ask.system, parts)
        except RejectedError as error:
            return Answer(str(error), Ending.ERROR)
        answer.text, answer.reasoning = self.endpoint.safe(answer.text), self.endpoint.safe(answer.reasoning)
        return answer

    def model_names(self) -> list[str]:
        return sorted(self.endpoint.safe(model.id) for model in self.endpoint.call("models", None, Listing).data)

    def close(self) -> None:
        self.endpoint.close()
