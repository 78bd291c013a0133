"""What site admins do to accounts. `admin` is None for the command line.

Project admins may not: anyone can start a project and invite others, and an account opens all of its owner's projects.
"""

import logging

from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.urls import reverse

from accounts.access import Access, require_site_admin
from accounts.errors import RefusedError
from accounts.models import Invitation, Project, Role, User

logger = logging.getLogger(__name__)


def user_named(name: str) -> User:
    if (user := User.objects.filter(username__iexact=name).first()) is None:
        admins = ", ".join(User.objects.filter(is_superuser=True).values_list("username", flat=True))
        raise RefusedError(f"There is no account called “{name}”. The site admins are: {admins or 'none yet'}.")
    return user


@transaction.atomic
def reset_link(admin: User | None, user: User) -> str:
    """Returns the link's path. It dies when the password changes or its owner logs in, and after a day."""
    require_site_admin(admin)
    if not user.is_active:
        raise RefusedError(f"The account of {user} is closed. Reopen it first.")
    _record(admin, user, "account.reset_link_made")
    return reverse("reset_password", args=[f"{user.pk}.{default_token_generator.make_token(user)}"])


def user_to_reset(token: str) -> User | None:
    user_id, _, proof = token.partition(".")
    is_id = user_id.isdecimal() and len(user_id) < 19
    user = User.objects.filter(pk=int(user_id), is_active=True).first() if is_id else None
    return user if default_token_generator.check_token(user, proof) else None


@transaction.atomic
def reset_password(user: User, password: str) -> None:
    """Ends the account's logins and revokes its tokens, in case someone else had it."""
    user.set_password(password)
    user.save(update_fields=["password"])
    user.api_tokens.all().delete()
    _record(user, user, "account.password_reset")


@transaction.atomic
def set_open(admin: User | None, user: User, is_open: bool) -> None:
    """A closed account cannot log in or use the API. Its work stays, under its name."""
    _require_other(admin, user)
    user.is_active = is_open
    user.save(update_fields=["is_active"])
    if not is_open:
        user.api_tokens.all().delete()
        Invitation.objects.filter(created_by=user).delete()
    _record(admin, user, "account.reopened" if is_open else "account.closed")


@transaction.atomic
def set_site_admin(admin: User | None, user: User, is_site_admin: bool) -> None:
    _require_other(admin, user)
    user.is_superuser = is_site_admin
    user.save(update_fields=["is_superuser"])
    if not is_site_admin:
        still_admin_of = user.memberships.filter(role=Role.ADMIN).values("project")
        Invitation.objects.filter(created_by=user).exclude(project__in=still_admin_of).delete()
    _record(admin, user, "account.made_site_admin" if is_site_admin else "account.no_longer_site_admin")


def _require_other(admin: User | None, user: User) -> None:
    """So that one site admin always remains."""
    require_site_admin(admin)
    if admin == user:
        raise RefusedError("Another site admin must do this to your account.")


def _record(actor: User | None, user: User, action: str) -> None:
    logger.info("%s: %s, by %s", action, user, actor or "the command line")
    for project in Project.objects.filter(memberships__user=user):
        Access(actor, project, Role.ADMIN).log(action, user=user.username)
