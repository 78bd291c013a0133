"""What endpoints share: checking input, showing rows, filtering and paging."""

from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar

import msgspec
from django.db.models import QuerySet
from django.forms import BaseForm
from msgspec import Meta
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from accounts.errors import RefusedError

T = TypeVar("T")
Form = TypeVar("Form", bound=BaseForm)
Id = Annotated[int, Meta(ge=0, le=2**53)]


class Body(msgspec.Struct, forbid_unknown_fields=True):
    pass


class Listing(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """A misspelt filter is refused, because ignoring it would list more than was meant."""

    after: Annotated[Id, Meta(description="Set by `next`.")] = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100


class Page(msgspec.Struct, Generic[T]):
    """Oldest first. `count` is of all pages, and `next` is the address of the following one."""

    count: int
    next: str | None
    results: list[T]


def shown(shape: type[T], row: object) -> T:
    return msgspec.convert(row, shape, from_attributes=True)


def valid(form: Form) -> Form:
    """For input that a page checks with a form."""
    if not form.is_valid():
        faults = (f"{name}: {errors[0]}".removeprefix("__all__: ") for name, errors in form.errors.items())
        raise RefusedError(" ".join(faults))
    return form


def filtered(rows: QuerySet[Any], query: Listing, **lookups: str) -> QuerySet[Any]:
    """Each filter that was given matches the field of its name, unless `lookups` says what else."""
    given = {name: getattr(query, name) for name in query.__struct_fields__ if name not in Listing.__struct_fields__}
    return rows.filter(**{lookups.get(name, name): value for name, value in given.items() if value is not None})


def page_of(request: Request, query: Listing, rows: QuerySet[Any], show: type[T] | Callable[[Any], T]) -> Page[T]:
    """By id and not by position, so that no row is missed when a script changes those that it has seen."""
    found = list(rows.filter(pk__gt=query.after).order_by("pk")[: query.limit + 1])
    is_last, found = len(found) <= query.limit, found[: query.limit]
    following = None if is_last else replace_query_param(request.build_absolute_uri(), "after", found[-1].pk)
    return Page(rows.count(), following, [shown(show, row) if isinstance(show, type) else show(row) for row in found])
