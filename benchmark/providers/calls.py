"""What is asked of a model and what comes back, whoever provides it."""

from enum import StrEnum

import msgspec


class Ask(msgspec.Struct):
    system: str
    text: str
    png: bytes


class Ending(StrEnum):
    COMPLETE = "complete"
    TRUNCATED = "truncated"
    REFUSED = "refused"
    ERROR = "error"


class Answer(msgspec.Struct):
    text: str
    """The reply, or the cause of an error."""
    ending: Ending = Ending.COMPLETE
    input_tokens: int | None = None
    output_tokens: int | None = None
    latency_ms: int | None = None


class PassingError(Exception):
    """The same call may well work later."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class FatalError(Exception):
    """No call will work until someone mends the connection."""
