"""A project's sheets as JSON lines, whether or not they are reviewed or released."""

from collections.abc import Iterator

import msgspec
from django.db.models import TextField
from django.db.models.functions import Cast

from accounts.access import Access
from annotation.editor.access import visible_sheets

SHEETS_AT_ONCE = 200
COLUMNS = {
    "id": "pk",
    "paper": "figure__paper__key",
    "figure_id": "figure",
    "figure": "figure__number",
    "page": "figure__page",
    "author": "author__username",
    **{name: name for name in ("kind", "state", "standing", "revision")},
}


def sheet_lines(access: Access) -> Iterator[bytes]:
    """The content goes out as the database's own text, and no cursor stays open while a client reads."""
    rows = visible_sheets(access).order_by("pk").values_list(*COLUMNS.values(), Cast("content", TextField()))
    last = 0
    while batch := list(rows.filter(pk__gt=last)[:SHEETS_AT_ONCE]):
        yield msgspec.json.Encoder().encode_lines(
            dict(zip(COLUMNS, details, strict=True), content=msgspec.Raw(content)) for *details, content in batch
        )
        last = batch[-1][0]
