"""Who may reach a project. Outsiders get 404, so that they cannot tell that it exists; members get 403."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Concatenate, ParamSpec, cast

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from accounts.compiled import Compiled
from accounts.models import AuditEvent, Membership, Project, Role, User

P = ParamSpec("P")


@dataclass(frozen=True)
class Access:
    """Proof that someone may act in a project. Every action takes one."""

    user: User | None
    """None for the command line and the demo, which act as the installation itself."""
    project: Project
    role: Role

    @property
    def user_id(self) -> int | None:
        return self.user.pk if self.user else None

    @property
    def may_review(self) -> bool:
        return self.role >= Role.REVIEWER

    @property
    def is_admin(self) -> bool:
        return self.role >= Role.ADMIN

    def require(self, role: Role) -> None:
        if self.role < role:
            raise PermissionDenied(f"This needs the {role.label.lower()} role. An admin of the project can give it.")

    def log(self, action: str, **details: Any) -> None:
        AuditEvent.objects.create(project=self.project, actor=self.user, action=action, details=details)


def system_access(project: Project) -> Access:
    return Access(None, project, Role.ADMIN)


def user_of(request: HttpRequest) -> User:
    """For views that need a login, which is all of them unless they say otherwise."""
    return cast(User, request.user)


def projects_of(user: User) -> QuerySet[Project]:
    return Project.objects.all() if user.is_superuser else Project.objects.filter(memberships__user=user)


def access_to(user: User, slug: str, role: Role = Role.ANNOTATOR) -> Access:
    if user.is_superuser:
        return Access(user, get_object_or_404(Project, slug=slug), Role.ADMIN)
    membership = _membership.or_404(user.pk, slug)
    access = Access(user, membership.project, Role(membership.role))
    access.require(role)
    return access


@Compiled
def _membership(user: int, slug: str) -> QuerySet[Membership]:
    return Membership.objects.filter(user=user, project__slug=slug).select_related("project")


def require_site_admin(user: User | None) -> None:
    if user is not None and not user.is_superuser:
        raise PermissionDenied("Only a site admin can do this.")


def project_view(
    role: Role = Role.ANNOTATOR,
) -> Callable[[Callable[Concatenate[HttpRequest, Access, P], HttpResponseBase]], Callable[..., HttpResponseBase]]:
    """Turns the `slug` of a URL into an `Access`, which templates find as `request.access`."""

    def decorate(
        view: Callable[Concatenate[HttpRequest, Access, P], HttpResponseBase],
    ) -> Callable[..., HttpResponseBase]:
        @wraps(view)
        def checked(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponseBase:
            access = access_to(user_of(request), slug, role)
            request.access = access  # type: ignore[attr-defined]
            return view(request, access, **kwargs)  # type: ignore[call-arg]

        return checked

    return decorate
