"""The Celery application. It lives here, below everything that queues work."""

from celery import Celery

WAKE = "jobs.wake"

app = Celery("visionq")
app.config_from_object("django.conf:settings", namespace="CELERY")
