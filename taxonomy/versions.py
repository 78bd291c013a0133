import msgspec

from accounts.models import Project
from taxonomy.codebook import starter_codebook
from taxonomy.models import CodebookVersion


def current_version(project: Project) -> CodebookVersion:
    """A project gets its own copy of the starter codebook when it first needs one, so upgrades never reword it."""
    if version := project.codebook_versions.order_by("-number").first():
        return version
    content = msgspec.json.encode(starter_codebook()).decode()
    return CodebookVersion.objects.get_or_create(project=project, number=1, defaults={"content": content})[0]


def version_numbered(project: Project, number: int | None) -> CodebookVersion | None:
    """With no number, the current one."""
    current = current_version(project)
    return current if number in {None, current.number} else project.codebook_versions.filter(number=number).first()
