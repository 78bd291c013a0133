from django.http import HttpResponse
from django.utils.http import content_disposition_header

from benchmark.curation.table import Table


def csv_download(name: str, table: Table) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(table.as_csv(), content_type="text/csv; charset=utf-8", headers=headers)
