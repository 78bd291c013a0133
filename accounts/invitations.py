"""The only two ways to get an account: the first-start link and an invitation."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.models import Invitation, Membership, Role, User
from accounts.tokens import hash_of

INVITATION_LIFE = timedelta(days=14)


def setup_token() -> str | None:
    """The token of the link that creates the site admin; None once there is one."""
    if User.objects.filter(is_superuser=True).exists():
        return None
    return salted_hmac("first-start", "", algorithm="sha256").hexdigest()[:32]


@transaction.atomic
def create_site_admin(user: User) -> None:
    if setup_token() is None:
        raise RefusedError("The site admin has already been created.")
    user.is_superuser = True
    user.save()


@transaction.atomic
def invite(access: Access, role: Role) -> str:
    """Returns the link's token. Only its hash is kept."""
    access.require(Role.ADMIN)
    token = secrets.token_urlsafe(24)
    Invitation.objects.create(
        project=access.project,
        role=role,
        token_hash=hash_of(token),
        created_by=access.user,
        expires_at=timezone.now() + INVITATION_LIFE,
    )
    access.log("member.invited", role=role.label)
    return token


def open_invitation(token: str) -> Invitation | None:
    return Invitation.objects.filter(token_hash=hash_of(token), expires_at__gt=timezone.now()).first()


@transaction.atomic
def accept_invitation(invitation: Invitation, user: User) -> None:
    """Saves `user` if they are new. A member's role never goes down by following a link."""
    used, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not used:
        raise RefusedError("Someone has just used this invitation. Ask for a new one.")
    if user.pk is None:
        user.save()
    membership, _ = Membership.objects.get_or_create(
        project=invitation.project, user=user, defaults={"role": invitation.role}
    )
    membership.role = max(membership.role, invitation.role)
    membership.save()
    Access(user, invitation.project, Role(membership.role)).log("member.joined", role=membership.get_role_display())
