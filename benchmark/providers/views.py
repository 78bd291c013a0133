from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from accounts.access import require_site_admin, user_of
from benchmark.providers.forms import ConnectionForm
from benchmark.providers.models import Connection


def connections(request: HttpRequest, connection_id: int | None = None) -> HttpResponse:
    require_site_admin(user_of(request))
    edited = get_object_or_404(Connection, pk=connection_id) if connection_id else None
    if edited and "delete" in request.POST:
        edited.delete()
        messages.success(request, f"“{edited}” and its key are deleted. Finished runs keep their results.")
        return redirect("connections")
    form = ConnectionForm(request.POST or None, instance=edited)
    if form.is_valid():
        messages.success(request, f"“{form.save()}” is saved. Project admins can now run judges through it.")
        origin = request.GET.get("next", "")
        return redirect(
            origin if origin.startswith("/") and url_has_allowed_host_and_scheme(origin, None) else "connections"
        )
    context = {"form": form, "edited": edited, "connections": Connection.objects.all()}
    return render(request, "providers/connections.html", context)
