import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import msgspec
from django.conf import settings
from django.shortcuts import get_object_or_404
from rest_framework import status
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api import api_access
from accounts.errors import RefusedError
from papers.figures import set_triage
from papers.intake.uploads import admit, receive
from papers.models import Figure


class TriageBody(msgspec.Struct):
    triage: Figure.Triage


@contextmanager
def uploaded_body(request: Request, name: str) -> Iterator[tuple[IO[bytes], int]]:
    """The file that is the request's body, and its size."""
    size = int(request.headers.get("Content-Length") or 0)
    admit(name, size)
    with tempfile.TemporaryFile(dir=settings.TEMP_DIR) as content:
        if request.stream:
            shutil.copyfileobj(request.stream, content)
        if content.tell() != size:
            raise RefusedError("The upload was cut off. Try again.")
        yield content, size


@api_view(["PUT"])
def upload(request: Request, slug: str, name: str, paper_id: int | None = None) -> Response:
    access = api_access(request, slug)
    paper = get_object_or_404(access.project.papers, pk=paper_id) if paper_id else None
    with uploaded_body(request, name) as (content, size):
        received = receive(access, name, content, size, paper)
    if received is None:
        return Response({"job": None})
    return Response({"job": received.job_id}, status.HTTP_202_ACCEPTED)


@api_view(["PUT"])
def triage(request: Request, slug: str, figure_id: int) -> Response:
    access = api_access(request, slug)
    figure = get_object_or_404(access.project.figures, pk=figure_id)
    set_triage(access, figure, msgspec.convert(request.data, TriageBody).triage)
    return Response({"triage": figure.triage})
