from datetime import datetime

import msgspec
from django.http import Http404
from rest_framework.request import Request

from accounts.access import Access
from accounts.endpoints import Endpoints, Upload
from accounts.models import Role
from annotation.content import Text
from benchmark.curation.codebook import drafts
from benchmark.curation.codebook.publishing import Impact, impact_of, publish_draft
from papers.intake.kinds import clean_name
from taxonomy.changes import Change
from taxonomy.codebook import Codebook
from taxonomy.versions import current_version, version_numbered
from visionq_site.api.shared import Body, Id, Listing, Page, page_of, shown

api = Endpoints("Codebook")


class VersionEntry(msgspec.Struct):
    number: int
    note: str
    published_at: datetime


class Version(VersionEntry):
    codebook: Codebook


class Draft(msgspec.Struct):
    """`step` names this state of the draft, and `impact` says what publishing it would do to records."""

    base_version: int
    step: int
    impact: Impact
    codebook: Codebook


class Seen(Body):
    """With `step`, it is refused with 409 if someone has changed the draft since."""

    step: Id | None = None


class Publication(Seen):
    note: Text = ""


@api.get("codebook/")
def get_codebook(access: Access) -> Version:
    """The current version"""
    return shown(Version, current_version(access.project))


@api.get("codebook/versions/")
def list_codebook_versions(request: Request, access: Access, query: Listing) -> Page[VersionEntry]:
    """Published versions"""
    current_version(access.project)  # A new project has none until it is asked for.
    return page_of(request, query, access.project.codebook_versions.defer("content"), VersionEntry)


@api.get("codebook/versions/<int:number>/")
def get_codebook_version(access: Access, number: int) -> Version:
    """A published version"""
    if (version := version_numbered(access.project, number)) is None:
        raise Http404
    return shown(Version, version)


@api.get("codebook/draft/", Role.REVIEWER)
def get_draft(access: Access) -> Draft:
    """What the next version will be"""
    return _shown(access, drafts.draft_of(access))


@api.add("POST", "codebook/draft/changes/", Role.REVIEWER)
def change_draft(access: Access, body: Change) -> Draft:
    """Add, reword, move, merge, split or retire something in the draft"""
    return _shown(access, drafts.change_draft(access, body))


@api.add("PUT", "codebook/draft/uploads/<str:name>", Role.REVIEWER)
def upload_codebook(access: Access, name: str, upload: Upload) -> Draft:
    """Make a JSON or TOML file the draft"""
    return _shown(access, drafts.import_codebook(access, clean_name(name), upload.body))


@api.add("POST", "codebook/draft/undo/", Role.REVIEWER)
def undo_change(access: Access, body: Seen) -> Draft:
    """Undo the draft's last change"""
    drafts.undo_step(access, body.step)
    return get_draft(access)


@api.add("POST", "codebook/draft/discard/", Role.REVIEWER)
def discard_draft(access: Access, body: Seen) -> Draft:
    """Undo all its changes"""
    drafts.discard_draft(access, body.step)
    return get_draft(access)


@api.add("POST", "codebook/draft/publish/", Role.ADMIN, status=201)
def publish_codebook(access: Access, body: Publication) -> Version:
    """Make the draft the next version"""
    return shown(Version, publish_draft(access, body.note, body.step))


def _shown(access: Access, draft: drafts.Draft) -> Draft:
    return Draft(draft.base.number, draft.step, impact_of(access, draft), draft.codebook)
