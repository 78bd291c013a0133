from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from benchmark.judging.reports.tables import Table


def download(request: HttpRequest, tables: list[Table], stem: str, context: str) -> HttpResponse | None:
    """The table that `?download=` names, if there is that parameter."""
    if "download" not in request.GET:
        return None
    name, _, suffix = request.GET["download"].rpartition(".")
    table = next((table for table in tables if table.name == name), None)
    if table is None or suffix not in {"csv", "tex"}:
        raise Http404
    lines, kind = (table.csv(), "text/csv") if suffix == "csv" else (table.latex(context), "text/x-tex")
    response = HttpResponse("".join(lines), content_type=f"{kind}; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, f"{stem}-{name}.{suffix}") or ""
    return response
