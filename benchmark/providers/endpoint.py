"""A provider's HTTP API: deadlines, and what each kind of failure means. Safe to call from several threads."""

import contextlib
import re
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import NoReturn, TypeVar

import httpx
import msgspec

from benchmark.providers.calls import FatalError, PassingError

T = TypeVar("T")
DEADLINE_SECONDS = 240
MAX_REPLY_BYTES = 4 * 2**20
MAX_ERROR_LENGTH = 300
MIN_SECRET_LENGTH = 8  # Local servers take a dummy key such as "x", which must not be cut out of replies.
OUT_OF_CREDIT = re.compile(r"insufficient_quota|credit balance is too low|billing_hard_limit|billing_error")
REMEDIES: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: "Check the connection's key.",
    HTTPStatus.PAYMENT_REQUIRED: "The account is out of credit.",
    HTTPStatus.NOT_FOUND: "Check the model's name and the connection's address.",
}


class RejectedError(Exception):
    """This request will never be answered, though others may be."""


class Endpoint:
    def __init__(self, address: str, key: str, headers: dict[str, str], seconds: float | None = None) -> None:
        self._address, self._key, self._seconds = address, key, seconds or DEADLINE_SECONDS
        self._client = httpx.Client(
            headers={"Content-Type": "application/json", **headers},
            timeout=httpx.Timeout(self._seconds, connect=10),
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=None),
        )

    def close(self) -> None:
        self._client.close()

    def call(self, path: str, body: object, reply: type[T]) -> T:
        """Without a body it is a GET."""
        method, content = ("GET", None) if body is None else ("POST", msgspec.json.encode(body))
        try:
            response, received = self._exchange(method, path, content)
        except httpx.HTTPError as error:
            raise PassingError(
                self.safe(f"No answer from {self._address} ({str(error) or type(error).__name__}).")
            ) from None
        if not response.is_success:
            self.fail(response.status_code, received, _seconds_in(response.headers.get("Retry-After", "")))
        try:
            return msgspec.json.decode(received, type=reply)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise PassingError(f"The reply is not of this API's form: {self._excerpt(received)}") from None

    def fail(self, status: int, body: bytes, retry_after: float | None = None) -> NoReturn:
        cause = f"HTTP {status}: {self._excerpt(body)}"
        if OUT_OF_CREDIT.search(body.decode(errors="replace")):
            status, retry_after = HTTPStatus.PAYMENT_REQUIRED, None
        will_pass = {HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS}
        if status in will_pass or status >= 500 or (status == HTTPStatus.PAYMENT_REQUIRED and retry_after is not None):
            raise PassingError(cause, retry_after or 0)
        if status in REMEDIES:
            raise FatalError(f"{REMEDIES[status]} {cause}")
        raise RejectedError(cause)

    def safe(self, text: str) -> str:
        """Servers echo the key in their errors, and PostgreSQL cannot store NUL."""
        return (text.replace(self._key, "[key]") if len(self._key) >= MIN_SECRET_LENGTH else text).replace("\0", "")

    def _exchange(self, method: str, path: str, content: bytes | None) -> tuple[httpx.Response, bytes]:
        # Gateways send spaces while they wait, which would defeat a timeout on each read.
        deadline, received = time.monotonic() + self._seconds, bytearray()
        with self._client.stream(method, f"{self._address}/{path}", content=content) as response:
            for chunk in response.iter_bytes():
                received += chunk
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("timed out")
                if len(received) > MAX_REPLY_BYTES:
                    raise RejectedError(f"The reply is over {MAX_REPLY_BYTES // 2**20} MB.")
        return response, bytes(received)

    def _excerpt(self, body: bytes) -> str:
        return " ".join(self.safe(body.decode(errors="replace")).split())[:MAX_ERROR_LENGTH]


def _seconds_in(retry_after: str) -> float | None:
    """The header gives seconds or a date."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after):
        return float(retry_after)
    with contextlib.suppress(ValueError, TypeError):
        return max(0, (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds())
    return None
