from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import Access, project_view
from papers.figures import set_region
from papers.forms import RegionForm
from papers.models import Figure, Page


@project_view()
def triage(request: HttpRequest, access: Access) -> HttpResponse:
    show = Figure.Triage.OTHER if request.GET.get("show") == Figure.Triage.OTHER else Figure.Triage.COMPARISON
    figures = access.project.figures
    listed = figures.filter(triage=show).order_by("-score", "pk")
    page = Paginator(listed.values_list("pk", flat=True), 60).get_page(request.GET.get("page"))
    shown = Figure.objects.filter(pk__in=list(page)).select_related("paper").defer(*Figure.BULKY)
    context = {
        "show": show,
        "counts": dict(figures.values_list("triage").annotate(Count("pk"))),
        "page": page,
        "figures": shown.order_by("-score", "pk"),
    }
    return render(request, "papers/triage.html", context)


@project_view()
def correct_figure(request: HttpRequest, access: Access, figure_id: int) -> HttpResponse:
    figure = get_object_or_404(access.project.figures, pk=figure_id)
    return _region(request, access, get_object_or_404(Page, document=figure.document_id, number=figure.page), figure)


@project_view()
def add_figure(request: HttpRequest, access: Access, document_id: int, number: int) -> HttpResponse:
    page = get_object_or_404(Page, document__project=access.project, document=document_id, number=number)
    return _region(request, access, page, None)


def _region(request: HttpRequest, access: Access, page: Page, figure: Figure | None) -> HttpResponse:
    initial = {}
    if figure:
        sides = {side: round(at, 1) for side, at in zip(("left", "top", "right", "bottom"), figure.bounds, strict=True)}
        initial = {"number": figure.number, "caption": figure.caption, **sides}
    form = RegionForm(request.POST or None, page=page, initial=initial)
    document = page.document
    if form.is_valid():
        data = form.cleaned_data
        set_region(access, page, figure, data["number"], data["box"], data["caption"])
        return redirect("paper", access.project.slug, document.paper_id)
    slug = access.project.slug
    context = {
        "form": form,
        "figure": figure,
        "page": page,
        "image_url": page.image_url(slug),
        "pages": [] if figure else [(other, other.image_url(slug)) for other in document.pages.all()],
        "others": document.figures.filter(page=page.number)
        .exclude(pk=figure.pk if figure else 0)
        .only("number", "box", "document"),
        "passages": document.passages.filter(page=page.number),
    }
    return render(request, "papers/region.html", context)
