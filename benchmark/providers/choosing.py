"""The form with which a project's admin chooses a model and says how to call it."""

from typing import Any

from django import forms

from accounts.access import Access
from benchmark.providers.calls import Api, ModelSettings
from benchmark.providers.models import Connection

OUR_FIELDS = {"model", "messages", "system", "stream"}
MAX_EXTRA_LENGTH = 4000


class OptionsField(forms.JSONField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, max_length=MAX_EXTRA_LENGTH, widget=forms.TextInput, **options)

    def prepare_value(self, value: Any) -> Any:
        return super().prepare_value(value) if value else ""

    def to_python(self, value: Any) -> Any:
        if isinstance(value, str) and (len(value) > MAX_EXTRA_LENGTH or "\\u0000" in value):
            raise forms.ValidationError(f"Give at most {MAX_EXTRA_LENGTH:,} characters, and no NUL.")
        options = super().to_python(value) or {}
        if not isinstance(options, dict):
            raise forms.ValidationError('Give a JSON object, such as {"seed": 1}.')
        if ours := OUR_FIELDS & options.keys():
            raise forms.ValidationError(f"Workbench sets “{min(ours)}” itself.")
        return options


class ModelChoiceForm(forms.Form):
    """Templates draw it with providers/model_fields.html."""

    connection = forms.ModelChoiceField(Connection.objects.none(), empty_label=None)
    model = forms.CharField(
        max_length=200,
        widget=forms.TextInput(attrs={"list": "model-names", "autocomplete": "off"}),
        help_text="Its name at that service, or on Hugging Face.",
    )
    input_price = forms.FloatField(label="$ a million tokens in", required=False, min_value=0, max_value=10**4)
    output_price = forms.FloatField(label="$ a million tokens out", required=False, min_value=0, max_value=10**4)
    temperature = forms.FloatField(
        required=False, min_value=0, max_value=2, initial=0, help_text="Empty for models that refuse one."
    )
    max_tokens = forms.IntegerField(
        label="Longest reply", required=False, min_value=1, max_value=10**6, help_text="In tokens, thinking included."
    )
    token_field = forms.ChoiceField(
        label="Sent as",
        required=False,
        choices=[(name, name) for name in ("max_tokens", "max_completion_tokens")],
        help_text="OpenAI's reasoning models need the second.",
    )
    extra = OptionsField(
        label="Further options",
        help_text='JSON for the request, such as {"reasoning_effort": "low"}, or for a local model\'s processor.',
    )

    def __init__(self, access: Access, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.connections = Connection.objects.open_to(access)
        self.fields["connection"].queryset = self.connections  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        if (self.cleaned_data.get("input_price") is None) != (self.cleaned_data.get("output_price") is None):
            raise forms.ValidationError("Give both prices, or neither.")
        return self.cleaned_data

    def model_names(self) -> list[str]:
        return sorted({name for connection in self.connections for name in connection.model_names})

    def settings(self) -> ModelSettings:
        chosen = self.cleaned_data
        return ModelSettings(
            api=Api(chosen["connection"].api),
            name=chosen["model"],
            address=chosen["connection"].base_url,
            token_field=chosen["token_field"] or "max_tokens",
            **{name: chosen[name] for name in ("temperature", "max_tokens", "extra", "input_price", "output_price")},
        )
