from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme


def back(request: HttpRequest) -> HttpResponse:
    """Returns to the page that a button was pressed on."""
    origin = request.headers.get("Referer", "")
    return redirect(origin if url_has_allowed_host_and_scheme(origin, {request.get_host()}) else "home")
