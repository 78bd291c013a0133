from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_POST

from accounts import invitations, projects
from accounts.access import Access, project_view, projects_of, user_of
from accounts.forms import NewAccountForm, ProjectForm, RoleForm
from accounts.models import Role


def home(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    listed = list(projects_of(user))
    offer_demo = user.is_superuser and not any(project.is_demo for project in listed)
    return render(request, "accounts/home.html", {"projects": listed, "offer_demo": offer_demo})


@login_not_required
def first_start(request: HttpRequest, token: str) -> HttpResponse:
    expected = invitations.setup_token()
    if expected is None or not constant_time_compare(token, expected):
        return render(request, "accounts/dead_link.html", status=404)
    form = NewAccountForm(request.POST or None)
    if form.is_valid():
        user = form.save(commit=False)
        invitations.create_site_admin(user)
        login(request, user)
        return redirect("home")
    return render(request, "accounts/first_start.html", {"form": form})


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.open_invitation(token)
    if invitation is None:
        return render(request, "accounts/dead_link.html", status=404)
    form = NewAccountForm(request.POST or None)
    if request.method == "POST" and (request.user.is_authenticated or form.is_valid()):
        user = user_of(request) if request.user.is_authenticated else form.save(commit=False)
        invitations.accept_invitation(invitation, user)
        login(request, user)
        return redirect(invitation.project)
    return render(request, "accounts/join.html", {"form": form, "invitation": invitation})


def new_project(request: HttpRequest) -> HttpResponse:
    form = ProjectForm(request.POST or None)
    if form.is_valid():
        access = projects.create_project(user_of(request), **form.cleaned_data)
        return redirect("papers", access.project.slug)
    return render(request, "accounts/new_project.html", {"form": form})


@project_view(Role.ADMIN)
def project_settings(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    form = ProjectForm(request.POST or None, initial={"name": project.name, "mode": project.mode})
    if form.is_valid():
        projects.change_project(access, **form.cleaned_data)
        messages.success(request, "Settings saved.")
        return redirect("settings", project.slug)
    context = {
        "form": form,
        "roles": Role.choices,
        "memberships": project.memberships.select_related("user").order_by("-role", "user__username"),
        "invitations": project.invitations.filter(expires_at__gt=timezone.now()).select_related("created_by"),
        "new_link": request.session.pop("invitation_link", None),
    }
    return render(request, "accounts/settings.html", context)


@require_POST
@project_view(Role.ADMIN)
def invite(request: HttpRequest, access: Access) -> HttpResponse:
    form = RoleForm(request.POST)
    if form.is_valid():
        token = invitations.invite(access, form.cleaned_data["role"])
        request.session["invitation_link"] = request.build_absolute_uri(reverse("join", args=[token]))
    return redirect("settings", access.project.slug)


@require_POST
@project_view(Role.ADMIN)
def withdraw_invitation(request: HttpRequest, access: Access, invitation_id: int) -> HttpResponse:
    if access.project.invitations.filter(pk=invitation_id).delete()[0]:
        access.log("invitation.withdrawn")
    return redirect("settings", access.project.slug)


@require_POST
@project_view(Role.ADMIN)
def change_member(request: HttpRequest, access: Access, membership_id: int) -> HttpResponse:
    membership = get_object_or_404(access.project.memberships, pk=membership_id)
    form = RoleForm(request.POST)
    if "remove" in request.POST:
        projects.change_role(access, membership, None)
        messages.success(request, f"{membership.user} is no longer a member. Their work stays in the project.")
    elif form.is_valid():
        projects.change_role(access, membership, form.cleaned_data["role"])
        messages.success(request, f"{membership.user} is now {membership.get_role_display().lower()}.")
    return redirect("home") if membership.user == access.user else redirect("settings", access.project.slug)


@project_view(Role.ADMIN)
def audit_log(request: HttpRequest, access: Access) -> HttpResponse:
    events = access.project.audit_events.select_related("actor").order_by("-pk")
    return render(
        request, "accounts/audit_log.html", {"page": Paginator(events, 100).get_page(request.GET.get("page"))}
    )
