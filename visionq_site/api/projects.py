from datetime import datetime
from typing import Annotated, Any, Literal

import msgspec
from django.db.models import F
from django.urls import reverse
from rest_framework.request import Request

from accounts import invitations, models, projects
from accounts.access import Access, projects_of
from accounts.endpoints import Endpoints, anywhere
from accounts.models import Role, User
from visionq_site.api.shared import Body, Listing, Page, filtered, page_of, shown

RoleName = Literal["annotator", "reviewer", "admin"]
site_api = Endpoints("Projects", "", anywhere)
api = Endpoints("Projects")


class Project(msgspec.Struct):
    slug: str
    name: str
    mode: models.Project.Mode
    is_demo: bool
    created_at: datetime


class NewProject(Body):
    """In a `team` project nobody reviews their own work."""

    name: Annotated[str, msgspec.Meta(max_length=80, pattern=r"^\S.*\Z")]
    mode: models.Project.Mode = models.Project.Mode.TEAM


class Member(msgspec.Struct):
    username: str
    role: str


class NewInvitation(Body):
    role: RoleName = "annotator"


class Invitation(msgspec.Struct):
    link: str


class AuditEvent(msgspec.Struct):
    id: int
    at: datetime
    username: str | None
    action: str
    details: dict[str, Any]


class EventFilters(Listing):
    action: str | None = None
    username: str | None = None


@site_api.get("projects/", name="api_projects")
def list_projects(request: Request, user: User, query: Listing) -> Page[Project]:
    """Your projects"""
    return page_of(request, query, projects_of(user), Project)


@site_api.add("POST", "projects/", status=201)
def create_project(user: User, body: NewProject) -> Project:
    """Start a project, as its admin"""
    return shown(Project, projects.create_project(user, body.name.strip(), body.mode).project)


@api.get("")
def get_project(access: Access) -> Project:
    """A project"""
    return shown(Project, access.project)


@api.get("members/", Role.ADMIN)
def list_members(request: Request, access: Access, query: Listing) -> Page[Member]:
    """Its members"""
    rows = access.project.memberships.select_related("user")
    return page_of(request, query, rows, lambda row: Member(row.user.username, row.get_role_display().lower()))


@api.add("POST", "invitations/", Role.ADMIN, status=201)
def invite(request: Request, access: Access, body: NewInvitation) -> Invitation:
    """Make a link that admits one person"""
    token = invitations.invite(access, Role[body.role.upper()])
    return Invitation(request.build_absolute_uri(reverse("join", args=[token])))


@api.get("audit-log/", Role.ADMIN)
def list_audit_events(request: Request, access: Access, query: EventFilters) -> Page[AuditEvent]:
    """Who did what"""
    rows = access.project.audit_events.annotate(username=F("actor__username"))
    return page_of(request, query, filtered(rows, query), AuditEvent)
