"""The endpoints that the editor calls, which scripts may call too."""

from datetime import datetime
from hashlib import blake2b
from typing import Annotated, Any

import msgspec
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from accounts.access import Access, access_to
from accounts.endpoints import Endpoints, Png
from accounts.models import User
from annotation.content import Content, Key, Text
from annotation.editor.access import require_visible, sheet_with_figure
from annotation.editor.excerpts import Excerpts, search_paper
from annotation.editor.payloads import Saved, SheetPayload, codebook_payload, saved_payload, sheet_payload
from annotation.editor.suggestions import leaves_for
from annotation.evidence import Evidence, evidence_of
from annotation.models import Sheet
from annotation.previews import Preview, preview_png, previews_of
from annotation.queue import dismiss_figure, next_sheet, skip_sheet
from annotation.sheets import save_sheet, submit_sheet
from taxonomy.versions import current_version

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


class Search(msgspec.Struct):
    q: str = ""


class Next(msgspec.Struct):
    """The sheet that the caller should work on now, or null if the queue is empty."""

    next: SheetPayload | None


class RevisionEntry(msgspec.Struct):
    number: int
    saved_at: datetime


class PreviewedQuestion(msgspec.Struct):
    text: str
    answer: str
    image: str


def _visible_sheet(user: User, parts: dict[str, Any]) -> dict[str, Any]:
    sheet = sheet_with_figure.or_404(parts["sheet_id"])
    access = access_to(user, sheet.project.slug)
    require_visible(access, sheet)
    return {"access": access, "sheet": sheet}


api = Endpoints("Sheets", "sheets/<int:sheet_id>/", _visible_sheet)


@api.get("", name="api_sheet")
def get_sheet(access: Access, sheet: Sheet) -> SheetPayload:
    """A sheet, with its figure, sentences, suggestions and gate results

    Its author may change it. Reviewers may read it once it is submitted, unless it waits for a second opinion.
    """
    return sheet_payload(access, sheet)


@api.add("PUT", "content/")
def save_content(access: Access, sheet: Sheet, body: Save) -> Saved:
    """Save a sheet's whole content

    A stale `base_revision` gets 409. A repeated `save_id` changes nothing, so a save can always be sent again.
    """
    revision = save_sheet(access, sheet, body.content, body.base_revision, body.save_id)
    # A repeated save names the revision that it made, so that a later one from elsewhere still conflicts.
    return msgspec.structs.replace(
        saved_payload(sheet, sheet.parsed, current_version(access.project)), revision=revision
    )


@api.add("POST", "submit/")
def submit(access: Access, sheet: Sheet, body: Submission) -> Next:
    """Submit a sheet for review, unless a gate blocks it"""
    submit_sheet(access, sheet, body.revision)
    return next_for(access)


@api.add("POST", "skip/")
def skip(access: Access, sheet: Sheet, body: Skip) -> Next:
    """Set a figure aside; for everyone, if it is not a comparison"""
    set_aside = dismiss_figure if body.not_comparison else skip_sheet
    set_aside(access, sheet, body.reason)
    return next_for(access)


@api.get("revisions/")
def list_revisions(sheet: Sheet) -> list[RevisionEntry]:
    """A sheet's history, latest first"""
    return [RevisionEntry(*row) for row in sheet.revisions.order_by("-number").values_list("number", "saved_at")]


@api.get("revisions/<int:number>/")
def get_revision(sheet: Sheet, number: int) -> Content:
    """One revision's content"""
    return msgspec.convert(get_object_or_404(sheet.revisions, number=number).content, Content)


@api.get("codebook/")
def get_sheet_codebook(access: Access) -> dict[str, Any]:
    """The current codebook, as the editor uses it"""
    return codebook_payload(access.project)


@api.get("search/")
def search_sentences(sheet: Sheet, query: Search) -> Excerpts:
    """The paper's sentences that have all the words"""
    return search_paper(sheet.figure, query.q)


@api.add("POST", "leaves/")
def suggest_leaves(access: Access, sheet: Sheet, body: ClaimText) -> list[str]:
    """Leaves for a claim, best first"""
    return leaves_for([body.text], sheet.figure, access.project, current_version(access.project).codebook)[body.text]


@api.get("points/<str:key>/questions/")
def preview_questions(sheet: Sheet, key: str) -> list[PreviewedQuestion]:
    """A data point's blind questions; none while it is unfinished"""
    evidence = evidence_of(sheet.parsed).get(key)
    if evidence is None:
        return []
    return [
        PreviewedQuestion(
            preview.text,
            preview.answer,
            f"{reverse('api_composite', args=[sheet.pk, key, index])}?of={_look_of(evidence, preview)}",
        )
        for index, preview in enumerate(_previews(sheet, evidence))
    ]


@api.get("points/<str:key>/questions/<int:index>.png", name="api_composite")
def preview_composite(sheet: Sheet, key: str, index: int) -> Png:
    """The composite of one of those questions"""
    evidence = evidence_of(sheet.parsed).get(key)
    previews = _previews(sheet, evidence) if evidence else []
    if evidence is None or index >= len(previews):
        raise Http404
    return HttpResponse(preview_png(sheet.figure, evidence, previews[index]), content_type="image/png")


def next_for(access: Access) -> Next:
    upcoming = next_sheet(access)
    return Next(sheet_payload(access, upcoming) if upcoming else None)


def _previews(sheet: Sheet, evidence: Evidence) -> list[Preview]:
    return previews_of(evidence, current_version(sheet.project).codebook)


def _look_of(evidence: Evidence, preview: Preview) -> str:
    """Changes only when the composite does, so that typing a criterion does not compose it again."""
    return blake2b(
        msgspec.json.encode([preview.candidates, evidence.context, evidence.crops]), digest_size=8
    ).hexdigest()
