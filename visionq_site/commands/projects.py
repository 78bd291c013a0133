from django.db.models import Q

from accounts.access import Access, system_access
from accounts.errors import RefusedError
from accounts.models import Project
from accounts.projects import create_project

FIRST_PROJECT = "My papers"


def project_named(name: str | None, *, may_create: bool) -> Access:
    """By name or slug; with no name, the only project there is. Nothing is added to the demo unless it is named."""
    unnamed = Q(is_demo=False) if may_create or Project.objects.filter(is_demo=False).exists() else Q()
    match list(Project.objects.filter(Q(name__iexact=name) | Q(slug=name) if name else unnamed)):
        case [] if may_create:
            return create_project(None, (name or FIRST_PROJECT)[:80], Project.Mode.TEAM)
        case []:
            raise RefusedError(f"There is no project{f' called “{name}”' if name else ' yet'}.")
        case [project]:
            return system_access(project)
        case several:
            raise RefusedError(f"Say which project with --project: {', '.join(project.slug for project in several)}.")
