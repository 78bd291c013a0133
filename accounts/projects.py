"""Projects and their members."""

from itertools import count

from django.db import transaction
from django.utils.text import slugify

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.models import Membership, Project, Role, User


@transaction.atomic
def create_project(owner: User | None, name: str, mode: str, *, is_demo: bool = False) -> Access:
    stem = slugify(name)[:50] or "project"
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    slug = next(slug for slug in slugs if not Project.objects.filter(slug=slug).exists())
    project = Project.objects.create(name=name, slug=slug, mode=mode, is_demo=is_demo)
    if owner:
        Membership.objects.create(project=project, user=owner, role=Role.ADMIN)
    access = Access(owner, project, Role.ADMIN)
    access.log("project.created", mode=mode)
    return access


@transaction.atomic
def change_project(access: Access, name: str, mode: str) -> None:
    access.require(Role.ADMIN)
    Project.objects.filter(pk=access.project.pk).update(name=name, mode=mode)
    access.log("project.changed", name=name, mode=mode)


@transaction.atomic
def change_role(access: Access, membership: Membership, role: Role | None) -> None:
    """With no role the member is removed. Their work stays."""
    access.require(Role.ADMIN)
    admins = list(access.project.memberships.select_for_update().filter(role=Role.ADMIN))
    if admins == [membership] and role != Role.ADMIN:
        raise RefusedError(f"{membership.user} is the only admin. Make someone else an admin first.")
    if role != Role.ADMIN:  # Or they could let themselves in again.
        access.project.invitations.filter(created_by=membership.user).delete()
    if role is None:
        membership.delete()
    else:
        membership.role = role
        membership.save(update_fields=["role"])
    access.log("member.changed", user=membership.user.username, role=role and role.label)
