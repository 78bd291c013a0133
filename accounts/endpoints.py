"""Declaring the API. An endpoint is a typed function, from which both its view and its OpenAPI entry are made.

Its parameters are given by name: `body` (JSON) and `query` are decoded as their types say, `upload` is the raw body,
and the rest are `request`, the parts of the route, and what the group's `locate` finds, such as `access`.
"""

import codecs
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Annotated, Any, TypeVar, get_type_hints

import msgspec
from django.http import HttpResponseBase
from django.urls import URLPattern, path
from django.views.decorators.common import no_append_slash
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import access_to, user_of
from accounts.errors import RefusedError
from accounts.models import Role, User

T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[..., object])
Locator = Callable[[User, dict[str, Any]], dict[str, Any]]

MAX_DEPTH = 32
TOO_DEEP = f"The JSON is nested too deeply: the limit is {MAX_DEPTH} levels."
_BUT_BRACKETS = re.compile(rb'(?:"(?:[^"\\]++|\\.)*+"|[^][{}"]++)++')

Png = Annotated[HttpResponseBase, "image/png"]
Pdf = Annotated[HttpResponseBase, "application/pdf"]
Zip = Annotated[HttpResponseBase, "application/zip"]
JsonLines = Annotated[HttpResponseBase, "application/jsonl"]
Upload = Request
"""A request whose body is a file."""


def in_project(user: User, parts: dict[str, Any]) -> dict[str, Any]:
    return {"access": access_to(user, parts["slug"])}


def anywhere(user: User, parts: dict[str, Any]) -> dict[str, Any]:
    return {"user": user}


def decoded(content: bytes, shape: type[T]) -> T:
    if rb"\u0000" in content.replace(rb"\\", b""):  # PostgreSQL cannot store it.
        raise RefusedError("The JSON holds a NUL character.")
    try:
        value = msgspec.json.decode(content, type=shape)
    except RecursionError:
        raise RefusedError(TOO_DEEP) from None
    depths = accumulate(1 if bracket in b"[{" else -1 for bracket in _BUT_BRACKETS.sub(b"", content))
    if max(depths, default=0) > MAX_DEPTH:  # What is stored must not be too deep to read again.
        raise RefusedError(TOO_DEEP)
    return value


@dataclass
class Endpoint:
    function: Callable[..., object]
    method: str
    route: str
    locate: Locator
    role: Role | None
    status: int
    name: str | None

    @cached_property
    def types(self) -> dict[str, Any]:
        return get_type_hints(self.function, include_extras=True)

    def answer(self, request: Request, parts: dict[str, Any]) -> HttpResponseBase:
        given = {"request": request, "upload": request, **parts, **self.locate(user_of(request), parts)}
        if self.role:
            given["access"].require(self.role)
        if "query" in self.types:
            query = {name: str(value).replace("\0", "") for name, value in request.query_params.items()}
            given["query"] = msgspec.convert(query, self.types["query"], strict=False)
        if "body" in self.types:
            given["body"] = decoded(request.body.removeprefix(codecs.BOM_UTF8) or b"{}", self.types["body"])
        result = self.function(**{name: given[name] for name in self.types if name != "return"})
        return result if isinstance(result, HttpResponseBase) else Response(result, self.status)


@dataclass
class Endpoints:
    """Those under one route, which are listed under one heading."""

    heading: str
    prefix: str = "projects/<slug:slug>/"
    locate: Locator = in_project
    members: list[Endpoint] = field(default_factory=list)

    def add(
        self, method: str, route: str, role: Role | None = None, *, status: int = 200, name: str | None = None
    ) -> Callable[[Function], Function]:
        """With no `role`, any member may."""

        def register(function: Function) -> Function:
            self.members.append(Endpoint(function, method, self.prefix + route, self.locate, role, status, name))
            return function

        return register

    def get(self, route: str, role: Role | None = None, name: str | None = None) -> Callable[[Function], Function]:
        return self.add("GET", route, role, name=name)


def url_patterns(groups: Iterable[Endpoints]) -> list[URLPattern]:
    by_route: dict[str, dict[str, Endpoint]] = {}
    for endpoint in (endpoint for group in groups for endpoint in group.members):
        by_route.setdefault(endpoint.route, {})[endpoint.method] = endpoint
    return [_pattern(route, by_method) for route, by_method in by_route.items()]


def _pattern(route: str, by_method: dict[str, Endpoint]) -> URLPattern:
    @no_append_slash  # Clients follow the redirect with GET, and would take that for success.
    @api_view(list(by_method))
    def view(request: Request, /, **parts: Any) -> HttpResponseBase:
        return by_method[request.method or ""].answer(request, parts)

    return path(route, view, name=next((each.name for each in by_method.values() if each.name), ""))
