from typing import Any

import msgspec
from django import forms
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import Access, project_view
from accounts.models import Role
from accounts.navigation import back
from annotation.blind.layouts import Layout
from annotation.review import validated_points
from benchmark.releases import requests
from benchmark.releases.difference import difference, previous_of
from benchmark.releases.frozen import SIDES, Settings
from benchmark.releases.imports.report import Report
from benchmark.releases.models import Export, Forecast, Question
from papers import files
from papers.intake.kinds import SIZE_LIMIT_BY_SUFFIX

SETS = {"benchmark": Q(in_benchmark=True), "training": Q(in_training=True), **{side: Q(side=side) for side in SIDES}}
LAYOUTS = {
    Layout.DEFAULT: "Ours",
    Layout.BENCH: "The paper's bench layout",
    Layout.JUDGE: "The paper's judge layout (no references)",
}
ABOUT_FORMATS = {
    Export.Format.FOLDER: "Everything, with a dataset card, licences and Croissant metadata. It can be imported again.",
    Export.Format.IMAGE_FOLDER: "Composites and their questions, for datasets.load_dataset.",
    Export.Format.PARQUET: "The same, as Parquet files.",
    Export.Format.VISIONQ: "For the scripts published with the paper.",
    Export.Format.COCO: "The panels, as boxes on their figures.",
    Export.Format.BLIND: "The benchmark set with no answers and no names, to hand to others.",
    Export.Format.ANNOTATIONS: "No pixels. The command “visionq rebuild” makes them again from the PDFs.",
}


class ReleaseForm(forms.Form):
    test = forms.IntegerField(label="Test (%)", min_value=0, max_value=100)
    validation = forms.IntegerField(label="Validation (%)", min_value=0, max_value=100)
    leaf_cap = forms.IntegerField(label="Training cap per leaf", min_value=1, max_value=10**6)
    seed = forms.IntegerField(min_value=0, max_value=2**31)
    layout = forms.TypedChoiceField(label="Composites", choices=LAYOUTS, coerce=Layout)
    new_split = forms.BooleanField(
        label="Start a new split",
        required=False,
        help_text="Papers may change sides, so a judge tuned earlier may have seen the new test papers.",
    )


@project_view(Role.REVIEWER)
def releases(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    listed = list(project.releases.select_related("job__created_by"))
    forecast = Forecast.objects.filter(project=project).first()
    last = forecast or next((release for release in listed if not release.is_imported), None)
    form = ReleaseForm(
        request.POST or None, initial=msgspec.structs.asdict(last.summary.settings if last else Settings())
    )
    if form.is_valid():
        new_split = form.cleaned_data.pop("new_split")
        requests.request_release(
            access, Settings(**form.cleaned_data), new_split=new_split, dry_run="preview" in request.POST
        )
        return redirect("releases", project.slug)
    making = [task.name for task in (requests.BUILD, requests.FORECAST, requests.REBUILD)]
    context = {
        "releases": listed,
        "form": form,
        "forecast": forecast,
        "ready": validated_points(project).exclude(leaf="").count(),
        "has_split": project.papers.exclude(side="").exists(),
        "job": project.jobs.filter(task__in=making).order_by("pk").last(),
    }
    return render(request, "releases/list.html", context)


@project_view(Role.REVIEWER)
def release(request: HttpRequest, access: Access, number: int) -> HttpResponse:
    shown = get_object_or_404(access.project.releases, number=number)
    previous = previous_of(shown)
    exports = {export.format: export for export in shown.exports.select_related("job")}
    context = {
        "release": shown,
        "previous": previous,
        "difference": previous and difference(previous, shown),
        "downloads": [
            (format, about, exports.get(format), requests.obstacle_to(shown, format))
            for format, about in ABOUT_FORMATS.items()
        ],
        "exporting": any(export.job.is_unfinished for export in exports.values()),
    }
    return render(request, "releases/release.html", context)


@project_view(Role.REVIEWER)
def questions(request: HttpRequest, access: Access, number: int) -> HttpResponse:
    shown = get_object_or_404(access.project.releases, number=number)
    wanted = {name: request.GET.get(name, "").replace("\0", "") for name in ("set", "leaf", "gate", "change")}
    listed = shown.questions.filter(SETS.get(wanted["set"], Q()))
    listed = listed.filter(leaf=wanted["leaf"]) if wanted["leaf"] else listed
    listed = listed.filter(failed_gates__contains=f" {wanted['gate']} ") if wanted["gate"] else listed
    keys: Any = listed.values_list("key", flat=True)
    if wanted["change"] in {"added", "removed", "changed", "moved"} and (previous := previous_of(shown)):
        keys = sorted(getattr(difference(previous, shown), wanted["change"]))
        shown = previous if wanted["change"] == "removed" else shown
    page = Paginator(keys, 24).get_page(request.GET.get("page"))
    context = {
        "release": shown,
        "wanted": wanted,
        "page": page,
        "questions": shown.questions.filter(key__in=list(page)),
    }
    return render(request, "releases/questions.html", context)


@project_view(Role.REVIEWER)
def composite(request: HttpRequest, access: Access, number: int, key: str) -> FileResponse:
    held = Question.objects.filter(release__project=access.project, release__number=number).exclude(composite="")
    return files.respond(get_object_or_404(held, key=key).composite)


@project_view(Role.ADMIN)
def export(request: HttpRequest, access: Access, number: int, format: str) -> HttpResponse | FileResponse:
    """POST has it made; GET downloads it."""
    shown = get_object_or_404(access.project.releases, number=number)
    if format not in Export.Format.values:
        raise Http404
    if request.method == "POST":
        requests.request_export(access, shown, Export.Format(format))
        return back(request)
    made = get_object_or_404(shown.exports.exclude(file=""), format=format)
    if shown.opted_out:
        raise Http404
    return files.respond(made.file, download_as=f"{access.project.slug}-release-{number}-{format}.zip")


@require_POST
@project_view(Role.ADMIN)
def rebuild(request: HttpRequest, access: Access, number: int) -> HttpResponse:
    requests.request_rebuild(access, get_object_or_404(access.project.releases, number=number))
    return redirect("releases", access.project.slug)


@project_view(Role.ADMIN)
def imports(request: HttpRequest, access: Access) -> HttpResponse:
    latest = access.project.imports.select_related("job").order_by("pk").last()
    if request.method == "POST" and latest and request.POST.get("import") == str(latest.pk):
        requests.apply_import(access, latest, skip_faults="skip_faults" in request.POST)
        return redirect(request.path)
    report = msgspec.convert(latest.report, Report) if latest and latest.report else None
    return render(
        request, "releases/import.html", {"upload": latest, "report": report, "size_limits": SIZE_LIMIT_BY_SUFFIX}
    )
