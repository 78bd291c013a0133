from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.access import Access, project_view
from benchmark.curation.funnel import funnel_of
from jobs.models import Job

SAMPLE_QUESTIONS = 3


@project_view()
def project(request: HttpRequest, access: Access) -> HttpResponse:
    funnel, jobs = funnel_of(access), access.project.jobs
    release = funnel.release if access.may_review else None
    context = {
        "funnel": funnel,
        "release": release,
        "samples": release.questions.all()[:SAMPLE_QUESTIONS] if release else [],
        "unfinished": jobs.unfinished().count(),
        "running": jobs.filter(state=Job.State.RUNNING).order_by("pk").first(),
        "failed": jobs.filter(state=Job.State.FAILED).count(),
    }
    return render(request, "curation/project.html", context)
