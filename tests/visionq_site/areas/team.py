from io import BytesIO

from django.utils import timezone

from accounts.models import User
from accounts.tokens import create_token
from benchmark.releases.requests import receive_import
from jobs.control import cancel
from jobs.models import Queue, WorkerProcess

API = "api/v1/projects/lab/"
READ_AND_START = {"GET": "reviewer", "POST": "admin"}
RULES = {
    r"login/closed/|reset/.*": "anonymous",
    r"tokens/|api/docs/|api/v1/(openapi.json|projects/)": "outsider",
    r"tokens/\d+/revoke/": None,  # Its owner only.
    r"people/.*|workers/|api/v1/queues/": "site_admin",
    API + r"(|uploads/[^/]+|papers/|papers/\d+/|papers/\d+/uploads/[^/]+|documents/\d+.pdf)": "annotator",
    API + r"(figures/|figures/\d+(/|.png|/triage/)|sheets(/|.jsonl|/next/)|jobs/|jobs/\d+/)": "annotator",
    API + r"(proposals/|data-points/|data-points/\d+/|data-points/\d+/verdict/|gate-runs/)": "reviewer",
    API + r"releases/": READ_AND_START,
    API + r"releases/\d+/(|questions/|composites/[^/]+)": "reviewer",
    API + r"releases/\d+/exports/[^/]*|" + API + r"imports/([^/]*|\d+/apply/)": "admin",
    API + r"(members/|invitations/|audit-log/|papers/\d+/opt-out/|jobs/\d+/(cancel|retry)/)": "admin",
    API + r"releases/\d+/runs/": READ_AND_START,
    API + r"(releases/\d+/leaderboards/|runs/\d+/(predictions.jsonl)?)": "reviewer",
    API + r"(connections/|judges/|releases/\d+/(estimates/|predictions/[^/]+)|runs/\d+/steer/)": "admin",
    API + r"codebook/(|versions/(\d+/)?)": "annotator",
    API + r"codebook/draft/(|changes/|uploads/[^/]+|undo/|discard/)": "reviewer",
    API + r"codebook/draft/publish/": "admin",
    API + r"coverage/([^/]+/)?|" + API + r"trainings/\d+/": "reviewer",
    API + r"releases/\d+/trainings/": READ_AND_START,
    API + r"(releases/\d+/pairs(/|.zip)|trainings/\d+/adapter.zip)": "admin",
    API + r"suites/(\d+/runs/)?": READ_AND_START,
    API + r"(suites/\d+/(|pages/(\d+.png)?)|reader-runs/\d+/(readings/)?)": "reviewer",
    API + r"(suites/(uploads/[^/]+|\d+/(export/|export.zip|transcriptions/[^/]+))|reader-runs/\d+/rescore/)": "admin",
    r"api/v1/sheets/\d+/(content|submit|skip)/": None,  # Its author only.
    r"api/v1/sheets/\d+/(|revisions/(\d+/)?|codebook/|search/|leaves/|points/d1/questions/(0.png)?)": "reviewer",
}


def grow(admin, author, values):
    user = User.objects.create(username=f"newcomer{User.objects.count()}")
    create_token(user, "Detector")
    WorkerProcess.objects.create(name=f"host:{user.pk}:a", queue=Queue.DEFAULT, slots=2, seen_at=timezone.now())
    checked = receive_import(admin, "release.zip", BytesIO(b"not a zip"))
    cancel(admin, checked.job)
    return {"user_id": user.pk, "token_id": user.api_tokens.get().pk, "import_id": checked.pk}
