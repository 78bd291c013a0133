from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.access import Access, project_view
from benchmark.curation.funnel import funnel_of, todo_of
from benchmark.curation.people import people_of, suggestion_rates
from jobs.models import Job

SAMPLE_QUESTIONS = 3


@project_view()
def project(request: HttpRequest, access: Access) -> HttpResponse:
    jobs, release = access.project.jobs, access.project.releases.first()
    context = {
        "funnel": funnel_of(access.project, release),
        "todo": todo_of(access, release),
        "people": people_of(access),
        "suggestions": suggestion_rates(access.project),
        "release": release,
        "samples": release.questions.all()[:SAMPLE_QUESTIONS] if release and access.may_review else [],
        "unfinished": jobs.unfinished().count(),
        "running": jobs.filter(state=Job.State.RUNNING).order_by("pk").first(),
        "failed": jobs.filter(state=Job.State.FAILED).count(),
    }
    return render(request, "curation/project.html", context)
