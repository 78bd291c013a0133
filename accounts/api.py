"""What every API endpoint shares: who is calling, how often they may, and the one shape of an error."""

from collections.abc import Mapping
from typing import Any

import msgspec
from django.conf import settings
from django.core.cache import caches
from django.http import Http404
from rest_framework import authentication, exceptions, negotiation, renderers, status, throttling
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import Access, access_to, user_of
from accounts.errors import ConflictError, RefusedError
from accounts.models import Role, User
from accounts.tokens import owner_of

NOT_FOUND = "There is nothing at this address, or you may not see it."


class Problem(msgspec.Struct):
    code: str
    message: str


class Error(msgspec.Struct):
    """Every failure has this shape. The code is for programs, and the message for people."""

    error: Problem


class TokenAuthentication(authentication.TokenAuthentication):
    """It comes first and has a challenge, so an expired login too is a 401, which differs from a missing right."""

    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if (user := owner_of(key)) is None:
            raise exceptions.AuthenticationFailed("This token is unknown or revoked. Make a new one at /tokens/.")
        return user, None


class SessionAuthentication(authentication.SessionAuthentication):
    def enforce_csrf(self, request: Request) -> None:
        """Given DRF's request, the check would parse a body of any size to look for a form field."""
        super().enforce_csrf(request._request)  # type: ignore[arg-type]


class RateLimit(throttling.UserRateThrottle):
    """Counted in each web process's memory, so that it costs nothing and needs no other service."""

    cache = caches["process"]

    def get_rate(self) -> str:
        return f"{settings.API_REQUESTS_A_MINUTE}/minute"


class JSONRenderer(renderers.BaseRenderer):
    """Writes our typed plain data as well as dictionaries."""

    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self, data: Any, accepted_media_type: str | None = None, renderer_context: Mapping[str, Any] | None = None
    ) -> bytes:
        return b"" if data is None else msgspec.json.encode(data, enc_hook=_plain_text)


class AnyAccept(negotiation.DefaultContentNegotiation):
    """Each endpoint has one form, which may be a file."""

    def get_accept_list(self, request: Request) -> list[str]:
        return ["*/*"]


def api_access(request: Request, slug: str, role: Role = Role.ANNOTATOR) -> Access:
    return access_to(user_of(request), slug, role)


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    # DRF's views module loads this one through the settings.
    from rest_framework.views import exception_handler

    match error:
        case ConflictError():
            return _failure(status.HTTP_409_CONFLICT, "conflict", str(error))
        case RefusedError():
            return _failure(status.HTTP_400_BAD_REQUEST, "refused", str(error))
        case msgspec.DecodeError() | UnicodeError():
            return _failure(status.HTTP_400_BAD_REQUEST, "invalid", str(error))
        case Http404():  # One message, so that what is hidden cannot be told from what is missing.
            return _failure(status.HTTP_404_NOT_FOUND, "not_found", NOT_FOUND)
    response = exception_handler(error, context)
    if response is not None:
        detail = response.data.get("detail") if isinstance(response.data, dict) else None
        response.data = Error(Problem(getattr(detail, "code", "invalid"), str(detail or response.data)))
    return response


def _failure(status_code: int, code: str, message: str) -> Response:
    return Response(Error(Problem(code, message)), status_code)


def _plain_text(value: object) -> str:
    if isinstance(value, str):  # Django and DRF wrap their messages in subclasses of str.
        return "".join(value)
    raise NotImplementedError(type(value))
