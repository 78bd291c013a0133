"""Requests that fail outside any action: too large, malformed, or made while the disk or database is out."""

import logging
import sys
from collections.abc import Callable
from http import HTTPStatus

import msgspec
from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.urls import is_valid_path
from django.views import defaults

from accounts.api import NOT_FOUND, Error, Problem
from jobs.outages import DATABASE_AWAY, DISK_FULL, is_database_away, is_disk_full

logger = logging.getLogger(__name__)


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/v1/")


def refuse(request: HttpRequest, status: HTTPStatus, code: str, message: str) -> HttpResponse:
    """Uses neither the database nor the disk."""
    if is_api(request):
        return HttpResponse(msgspec.json.encode(Error(Problem(code, message))), "application/json", status)
    return HttpResponse(render_to_string("refusal.html", {"cause": message}), status=status)


class LimitsMiddleware:
    """Refuses from the headers alone, before any of the body is read."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        length = request.headers.get("Content-Length", "")
        if "Transfer-Encoding" in request.headers and not length:  # Django would take such a body for empty.
            return refuse(request, HTTPStatus.LENGTH_REQUIRED, "length_required", "Send a Content-Length header.")
        if request.method == "POST" and length.isdecimal() and int(length) > settings.MAX_FORM_BYTES:
            return _too_large(request, settings.MAX_FORM_BYTES if _has_files(request) else None)
        if "\0" in request.path:
            return refuse(request, HTTPStatus.BAD_REQUEST, "invalid", "The address holds a NUL character.")
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return outage(request, error)


def outage(request: HttpRequest, error: BaseException) -> HttpResponse | None:
    if is_disk_full(error):
        logger.error("A request failed: the disk is full")
        return refuse(request, HTTPStatus.INSUFFICIENT_STORAGE, "disk_full", DISK_FULL)
    if is_database_away(error):
        logger.error("A request failed: %s", str(error).partition("\n")[0])
        return refuse(request, HTTPStatus.SERVICE_UNAVAILABLE, "unavailable", DATABASE_AWAY)
    return None


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return _too_large(request)
    message = "The request is malformed, or has too many fields."
    if isinstance(exception, DisallowedHost):
        message = "This installation does not answer to that name. Its admin can set VISIONQ_URL to this address."
    return refuse(request, HTTPStatus.BAD_REQUEST, "invalid", message)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_api(request):
        message = "This address needs a slash at its end." if is_valid_path(f"{request.path}/") else NOT_FOUND
        return refuse(request, HTTPStatus.NOT_FOUND, "not_found", message)
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if (error := sys.exception()) and (response := outage(request, error)):  # From a middleware, and not a view.
        return response
    if is_api(request):
        return refuse(request, HTTPStatus.INTERNAL_SERVER_ERROR, "server_error", "The server's log has the cause.")
    return defaults.server_error(request)


def _has_files(request: HttpRequest) -> bool:
    return request.content_type == "multipart/form-data"


def _too_large(request: HttpRequest, limit: int | None = None) -> HttpResponse:
    megabytes = (limit or settings.DATA_UPLOAD_MAX_MEMORY_SIZE) // 10**6
    message = f"The request is larger than the limit of {megabytes} MB. Send it in parts."
    return refuse(request, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "too_large", message)
