"""Changing the draft, and publishing it."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.access import Access, project_view
from accounts.errors import RefusedError
from accounts.models import Role
from benchmark.curation.codebook import drafts, usage
from benchmark.curation.codebook.files import MAX_BYTES
from benchmark.curation.codebook.forms import FORMS
from benchmark.curation.codebook.publishing import impact_of, publish_draft
from papers.text import count_of
from taxonomy.changes import Remove, Retire
from taxonomy.outline import outline


@project_view(Role.REVIEWER)
def draft(request: HttpRequest, access: Access) -> HttpResponse:
    shown = drafts.draft_of(access)
    impact = impact_of(access, shown)
    context = {
        "draft": shown,
        "codebook": shown.codebook,
        "sections": outline(shown.codebook),
        "impact": impact,
        "changed": {difference.key for difference in impact.differences if not difference.is_minor},
        "last_step": access.project.draft_steps.defer("content").select_related("made_by").last(),
        "counts": dict(usage.count_by_label(usage.assigned_points(access.project))),
    }
    return render(request, "codebook/draft.html", context)


@project_view(Role.REVIEWER)
def change(request: HttpRequest, access: Access, change_kind: str) -> HttpResponse:
    if (kind := FORMS.get(change_kind)) is None:
        raise Http404
    codebook, key = drafts.draft_of(access).codebook, request.GET.get("key")
    entry = next((entry for entry in getattr(codebook, kind.entries, ()) if entry.key == key), None)
    if entry is None and (key or kind.needs_entry):
        messages.error(request, "That is not in the draft. Someone may have removed it.")
        return redirect("draft", access.project.slug)
    form = kind(request.POST or None, codebook, entry, dict.fromkeys(("axis", "place"), request.GET.get("axis")))
    if form.is_valid():
        try:
            drafts.change_draft(access, form.change())
        except RefusedError as error:
            form.add_error(None, str(error))
        else:
            return redirect("draft", access.project.slug)
    return render(request, "codebook/change.html", {"form": form, "kind": change_kind})


@require_POST
@project_view(Role.REVIEWER)
def drop(request: HttpRequest, access: Access) -> HttpResponse:
    retired, removed = request.POST.get("retire"), request.POST.get("remove", "")
    drafts.change_draft(access, Retire(key=retired) if retired else Remove(key=removed))
    return redirect("draft", access.project.slug)


@require_POST
@project_view(Role.REVIEWER)
def undo(request: HttpRequest, access: Access) -> HttpResponse:
    if "all" in request.POST:
        drafts.discard_draft(access, _seen(request))
    else:
        messages.success(request, f"Undone: {drafts.undo_step(access, _seen(request))}.")
    return redirect("draft", access.project.slug)


@require_POST
@project_view(Role.REVIEWER)
def import_file(request: HttpRequest, access: Access) -> HttpResponse:
    if (file := request.FILES.get("file")) is None:
        raise RefusedError("Choose a codebook file to import.")
    imported = drafts.import_codebook(access, file.name or "The file", file.read(MAX_BYTES + 1))
    messages.success(
        request, f"{file.name} is the draft now, with {count_of(len(imported.codebook.leaves), 'leaf', 'leaves')}."
    )
    return redirect("draft", access.project.slug)


@require_POST
@project_view(Role.ADMIN)
def publish(request: HttpRequest, access: Access) -> HttpResponse:
    version = publish_draft(access, request.POST.get("note", ""), _seen(request))
    messages.success(request, f"{version} is published. Editors take it up at their next save.")
    return redirect("codebook_versions", access.project.slug)


def _seen(request: HttpRequest) -> int:
    step = request.POST.get("step", "")
    return int(step) if step.isdecimal() and len(step) < 19 else 0
