from typing import Any
from urllib.parse import urlsplit

from django import forms

from benchmark.providers.models import Connection


class ConnectionForm(forms.ModelForm[Connection]):
    key = forms.RegexField(
        r"^[!-~]+\Z",
        label="API key",
        required=False,
        strip=True,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        help_text="Stored encrypted and never shown again. Local servers usually need none.",
        error_messages={"invalid": "A key has no spaces or accented letters. Copy it again."},
    )
    field_order = ["name", "base_url", "key"]

    class Meta:
        model = Connection
        fields = ["name", "base_url", "key_variable", "concurrency"]
        labels = {
            "base_url": "Address",
            "key_variable": "Or a variable that holds the key",
            "concurrency": "Calls at once",
        }
        help_texts = {
            "base_url": "Such as https://api.openai.com/v1, or http://127.0.0.1:11434/v1 for Ollama.",
            "key_variable": "An environment variable of the workers, such as OPENAI_API_KEY.",
            "concurrency": "For each run.",
        }

    def clean_base_url(self) -> str:
        address: str = self.cleaned_data["base_url"].rstrip("/").removesuffix("/chat/completions")
        try:
            parts = urlsplit(address)
            is_plain = parts.scheme in {"http", "https"} and parts.hostname and parts.port != 0
        except ValueError:
            is_plain = False
        if not is_plain or parts.username or parts.query or parts.fragment:
            raise forms.ValidationError(
                "Give an address that starts with http:// or https://, with no password or query."
            )
        return address

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("key") and self.cleaned_data.get("key_variable"):
            raise forms.ValidationError("Paste a key or name a variable, not both.")
        return self.cleaned_data

    def save(self, commit: bool = True) -> Connection:
        # A stored key is never sent to an address other than the one it was given for.
        moved = self.instance.base_url != self.initial.get("base_url")
        if self.cleaned_data["key"] or self.instance.key_variable or moved:
            self.instance.set_key(self.cleaned_data["key"])
        return super().save(commit)
