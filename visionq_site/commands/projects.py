from django.db.models import Q

from accounts.access import Access, system_access
from accounts.errors import RefusedError
from accounts.models import Project
from accounts.projects import create_project

FIRST_PROJECT = "My papers"


def project_for_adding(name: str | None) -> Access:
    """By name or slug, created if it is new; with no name, the only project there is."""
    named = Q(name__iexact=name) | Q(slug=name) if name else Q(is_demo=False)
    match list(Project.objects.filter(named)):
        case []:
            return create_project(None, (name or FIRST_PROJECT)[:80], Project.Mode.TEAM)
        case [project]:
            return system_access(project)
        case several:
            raise RefusedError(f"Say which project with --project: {', '.join(project.slug for project in several)}.")
