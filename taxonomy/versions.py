import msgspec
from django.db.models import QuerySet

from accounts.compiled import Compiled
from accounts.models import Project
from taxonomy.codebook import starter_codebook
from taxonomy.models import CodebookVersion


def current_version(project: Project) -> CodebookVersion:
    """A project gets its own copy of the starter codebook when it first needs one, so upgrades never reword it."""
    if version := _latest_version.first(project.pk):
        return version
    content = msgspec.json.encode(starter_codebook()).decode()
    return CodebookVersion.objects.get_or_create(project=project, number=1, defaults={"content": content})[0]


@Compiled
def _latest_version(project: int) -> QuerySet[CodebookVersion]:
    return CodebookVersion.objects.filter(project=project).order_by("-number")[:1]


def version_numbered(project: Project, number: int | None) -> CodebookVersion | None:
    """With no number, the current one."""
    current = current_version(project)
    return current if number in {None, current.number} else project.codebook_versions.filter(number=number).first()
