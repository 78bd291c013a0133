from typing import Any
from urllib.parse import urlsplit

from django import forms

from benchmark.providers.calls import Api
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
    field_order = ["name", "api", "base_url", "key"]

    class Meta:
        model = Connection
        fields = ["name", "api", "base_url", "key_variable", "concurrency", "calls_per_minute", "projects"]
        widgets = {"projects": forms.CheckboxSelectMultiple}
        labels = {
            "base_url": "Address",
            "key_variable": "Or a variable that holds the key",
            "api": "API",
            "concurrency": "Calls at once",
            "calls_per_minute": "Calls a minute",
            "projects": "Projects whose admins may use it",
        }
        help_texts = {
            "key_variable": "Of the workers, such as OPENAI_API_KEY.",
            "concurrency": "Over all runs and workers.",
            "calls_per_minute": "Empty for no limit.",
            "projects": "Site admins may use it in any project.",
        }

    def clean_base_url(self) -> str:
        address: str = self.cleaned_data["base_url"].rstrip("/")
        address = address.removesuffix("/chat/completions").removesuffix("/messages")
        if self.cleaned_data.get("api") == Api.LOCAL:
            return ""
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
        if moved:
            self.instance.model_names = []
        return super().save(commit)
