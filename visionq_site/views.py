import io
import zipfile
from importlib.metadata import distribution
from pathlib import Path

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

PACKAGES = ("accounts", "annotation", "benchmark", "jobs", "papers", "taxonomy", "visionq_site")


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return HttpResponse("The database does not answer.\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


def source(request: HttpRequest) -> HttpResponseBase:
    """The AGPL gives every user the source. Without an address for it, they get the code that is running."""
    if settings.SOURCE_URL:
        return redirect(settings.SOURCE_URL)
    root: Path = settings.PACKAGE_DIR.parent
    folders = [
        *(root / package for package in PACKAGES),
        settings.ASSETS_DIR / "templates",
        settings.ASSETS_DIR / "static",
    ]
    paths = {path for folder in folders for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr("LICENSE", distribution("visionq-workbench").read_text("licenses/LICENSE") or "")
        for path in sorted(paths):
            archive.write(path, path.relative_to(root))
    buffer.seek(0)
    return FileResponse(buffer, as_attachment=True, filename="visionq-workbench-source.zip")
