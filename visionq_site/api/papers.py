from typing import Annotated

import msgspec
from django.db.models import Prefetch, QuerySet
from django.forms import model_to_dict
from django.shortcuts import get_object_or_404
from msgspec import UNSET, Meta, UnsetType
from rest_framework.request import Request

from accounts.access import Access
from accounts.endpoints import Endpoints, Pdf, Upload
from accounts.models import Role
from benchmark.curation.opt_out import set_opt_out
from papers import files, models
from papers.api import uploaded_body
from papers.forms import PaperForm
from papers.intake.uploads import receive
from visionq_site.api.shared import Body, Listing, Page, filtered, page_of, shown, valid

api = Endpoints("Papers")


class Document(msgspec.Struct):
    id: int
    name: str


class Paper(msgspec.Struct):
    """`key` names it in releases. `side` is empty until its first release."""

    id: int
    key: str
    title: str
    venue: str
    year: int | None
    task_type: str
    licence: str
    side: str
    opted_out: bool
    pdfs: list[Document]


class PaperFilters(Listing):
    title: Annotated[str, Meta(description="Any part of it.")] | None = None
    file: Annotated[str, Meta(description="The name that a PDF was uploaded under.")] | None = None
    key: str | None = None
    venue: str | None = None
    year: Annotated[int, Meta(ge=0, le=9999)] | None = None
    task_type: str | None = None
    side: models.Side | None = None


class PaperChanges(Body):
    title: str | UnsetType = UNSET
    venue: str | UnsetType = UNSET
    year: int | UnsetType | None = UNSET
    task_type: str | UnsetType = UNSET
    licence: str | UnsetType = UNSET


class OptOut(Body):
    opted_out: bool


class Received(msgspec.Struct):
    """The id of the job that reads the file, or null if the project has it already."""

    job: int | None


@api.add("PUT", "uploads/<str:name>", status=202, name="api_upload")
def upload_file(access: Access, name: str, upload: Upload) -> Received:
    """Add a PDF, an image, a zip or a table of details

    The file is the whole body, and the ending of `name` says which kind it is.
    """
    return _receive(access, name, upload, None)


@api.get("papers/")
def list_papers(request: Request, access: Access, query: PaperFilters) -> Page[Paper]:
    """Papers"""
    rows = filtered(_papers(access), query, title="title__icontains", file="documents__name")
    return page_of(request, query, rows.distinct(), Paper)


@api.get("papers/<int:paper_id>/")
def get_paper(access: Access, paper_id: int) -> Paper:
    """A paper"""
    return shown(Paper, get_object_or_404(_papers(access), pk=paper_id))


@api.add("PATCH", "papers/<int:paper_id>/")
def change_paper(access: Access, paper_id: int, body: PaperChanges) -> Paper:
    """Change a paper's details"""
    paper = get_object_or_404(access.project.papers, pk=paper_id)
    valid(PaperForm(model_to_dict(paper) | msgspec.to_builtins(body), instance=paper)).save_by(access)
    return get_paper(access, paper_id)


@api.add("PUT", "papers/<int:paper_id>/uploads/<str:name>", status=202, name="api_paper_upload")
def upload_into_paper(access: Access, paper_id: int, name: str, upload: Upload) -> Received:
    """Add a supplement or an image to a paper"""
    return _receive(access, name, upload, get_object_or_404(access.project.papers, pk=paper_id))


@api.add("PUT", "papers/<int:paper_id>/opt-out/", Role.ADMIN)
def opt_out(access: Access, paper_id: int, body: OptOut) -> Paper:
    """Keep a paper out of releases, or let it in again"""
    set_opt_out(access, get_object_or_404(access.project.papers, pk=paper_id), body.opted_out)
    return get_paper(access, paper_id)


@api.get("documents/<int:document_id>.pdf")
def download_pdf(access: Access, document_id: int) -> Pdf:
    """One of a paper's PDFs"""
    document = get_object_or_404(access.project.documents.only("file", "name"), pk=document_id)
    return files.respond(document.file, download_as=document.name)


def _papers(access: Access) -> QuerySet[models.Paper]:
    return access.project.papers.prefetch_related(
        Prefetch("documents", models.Document.objects.defer("letters"), "pdfs")
    )


def _receive(access: Access, name: str, upload: Upload, paper: models.Paper | None) -> Received:
    with uploaded_body(upload, name) as (content, size):
        received = receive(access, name, content, size, paper)
    return Received(received.job_id if received else None)
