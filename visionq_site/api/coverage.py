from typing import Annotated

import msgspec
from django.http import Http404
from msgspec import Meta

from accounts.access import Access
from accounts.endpoints import Endpoints
from accounts.models import Role
from benchmark.curation.coverage.sources import TABLE_NAMES, Coverage
from visionq_site.api.releases import release_of
from visionq_site.api.shared import Body, Id

api = Endpoints("Coverage")


class Table(msgspec.Struct):
    header: list[str]
    rows: list[list[str | int | float]]


class Counted(Body):
    release: Annotated[Id, Meta(description="Count this release, and not the validated records.")] | None = None
    with_submitted: Annotated[bool, Meta(description="Also count records that await review.")] = False


@api.get("coverage/", Role.REVIEWER)
def list_coverage_tables() -> list[str]:
    """The names of the coverage tables"""
    return list(TABLE_NAMES)


@api.get("coverage/<str:table_name>/", Role.REVIEWER)
def get_coverage_table(access: Access, table_name: str, query: Counted) -> Table:
    """One of them, as its CSV file has it"""
    if table_name not in TABLE_NAMES:
        raise Http404
    release = None if query.release is None else release_of(access, query.release)
    table = Coverage(access, release, query.with_submitted).table(table_name)
    return Table(table.header, list(map(list, table.rows)))
