"""Queries whose SQL is worked out once in a process, for the requests that annotators wait for.

Django takes several times longer to build a small query than the database takes to answer it.
"""

import copy
from collections.abc import Callable
from datetime import datetime
from functools import lru_cache
from typing import Any, Generic, ParamSpec, TypeVar

from django.db import connection, models
from django.http import Http404

P = ParamSpec("P")
Row = TypeVar("Row")


class Compiled(Generic[P, Row]):
    """Decorates a function that makes a queryset, so that a call returns the rows.

    Positional arguments are whole numbers, texts, times or lists of them, which the function may only hand to a filter.
    Whatever it branches on must be a keyword argument.
    """

    def __init__(self, build: "Callable[P, models.QuerySet[Any, Row]]") -> None:
        self.queryset = build

    def __call__(self, *values: P.args, **shape: P.kwargs) -> list[Row]:
        if statement := self._statement(values, shape):
            return statement.rows(values)
        return list(self.queryset(*values, **shape))

    def first(self, *values: P.args, **shape: P.kwargs) -> Row | None:
        """The queryset sets its own order and limit."""
        return next(iter(self(*values, **shape)), None)

    def or_404(self, *values: P.args, **shape: P.kwargs) -> Row:
        if (row := self.first(*values, **shape)) is None:
            raise Http404
        return row

    def count(self, *values: P.args, **shape: P.kwargs) -> int:
        if statement := self._statement(values, shape):
            return statement.count(values)
        return self.queryset(*values, **shape).count()

    def _statement(self, values: tuple[Any, ...], shape: dict[str, Any]) -> "Statement | None":
        """None where Django's SQL depends on the value: for None, an empty list, or a number that no column holds."""
        slots = tuple(_slot_for(value, place) for place, value in enumerate(values))
        return None if None in slots else _statement_of(self.queryset, slots, **shape)


class Statement:
    def __init__(self, queryset: models.QuerySet[Any]) -> None:
        self._queryset = queryset
        # Given the proxy, and not one thread's connection, so that every thread can use it.
        self._compiler: Any = queryset.query.get_compiler(connection=connection)
        self._sql, self._parameters = self._compiler.as_sql()
        converters = self._compiler.get_converters([column for column, *_ in self._compiler.select])
        self._compiler.get_converters = lambda _: converters

    def rows(self, values: tuple[Any, ...]) -> list[Any]:
        compiler, queryset = copy.copy(self._compiler), self._queryset.all()
        compiler.as_sql = lambda: (self._sql, self._bound(values))
        queryset.query.get_compiler = lambda *_, **__: compiler  # type: ignore[method-assign]
        return list(queryset)

    def count(self, values: tuple[Any, ...]) -> int:
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT COUNT(*) FROM ({self._sql}) counted", self._bound(values))
            return int(cursor.fetchone()[0])

    def _bound(self, values: tuple[Any, ...]) -> list[Any]:
        return [each.value_in(values) if isinstance(each, Slot) else each for each in self._parameters]


class Slot(models.Expression):
    """Stands in the SQL for an argument, or for one item of a list."""

    def __init__(self, field: type[models.Field[Any, Any]], place: int, item: int | None = None) -> None:
        super().__init__(field())
        self._place, self._item = place, item

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]

    def value_in(self, values: tuple[Any, ...]) -> Any:
        value = values[self._place] if self._item is None else values[self._place][self._item]
        return self.output_field.get_db_prep_value(value, connection)


_slot = lru_cache(maxsize=None)(Slot)


def _slot_for(value: object, place: int, item: int | None = None) -> Slot | tuple[Any, ...] | None:
    match value:
        case int() if abs(value) < 2**63:
            return _slot(models.BigIntegerField, place, item)
        case str():
            return _slot(models.TextField, place, item)
        case datetime():
            return _slot(models.DateTimeField, place, item)
        case [_, *_]:
            slots = tuple(_slot_for(each, place, index) for index, each in enumerate(value))
            return None if None in slots else slots
    return None


@lru_cache(maxsize=256)
def _statement_of(build: Callable[..., models.QuerySet[Any]], slots: tuple[Any, ...], **shape: Any) -> Statement:
    return Statement(build(*slots, **shape))
