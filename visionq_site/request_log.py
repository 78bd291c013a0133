import logging
import re
import time
from collections.abc import Callable
from urllib.parse import quote

from django.http import HttpRequest, HttpResponseBase
from django.utils.functional import LazyObject, empty

logger = logging.getLogger(__name__)
_SECRET_LINK = re.compile(r"/(start|join|reset)/[^/\s]+")


def hide_secret_links(record: logging.LogRecord) -> bool:
    """A log filter: whoever reads such a link could use it."""
    record.msg, record.args = _SECRET_LINK.sub(r"/\1/...", record.getMessage()), None
    return True


class RequestLogMiddleware:
    """One line a request, at the level INFO. Health checks and a page's own refreshes are left out."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        started = time.monotonic()
        response = self.get_response(request)
        is_routine = request.path == "/healthz" or (request.method == "GET" and "HX-Request" in request.headers)
        if logger.isEnabledFor(logging.INFO) and not (is_routine and response.status_code == 200):
            milliseconds = 1000 * (time.monotonic() - started)
            line = request.method, quote(request.path), response.status_code, milliseconds, _name_of_user(request)
            logger.info("%s %s %s %.0f ms %s", *line)
        return response


def _name_of_user(request: HttpRequest) -> str:
    """Only if it is known already: the database may be away."""
    user = getattr(request, "user", None)
    if isinstance(user, LazyObject) and user._wrapped is empty:  # type: ignore[attr-defined]
        return "-"
    return getattr(user, "username", "") or "-"
