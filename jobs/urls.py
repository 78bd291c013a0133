from django.urls import path

from jobs import views

site_patterns = [path("workers/", views.workers, name="workers")]
page_patterns = [
    path("jobs/", views.jobs, name="jobs"),
    path("jobs/<int:job_id>/cancel/", views.cancel, name="cancel_job"),
    path("jobs/<int:job_id>/retry/", views.retry, name="retry_job"),
]
