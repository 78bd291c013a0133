from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from accounts.access import Access, project_view
from accounts.models import Role
from accounts.navigation import back
from benchmark.curation.funnel import funnel_of, todo_of, validated_since
from benchmark.curation.opt_out import set_opt_out
from benchmark.curation.people import work_of
from jobs.models import Job

SAMPLE_QUESTIONS = 3


@project_view()
def project(request: HttpRequest, access: Access) -> HttpResponse:
    jobs, release = access.project.jobs, access.project.releases.filter(is_imported=False).first()
    work, unreleased = work_of(access), validated_since(access.project, release)
    context = {
        "funnel": funnel_of(access.project, release, unreleased),
        "todo": todo_of(access, release, unreleased),
        "people": work.people,
        "suggestions": work.suggestions,
        "release": release,
        "samples": release.questions.all()[:SAMPLE_QUESTIONS] if release and access.may_review else [],
        "unfinished": jobs.unfinished().count(),
        "running": jobs.filter(state=Job.State.RUNNING).order_by("pk").first(),
        "failed": jobs.filter(state=Job.State.FAILED).count(),
    }
    return render(request, "curation/project.html", context)


@require_POST
@project_view(Role.ADMIN)
def opt_out(request: HttpRequest, access: Access, paper_id: int) -> HttpResponse:
    set_opt_out(access, get_object_or_404(access.project.papers, pk=paper_id), "undo" not in request.POST)
    return back(request)
