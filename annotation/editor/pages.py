from functools import cache

import msgspec
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import Access, project_view
from annotation.editor.access import require_visible, sheet_with_figure
from annotation.editor.payloads import codebook_payload, sheet_payload
from annotation.models import Sheet
from annotation.queue import next_sheet, sheet_on

RECENT_SHEETS = 10


@project_view()
def annotate(request: HttpRequest, access: Access) -> HttpResponse:
    if upcoming := next_sheet(access):
        return redirect("sheet", access.project.slug, upcoming.pk)
    own = access.project.sheets.filter(author=access.user).select_related("figure__paper").defer("content")
    context = {
        "has_figures": access.project.figures.exists(),
        "has_submitted": own.filter(state=Sheet.State.SUBMITTED).exists(),
        "recent": own.order_by("-pk")[:RECENT_SHEETS],
    }
    return render(request, "annotation/editor_empty.html", context)


@require_POST
@project_view()
def annotate_figure(request: HttpRequest, access: Access, figure_id: int) -> HttpResponse:
    chosen = sheet_on(access, get_object_or_404(access.project.figures, pk=figure_id))
    return redirect("sheet", access.project.slug, chosen.pk)


@never_cache  # The Back button would otherwise open an old revision.
@project_view()
def sheet(request: HttpRequest, access: Access, sheet_id: int) -> HttpResponse:
    found = sheet_with_figure.or_404(sheet_id)
    require_visible(access, found)
    opening = {"sheet": sheet_payload(access, found), "codebook": codebook_payload(access.project)}
    return render(request, "annotation/editor.html", {"opening": msgspec.to_builtins(opening), "modules": _modules()})


@cache
def _modules() -> list[str]:
    """Named up front, so that the browser fetches them all at once and not one level of imports after another."""
    static = settings.ASSETS_DIR / "static"
    return sorted(path.relative_to(static).as_posix() for path in (static / "js" / "editor").rglob("*.js"))
