from rest_framework import status
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api import api_access
from accounts.errors import RefusedError
from accounts.models import Role
from benchmark.releases.requests import receive_import
from papers.api import uploaded_body
from papers.intake.kinds import Kind, kind_of


@api_view(["PUT"])
def upload_import(request: Request, slug: str, name: str) -> Response:
    access = api_access(request, slug, Role.ADMIN)
    if kind_of(name) != Kind.ARCHIVE:
        raise RefusedError("Send the whole release as one zip.")
    with uploaded_body(request, name) as (content, _):
        return Response({"job": receive_import(access, name, content).job_id}, status.HTTP_202_ACCEPTED)
