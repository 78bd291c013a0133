"""What every API endpoint shares: who is calling, how JSON is written, and the one shape of an error."""

from collections.abc import Mapping
from typing import Any

import msgspec
from django.shortcuts import get_object_or_404
from rest_framework import authentication, renderers, status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import Access, access_to, user_of
from accounts.errors import ConflictError, RefusedError
from accounts.models import Project, Role


class SessionAuthentication(authentication.SessionAuthentication):
    def authenticate_header(self, request: Request) -> str:
        """With a challenge an expired login is a 401, which a client can tell from a missing right."""
        return "Session"


class JSONRenderer(renderers.BaseRenderer):
    """Writes our typed plain data as well as dictionaries."""

    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self, data: Any, accepted_media_type: str | None = None, renderer_context: Mapping[str, Any] | None = None
    ) -> bytes:
        return b"" if data is None else msgspec.json.encode(data, enc_hook=_plain_text)


def api_access(request: Request, slug: str, role: Role = Role.ANNOTATOR) -> Access:
    return access_to(user_of(request), get_object_or_404(Project, slug=slug), role)


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    # DRF's views module loads this one through the settings.
    from rest_framework.views import exception_handler

    if isinstance(error, ConflictError):
        return Response(_body("conflict", str(error)), status.HTTP_409_CONFLICT)
    if isinstance(error, RefusedError):
        return Response(_body("refused", str(error)), status.HTTP_400_BAD_REQUEST)
    if isinstance(error, msgspec.DecodeError):
        return Response(_body("invalid", str(error)), status.HTTP_400_BAD_REQUEST)
    response = exception_handler(error, context)
    if response is not None:
        detail = response.data.get("detail") if isinstance(response.data, dict) else None
        response.data = _body(getattr(detail, "code", "invalid"), str(detail or response.data))
    return response


def _body(code: str, message: str) -> dict[str, dict[str, str]]:
    return {"error": {"code": code, "message": message}}


def _plain_text(value: object) -> str:
    if isinstance(value, str):  # Django and DRF wrap their messages in subclasses of str.
        return "".join(value)
    raise NotImplementedError(type(value))
