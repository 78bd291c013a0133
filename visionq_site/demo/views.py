from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts.access import user_of
from visionq_site.demo.start import start_demo


@require_POST
def explore(request: HttpRequest) -> HttpResponse:
    return redirect(start_demo(user_of(request)))
