import base64
import os

from cryptography.fernet import Fernet, InvalidToken
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils.crypto import salted_hmac

from accounts.errors import RefusedError


class Connection(models.Model):
    """An OpenAI-compatible endpoint. Only site admins define one, because workers send requests wherever it points."""

    name = models.CharField(max_length=60, unique=True)
    base_url = models.CharField(max_length=300)
    encrypted_key = models.TextField(blank=True)
    key_variable = models.CharField(
        max_length=80,
        blank=True,
        # The suffix keeps the server's other secrets from being sent as a key.
        validators=[RegexValidator(r"^[A-Z0-9_]+_API_KEY\Z", "Give a name in capitals that ends in _API_KEY.")],
    )
    concurrency = models.PositiveSmallIntegerField(default=4, validators=[MinValueValidator(1), MaxValueValidator(128)])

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
            raise RefusedError(f"{self.key_variable} is not set where the worker runs. Set it, restart, and retry.")
        try:
            return _cipher().decrypt(self.encrypted_key).decode() if self.encrypted_key else ""
        except InvalidToken:
            raise RefusedError(f"The key of “{self}” was stored under another secret key. Paste it again.") from None


def _cipher() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(salted_hmac("connection-keys", "", algorithm="sha256").digest()))
