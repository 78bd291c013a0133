"""The project's one draft: what the next version of its codebook will be."""

from dataclasses import dataclass

import msgspec
from django.db import transaction

from accounts.access import Access
from accounts.errors import ConflictError, RefusedError
from accounts.models import Project, Role
from benchmark.curation.codebook.files import read_codebook
from taxonomy.changes import Change, changed, succeeding
from taxonomy.codebook import Codebook
from taxonomy.models import CodebookVersion, DraftStep, parse_codebook
from taxonomy.versions import current_version


@dataclass
class Draft:
    base: CodebookVersion
    codebook: Codebook
    step: int
    """Names this state of the draft. It is 0 while nothing has been changed, and no other is used twice."""


def draft_of(access: Access) -> Draft:
    """Until the first change, it is the current version."""
    access.require(Role.REVIEWER)
    base, last = current_version(access.project), access.project.draft_steps.last()
    return Draft(base, parse_codebook(last.content), last.pk) if last else Draft(base, base.codebook, 0)


def locked_draft(access: Access, seen: int | None = None) -> Draft:
    """Orders all changes to a project's codebook. `seen` is the step that the caller was looking at, if it matters."""
    Project.objects.select_for_update(no_key=True).values("pk").get(pk=access.project.pk)
    draft = draft_of(access)
    if seen is not None and seen != draft.step:
        raise ConflictError("Someone changed the draft while you were looking at it. Check it again.")
    return draft


@transaction.atomic
def change_draft(access: Access, change: Change) -> Draft:
    draft = locked_draft(access)
    return _add_step(access, draft, *changed(draft.codebook, change))


@transaction.atomic
def import_codebook(access: Access, name: str, content: bytes) -> Draft:
    """The file becomes the draft, as one step. Leaves of the current version that it lacks are retired."""
    draft = locked_draft(access)
    codebook = succeeding(read_codebook(name, content, draft.base.codebook), draft.base.codebook)
    return _add_step(access, draft, codebook, f"Imported {name}")


@transaction.atomic
def undo_step(access: Access, seen: int | None = None) -> str:
    """Returns what was undone."""
    if (last := access.project.draft_steps.filter(pk=locked_draft(access, seen).step).first()) is None:
        raise RefusedError("The draft has no change to undo.")
    last.delete()
    return last.summary


@transaction.atomic
def discard_draft(access: Access, seen: int | None = None) -> None:
    if locked_draft(access, seen).step:
        access.project.draft_steps.all().delete()
        access.log("codebook.draft_discarded")


def _add_step(access: Access, draft: Draft, codebook: Codebook, summary: str) -> Draft:
    if codebook == draft.codebook:
        return draft
    content = msgspec.json.encode(codebook).decode()
    step = DraftStep.objects.create(project=access.project, content=content, summary=summary, made_by=access.user)
    return Draft(draft.base, codebook, step.pk)
