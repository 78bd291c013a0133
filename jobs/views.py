from django.core.paginator import Paginator
from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from accounts.access import Access, project_view, require_site_admin, user_of
from accounts.navigation import back
from jobs import control
from jobs.models import Job
from jobs.roster import staffing


@project_view()
def jobs(request: HttpRequest, access: Access) -> HttpResponse:
    running_first = Case(When(state=Job.State.RUNNING, then=0), default=1)
    listed = access.project.jobs.select_related("created_by").order_by(running_first, "-pk")
    page = Paginator(listed, 50).get_page(request.GET.get("page"))
    rows = [(job, control.may_control(access, job)) for job in page]
    stranded = access.project.jobs.stranded().order_by("queue").values_list("queue", flat=True).distinct()
    return render(request, "jobs/list.html", {"page": page, "rows": rows, "unstaffed": stranded})


def workers(request: HttpRequest) -> HttpResponse:
    require_site_admin(user_of(request))
    return render(request, "jobs/workers.html", {"queues": staffing()})


@require_POST
@project_view()
def cancel(request: HttpRequest, access: Access, job_id: int) -> HttpResponse:
    control.cancel(access, get_object_or_404(access.project.jobs, pk=job_id))
    return back(request)


@require_POST
@project_view()
def retry(request: HttpRequest, access: Access, job_id: int) -> HttpResponse:
    control.retry(access, get_object_or_404(access.project.jobs, pk=job_id))
    return back(request)
