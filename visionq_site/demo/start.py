from django.db import transaction

from accounts.access import require_site_admin, system_access
from accounts.models import Project, User
from accounts.projects import create_project
from jobs.control import Task, enqueue, retry
from jobs.models import Job

BUILD_DEMO = Task("demo.build")


@transaction.atomic
def start_demo(user: User | None) -> Project:
    """There is one demo project. If it exists, whatever was stopped in it is started again."""
    require_site_admin(user)
    if project := Project.objects.filter(is_demo=True).first():
        if project.jobs.filter(task=BUILD_DEMO.name).exclude(state=Job.State.DONE).exists():
            for job in project.jobs.filter(state__in=Job.STOPPED, created_by=None):
                retry(system_access(project), job)
        return project
    project = create_project(user, "Demo", Project.Mode.SOLO, is_demo=True).project
    enqueue(system_access(project), BUILD_DEMO, "Build the demo")
    return project
