from datetime import datetime

import msgspec
from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from accounts.access import Access, require_site_admin
from accounts.endpoints import Endpoints, anywhere
from accounts.models import User
from jobs import control, models
from jobs.roster import staffing
from visionq_site.api.shared import Listing, Page, filtered, page_of, shown

api = Endpoints("Jobs")
site_api = Endpoints("Jobs", "", anywhere)


class Job(msgspec.Struct):
    """`message` is the current step, the outcome, or the cause of failure."""

    id: int
    task: str
    title: str
    state: models.Job.State
    done: int
    total: int
    message: str
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


class Queued(msgspec.Struct):
    """The id of the job that does the work."""

    job: int


class JobFilters(Listing):
    state: models.Job.State | None = None
    task: str | None = None


class Queue(msgspec.Struct):
    name: str
    workers: int
    running: int
    waiting: int
    needs_worker: bool


@api.get("jobs/")
def list_jobs(request: Request, access: Access, query: JobFilters) -> Page[Job]:
    """Background work"""
    return page_of(request, query, filtered(access.project.jobs.defer("arguments"), query), Job)


@api.get("jobs/<int:job_id>/")
def get_job(access: Access, job_id: int) -> Job:
    """A job; ask until it is done, failed or cancelled"""
    return shown(Job, get_object_or_404(access.project.jobs, pk=job_id))


@api.add("POST", "jobs/<int:job_id>/cancel/")
def cancel_job(access: Access, job_id: int) -> Job:
    """Cancel a job of your own, or as an admin any"""
    control.cancel(access, get_object_or_404(access.project.jobs, pk=job_id))
    return get_job(access, job_id)


@api.add("POST", "jobs/<int:job_id>/retry/")
def retry_job(access: Access, job_id: int) -> Job:
    """Resume a failed or cancelled job"""
    control.retry(access, get_object_or_404(access.project.jobs, pk=job_id))
    return get_job(access, job_id)


@site_api.get("queues/")
def list_queues(user: User) -> list[Queue]:
    """Workers and backlog, for a site admin's monitoring"""
    require_site_admin(user)
    return [
        Queue(each.queue, len(each.workers), sum(len(jobs) for _, jobs in each.workers), each.waiting, each.is_short)
        for each in staffing()
    ]
