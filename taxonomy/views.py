from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.access import Access, project_view
from taxonomy.versions import current_version


@project_view()
def codebook(request: HttpRequest, access: Access) -> HttpResponse:
    version = current_version(access.project)
    return render(request, "taxonomy/codebook.html", {"version": version, "codebook": version.codebook})
