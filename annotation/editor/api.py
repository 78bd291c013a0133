"""The endpoints under /api/v1/sheets/ID/. docs/annotating.md lists them."""

from collections.abc import Callable
from functools import wraps
from hashlib import blake2b
from typing import Annotated, Any, Concatenate, TypeVar

import msgspec
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import Access, access_to, user_of
from annotation.content import Content, Key, Text
from annotation.editor.access import require_visible, sheets_with_figures
from annotation.editor.excerpts import search_paper
from annotation.editor.payloads import codebook_payload, saved_payload, sheet_payload
from annotation.editor.suggestions import leaves_for
from annotation.evidence import Evidence, evidence_of
from annotation.models import Sheet
from annotation.previews import Preview, preview_png, previews_of
from annotation.queue import dismiss_figure, next_sheet, skip_sheet
from annotation.sheets import save_sheet, submit_sheet
from taxonomy.versions import current_version

Body = TypeVar("Body")
Endpoint = Callable[Concatenate[Request, Access, Sheet, ...], object]
RevisionNumber = Annotated[int, msgspec.Meta(ge=0)]


class Save(msgspec.Struct):
    content: Content
    base_revision: RevisionNumber
    save_id: Key


class Submission(msgspec.Struct):
    revision: RevisionNumber


class Skip(msgspec.Struct):
    reason: Text
    not_comparison: bool = False


class ClaimText(msgspec.Struct):
    text: Text


def sheet_endpoint(method: str) -> Callable[[Endpoint], Callable[..., HttpResponseBase]]:
    """Turns `sheet_id` into a sheet that the caller may see, and plain data into a response."""

    def decorate(endpoint: Endpoint) -> Callable[..., HttpResponseBase]:
        @wraps(endpoint)
        def checked(request: Request, /, sheet_id: int, **kwargs: Any) -> HttpResponseBase:
            sheet = get_object_or_404(sheets_with_figures(), pk=sheet_id)
            access = access_to(user_of(request), sheet.project)
            require_visible(access, sheet)
            answer = endpoint(request, access, sheet, **kwargs)
            return answer if isinstance(answer, HttpResponseBase) else Response(answer)

        return api_view([method])(checked)

    return decorate


@sheet_endpoint("GET")
def sheet_detail(request: Request, access: Access, sheet: Sheet) -> object:
    return sheet_payload(access, sheet)


@sheet_endpoint("PUT")
def content(request: Request, access: Access, sheet: Sheet) -> object:
    save = _body(request, Save)
    revision = save_sheet(access, sheet, save.content, save.base_revision, save.save_id)
    # A repeated save names the revision that it made, so that a later one from elsewhere still conflicts.
    return msgspec.structs.replace(saved_payload(sheet), revision=revision)


@sheet_endpoint("POST")
def submit(request: Request, access: Access, sheet: Sheet) -> object:
    submit_sheet(access, sheet, _body(request, Submission).revision)
    return _next(access)


@sheet_endpoint("POST")
def skip(request: Request, access: Access, sheet: Sheet) -> object:
    body = _body(request, Skip)
    set_aside = dismiss_figure if body.not_comparison else skip_sheet
    set_aside(access, sheet, body.reason)
    return _next(access)


@sheet_endpoint("GET")
def revisions(request: Request, access: Access, sheet: Sheet) -> object:
    return list(sheet.revisions.order_by("-number").values("number", "saved_at"))


@sheet_endpoint("GET")
def revision(request: Request, access: Access, sheet: Sheet, number: int) -> object:
    return msgspec.convert(get_object_or_404(sheet.revisions, number=number).content, Content)


@sheet_endpoint("GET")
def codebook(request: Request, access: Access, sheet: Sheet) -> object:
    return codebook_payload(access.project)


@sheet_endpoint("GET")
def search(request: Request, access: Access, sheet: Sheet) -> object:
    return search_paper(sheet.figure, request.query_params.get("q", ""))


@sheet_endpoint("POST")
def leaves(request: Request, access: Access, sheet: Sheet) -> object:
    text = _body(request, ClaimText).text
    return leaves_for([text], sheet.figure, access.project)[text]


@sheet_endpoint("GET")
def questions(request: Request, access: Access, sheet: Sheet, key: str) -> object:
    """None for a point that is unfinished, or that has not been saved yet."""
    evidence = evidence_of(sheet.parsed).get(key)
    if evidence is None:
        return []
    return [
        {
            "text": preview.text,
            "answer": preview.answer,
            "image": f"{reverse('api_composite', args=[sheet.pk, key, index])}?of={_look_of(evidence, preview)}",
        }
        for index, preview in enumerate(_previews(sheet, evidence))
    ]


@sheet_endpoint("GET")
def composite(request: Request, access: Access, sheet: Sheet, key: str, index: int) -> object:
    evidence = evidence_of(sheet.parsed).get(key)
    previews = _previews(sheet, evidence) if evidence else []
    if evidence is None or index >= len(previews):
        raise Http404
    return HttpResponse(preview_png(sheet.figure, evidence, previews[index]), content_type="image/png")


def _body(request: Request, shape: type[Body]) -> Body:
    return msgspec.json.decode(request.body, type=shape)


def _next(access: Access) -> object:
    upcoming = next_sheet(access)
    return {"next": upcoming and sheet_payload(access, upcoming)}


def _previews(sheet: Sheet, evidence: Evidence) -> list[Preview]:
    return previews_of(evidence, current_version(sheet.project).codebook)


def _look_of(evidence: Evidence, preview: Preview) -> str:
    """Changes only when the composite does, so that typing a criterion does not compose it again."""
    return blake2b(
        msgspec.json.encode([preview.candidates, evidence.context, evidence.crops]), digest_size=8
    ).hexdigest()
