"""Asking for a check of a whole project."""

from django.db import transaction

from accounts.access import Access
from accounts.models import Role
from jobs.control import Task, enqueue
from jobs.models import Job

RUN_GATES = Task("annotation.run_gates")


@transaction.atomic
def request_gate_run(access: Access) -> Job:
    access.require(Role.REVIEWER)
    under_way = access.project.jobs.unfinished().filter(task=RUN_GATES.name).first()
    return under_way or enqueue(access, RUN_GATES, "Run the gates")
