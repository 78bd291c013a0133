from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import Access, project_view
from accounts.navigation import back
from jobs.models import Job
from papers.forms import PaperForm
from papers.intake import uploads
from papers.intake.kinds import SIZE_LIMIT_BY_SUFFIX
from papers.models import Figure

MAX_PROBLEMS_SHOWN = 200


@project_view()
def papers(request: HttpRequest, access: Access) -> HttpResponse:
    search = request.GET.get("q", "").replace("\0", "").strip()
    listed = access.project.papers.filter(title__icontains=search).order_by("-pk")
    page = Paginator(listed, 50).get_page(request.GET.get("page"))
    rows = listed.filter(pk__in=[paper.pk for paper in page]).annotate(
        figure_count=Count("figures"),
        comparison_count=Count("figures", filter=Q(figures__triage=Figure.Triage.COMPARISON)),
    )
    context = {"page": page, "rows": rows, "search": search, "size_limits": SIZE_LIMIT_BY_SUFFIX, **_batch(access)}
    return render(request, "papers/list.html", context)


def _batch(access: Access) -> dict[str, Any]:
    batch = access.project.uploads.select_related("job").order_by("pk")
    counts = batch.aggregate(total=Count("pk"), ended=Count("pk", filter=~Q(job__state__in=Job.UNFINISHED)))
    return {
        "batch": counts,
        "reading": batch.filter(job__state=Job.State.RUNNING),
        "problems": batch.filter(Q(job__state__in=Job.STOPPED) | ~Q(note=""))[:MAX_PROBLEMS_SHOWN],
    }


@require_POST
@project_view()
def clear_uploads(request: HttpRequest, access: Access) -> HttpResponse:
    uploads.clear_ended(access)
    return back(request)


@project_view()
def paper(request: HttpRequest, access: Access, paper_id: int) -> HttpResponse:
    shown = get_object_or_404(access.project.papers, pk=paper_id)
    title = shown.title
    form = PaperForm(request.POST or None, instance=shown, initial={"task_type": shown.task_name})
    if form.is_valid():
        form.save_by(access)
        messages.success(request, "Details saved.")
        return redirect("paper", access.project.slug, paper_id)
    jobs = access.project.jobs.filter(arguments__paper_id=paper_id).order_by("-pk")[:5]
    context = {
        "paper": shown,
        "title": title,
        "form": form,
        "figures": shown.figures.defer(*Figure.BULKY).order_by("document", "page", "pk"),
        "documents": shown.documents.defer("letters"),
        "jobs": jobs,
        "working": any(job.is_unfinished for job in jobs),
        "size_limits": SIZE_LIMIT_BY_SUFFIX,
    }
    return render(request, "papers/paper.html", context)


@require_POST
@project_view()
def extract_again(request: HttpRequest, access: Access, document_id: int) -> HttpResponse:
    uploads.extract_again(access, get_object_or_404(access.project.documents, pk=document_id))
    return back(request)
