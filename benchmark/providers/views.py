from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from accounts.access import require_site_admin, user_of
from accounts.models import Project
from benchmark.providers.forms import ConnectionForm
from benchmark.providers.models import Connection
from benchmark.providers.presets import PRESETS
from benchmark.providers.trying import try_connection


def connections(request: HttpRequest, connection_id: int | None = None) -> HttpResponse:
    require_site_admin(user_of(request))
    edited = get_object_or_404(Connection, pk=connection_id) if connection_id else None
    if edited and "delete" in request.POST:
        edited.delete()
        messages.success(request, f"“{edited}” and its key are deleted. Finished runs keep their results.")
        return redirect("connections")
    origin, preset = request.GET.get("next", ""), PRESETS.get(request.GET.get("preset", ""))
    initial: dict[str, Any] = {}
    if not edited:
        initial = preset._asdict() if preset else {}
        initial["projects"] = [each for each in Project.objects.all() if origin.startswith(f"/p/{each.slug}/")]
    form = ConnectionForm(request.POST or None, instance=edited, initial=initial)
    if form.is_valid():
        messages.success(request, f"“{form.save()}” is saved.")
        return redirect(
            origin if origin.startswith("/") and url_has_allowed_host_and_scheme(origin, None) else "connections"
        )
    context = {
        "form": form,
        "edited": edited,
        "presets": PRESETS,
        "preset": preset,
        "connections": Connection.objects.prefetch_related("projects"),
    }
    return render(request, "providers/connections.html", context)


@require_POST
def test(request: HttpRequest, connection_id: int) -> HttpResponse:
    require_site_admin(user_of(request))
    connection = get_object_or_404(Connection, pk=connection_id)
    messages.success(request, try_connection(connection, request.POST.get("model", "").strip()[:200]))
    return redirect("connections")
