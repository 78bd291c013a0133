import base64
import os

from cryptography.fernet import Fernet, InvalidToken
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils.crypto import salted_hmac

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.models import Project
from benchmark.providers.calls import Api
from benchmark.providers.runner import MAX_CONCURRENCY
from jobs.models import Job
from papers.models import FILE_NAME_LENGTH

API_NAMES = {
    Api.OPENAI.value: "OpenAI-compatible",
    Api.ANTHROPIC.value: "Anthropic Messages",
    Api.LOCAL.value: "Transformers, in the worker",
}


class ConnectionQuerySet(models.QuerySet["Connection"]):
    def open_to(self, access: Access) -> "ConnectionQuerySet":
        """Anyone may start a project, so being its admin gives no right to spend a key."""
        return self.all() if access.user is None or access.user.is_superuser else self.filter(projects=access.project)


class Connection(models.Model):
    """Where models are called. Only site admins define one, because workers send requests wherever it points."""

    name = models.CharField(max_length=60, unique=True)
    api = models.CharField(max_length=10, choices=API_NAMES, default=Api.OPENAI.value)
    base_url = models.CharField(max_length=300, blank=True)
    encrypted_key = models.TextField(blank=True)
    key_variable = models.CharField(
        max_length=80,
        blank=True,
        # The suffix keeps the server's other secrets from being sent as a key.
        validators=[RegexValidator(r"^[A-Z0-9_]+_API_KEY\Z", "Give a name in capitals that ends in _API_KEY.")],
    )
    concurrency = models.PositiveSmallIntegerField(
        default=8, validators=[MinValueValidator(1), MaxValueValidator(MAX_CONCURRENCY)]
    )
    calls_per_minute = models.PositiveIntegerField(
        null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(10**6)]
    )
    projects = models.ManyToManyField(Project, blank=True, related_name="+")
    model_names = models.JSONField(default=list, help_text="What the service offered when it was last tested.")
    resting_until = models.FloatField(default=0, help_text="When the service's last Retry-After ends, in Unix time.")

    objects = ConnectionQuerySet.as_manager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def set_key(self, key: str) -> None:
        self.encrypted_key = _cipher().encrypt(key.encode()).decode() if key else ""

    def key(self) -> str:
        if self.key_variable:
            if key := os.environ.get(self.key_variable, "").strip():
                return key
            raise RefusedError(f"{self.key_variable} is not set. Set it where the workers run, and restart them.")
        try:
            return _cipher().decrypt(self.encrypted_key).decode() if self.encrypted_key else ""
        except InvalidToken:
            raise RefusedError(f"The key of “{self}” was stored under another secret key. Paste it again.") from None


class Share(models.Model):
    """How many of a connection's places one attempt at a job holds. It lapses unless it is renewed."""

    connection = models.ForeignKey(Connection, models.CASCADE, related_name="shares")
    job = models.ForeignKey(Job, models.CASCADE, related_name="+")
    attempt = models.PositiveIntegerField()
    places = models.PositiveSmallIntegerField()
    renewed_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.places} places"


class CachedAnswer(models.Model):
    key = models.CharField(max_length=64, primary_key=True, help_text="A hash of the whole request.")
    answer_json = models.TextField()

    def __str__(self) -> str:
        return self.key


class Adapter(models.Model):
    """LoRA weights that make a base model a tuned judge."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="adapters")
    name = models.CharField(max_length=260)
    base_model = models.CharField(max_length=200)
    processor_options = models.JSONField(default=dict)
    file = models.CharField(max_length=FILE_NAME_LENGTH, help_text="A zip of the weights and their model card.")
    papers = models.JSONField(help_text="The keys of the papers that it was trained on or chosen by.")

    def __str__(self) -> str:
        return self.name


def _cipher() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(salted_hmac("connection-keys", "", algorithm="sha256").digest()))
