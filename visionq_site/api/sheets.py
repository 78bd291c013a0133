"""Finding and starting sheets. `annotation.editor.api` has what is done to one."""

from datetime import datetime

import msgspec
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from accounts.access import Access
from accounts.endpoints import Endpoints, JsonLines
from annotation import models
from annotation.content import Content
from annotation.editor.access import visible_sheets
from annotation.editor.api import Next, next_for
from annotation.queue import sheet_on
from annotation.sheet_lines import sheet_lines
from visionq_site.api.shared import Body, Id, Listing, Page, filtered, page_of, shown

api = Endpoints("Sheets")


class Sheet(msgspec.Struct):
    """Only a sheet whose `standing` is final is reviewed and released."""

    id: int
    figure_id: int
    made_by: str
    kind: models.Sheet.Kind
    state: models.Sheet.State
    standing: models.Sheet.Standing
    revision: int
    submitted_at: datetime | None
    content: Content


class SheetFilters(Listing):
    figure_id: Id | None = None
    paper_id: Id | None = None
    author: str | None = None
    state: models.Sheet.State | None = None
    standing: models.Sheet.Standing | None = None


class NewSheet(Body):
    figure_id: Id


@api.get("sheets/")
def list_sheets(request: Request, access: Access, query: SheetFilters) -> Page[Sheet]:
    """Your sheets; for reviewers, also those that others have submitted"""
    rows = visible_sheets(access).select_related("author")
    return page_of(request, query, filtered(rows, query, author="author__username", paper_id="figure__paper"), Sheet)


@api.get("sheets.jsonl", name="api_all_sheets")
def export_sheets(access: Access) -> JsonLines:
    """All of those sheets at once, one to a line"""
    return StreamingHttpResponse(sheet_lines(access), "application/jsonl")


@api.add("POST", "sheets/")
def open_sheet(access: Access, body: NewSheet) -> Sheet:
    """Start your sheet on a chosen figure, or get the one that you have"""
    return shown(Sheet, sheet_on(access, get_object_or_404(access.project.figures, pk=body.figure_id)))


@api.add("POST", "sheets/next/")
def take_next_sheet(access: Access) -> Next:
    """Your unfinished sheet, or else a new one from the queue"""
    return next_for(access)
