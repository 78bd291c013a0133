from django.utils import timezone

from accounts.models import User
from accounts.tokens import create_token
from jobs.models import Queue, WorkerProcess

RULES = {
    r"login/closed/|reset/.*": "anonymous",
    r"tokens/": "outsider",
    r"tokens/\d+/revoke/": None,  # Its owner only.
    r"people/.*|workers/": "site_admin",
}


def grow(admin, author, values):
    user = User.objects.create(username=f"newcomer{User.objects.count()}")
    create_token(user, "Detector")
    WorkerProcess.objects.create(name=f"host:{user.pk}:a", queue=Queue.DEFAULT, slots=2, seen_at=timezone.now())
    return {"user_id": user.pk, "token_id": user.api_tokens.get().pk}
