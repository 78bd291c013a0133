"""Personal API tokens. Like invitations, they are shown once and only their hashes are kept."""

import hashlib
import secrets
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from accounts.compiled import Compiled
from accounts.models import ApiToken, User

PREFIX = "vq_"  # So that people and secret scanners can tell what a stray one is.
USE_NOTED_EVERY = timedelta(minutes=5)


def hash_of(token: str) -> str:
    """Tokens are long and random, so a fast hash is enough."""
    return hashlib.sha256(token.encode()).hexdigest()


def create_token(user: User, name: str) -> str:
    token = PREFIX + secrets.token_urlsafe(32)
    user.api_tokens.create(name=name, token_hash=hash_of(token))
    return token


def owner_of(token: str) -> User | None:
    found = _live_token.first(hash_of(token))
    if found is None:
        return None
    if found.used_at is None or timezone.now() - found.used_at > USE_NOTED_EVERY:
        ApiToken.objects.filter(pk=found.pk).update(used_at=timezone.now())
    return found.user


@Compiled
def _live_token(token_hash: str) -> QuerySet[ApiToken]:
    return ApiToken.objects.filter(token_hash=token_hash, user__is_active=True).select_related("user")
