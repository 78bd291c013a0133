from collections.abc import Iterable

from django.http import FileResponse, Http404, HttpRequest
from django.shortcuts import get_object_or_404

from accounts.access import Access, project_view
from papers import files
from papers.models import Figure, Page


@project_view()
def figure_file(request: HttpRequest, access: Access, figure_id: int, sha256: str) -> FileResponse:
    figure = get_object_or_404(access.project.figures.defer(*Figure.BULKY), pk=figure_id)
    return _respond_with_one_of([figure.image, figure.clean_image, figure.thumbnail], sha256)


@project_view()
def page_image(request: HttpRequest, access: Access, document_id: int, number: int, sha256: str) -> FileResponse:
    page = get_object_or_404(Page, document__project=access.project, document=document_id, number=number)
    return _respond_with_one_of([page.image], sha256)


@project_view()
def document_file(request: HttpRequest, access: Access, document_id: int) -> FileResponse:
    document = get_object_or_404(access.project.documents.only("file", "name"), pk=document_id)
    return files.respond(document.file, download_as=document.name)


def _respond_with_one_of(names: Iterable[str], sha256: str) -> FileResponse:
    for name in names:
        if files.sha256_of(name) == sha256:
            return files.respond(name, url_has_hash=True)
    raise Http404
