from django import forms
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import Access, project_view
from accounts.models import Role
from annotation.review import validated_points
from benchmark.releases.models import Question
from benchmark.releases.requests import BUILD, Settings, request_release
from papers import files
from papers.models import Side

DEFAULTS = Settings()


class ReleaseForm(forms.Form):
    test = forms.IntegerField(label="Test share (%)", min_value=0, max_value=100, initial=DEFAULTS.test)
    validation = forms.IntegerField(
        label="Validation share (%)", min_value=0, max_value=100, initial=DEFAULTS.validation
    )
    seed = forms.IntegerField(min_value=0, max_value=2**31, initial=DEFAULTS.seed)


@project_view(Role.REVIEWER)
def releases(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    listed = list(project.releases.select_related("built_by"))
    form = ReleaseForm(request.POST or None, initial=listed[0].summary["settings"] if listed else None)
    if form.is_valid():
        request_release(access, Settings(**form.cleaned_data))
        return redirect("releases", project.slug)
    in_scope = ~Q(leaf="")
    ready = validated_points(project).aggregate(
        points=Count("pk", filter=in_scope), papers=Count("sheet__figure__paper", filter=in_scope, distinct=True)
    )
    job = project.jobs.filter(task=BUILD.name).order_by("pk").last()
    return render(request, "releases/list.html", {"releases": listed, "form": form, "ready": ready, "job": job})


@project_view(Role.REVIEWER)
def release(request: HttpRequest, access: Access, number: int) -> HttpResponse:
    shown = get_object_or_404(access.project.releases, number=number)
    side = request.GET.get("side")
    questions = shown.questions.filter(side=side) if side in Side.values else shown.questions.all()
    context = {"release": shown, "side": side, "page": Paginator(questions, 24).get_page(request.GET.get("page"))}
    return render(request, "releases/release.html", context)


@project_view(Role.REVIEWER)
def composite(request: HttpRequest, access: Access, number: int, key: str) -> FileResponse:
    question = get_object_or_404(Question, release__project=access.project, release__number=number, key=key)
    return files.respond(question.composite)


@project_view(Role.ADMIN)
def download(request: HttpRequest, access: Access, number: int) -> FileResponse:
    archive = get_object_or_404(access.project.releases, number=number).archive
    return files.respond(archive, download_as=f"{access.project.slug}-release-{number}.zip")
