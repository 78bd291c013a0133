"""Pages about accounts, as opposed to projects: one's own tokens, and the site admin's list of people."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts import people
from accounts.access import require_site_admin, user_of
from accounts.forms import NewPasswordForm, TokenForm
from accounts.models import User
from accounts.navigation import back
from accounts.tokens import create_token


@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    """A new token is shown in the answer itself, because a redirect would have to store it in the session."""
    user, form = user_of(request), TokenForm(request.POST or None)
    new_token = create_token(user, form.cleaned_data["name"]) if form.is_valid() else None
    context = {"form": TokenForm() if new_token else form, "new_token": new_token}
    return render(request, "accounts/tokens.html", {**context, "tokens": user.api_tokens.order_by("-pk")})


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(user_of(request).api_tokens, pk=token_id)
    token.delete()
    messages.success(request, f"“{token}” is revoked.")
    return redirect("tokens")


def people_list(request: HttpRequest) -> HttpResponse:
    require_site_admin(user_of(request))
    users = User.objects.prefetch_related("memberships__project").order_by("-is_active", Lower("username"))
    return render(request, "accounts/people.html", {"page": Paginator(users, 100).get_page(request.GET.get("page"))})


@require_POST
def change_person(request: HttpRequest, user_id: int) -> HttpResponse:
    admin = user_of(request)
    require_site_admin(admin)
    user = get_object_or_404(User, pk=user_id)
    match request.POST.get("action"):
        case "reset":
            link = request.build_absolute_uri(people.reset_link(admin, user))
            return render(request, "accounts/reset_link.html", {"person": user, "link": link})
        case "close" | "reopen" as action:
            people.set_open(admin, user, action == "reopen")
        case "promote" | "demote" as action:
            people.set_site_admin(admin, user, action == "promote")
    return back(request)


@login_not_required
def reset_password(request: HttpRequest, token: str) -> HttpResponse:
    if (user := people.user_to_reset(token)) is None:
        return render(request, "accounts/dead_link.html", status=404)
    form = NewPasswordForm(user, request.POST or None)
    if form.is_valid():
        people.reset_password(user, form.cleaned_data["new_password1"])
        login(request, user)
        messages.success(request, "Your password is changed.")
        return redirect("home")
    return render(request, "accounts/reset_password.html", {"form": form, "person": user})
