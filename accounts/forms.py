from typing import Any

from django import forms
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
from django.http import QueryDict

from accounts.errors import RefusedError
from accounts.models import Project, Role, User


def checked(form: forms.BaseForm) -> dict[str, Any]:
    """Its values. For commands and small forms, which have no page of their own to show faults on."""
    if not form.is_valid():
        labels = {field.name: f"{field.label}: " for field in form}
        raise RefusedError(" ".join(f"{labels.get(name, '')}{errors[0]}" for name, errors in form.errors.items()))
    return form.cleaned_data


class NewAccountForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": "Your teammates see this name."}

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data)
        self.fields["password1"].help_text = "At least 8 characters."
        self.fields["password2"].label = "Password again"
        self.fields["password2"].help_text = ""


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, user: User, data: QueryDict | None) -> None:
        super().__init__(user, data)
        self.fields["new_password1"].help_text = "At least 8 characters."
        self.fields["new_password2"].label = "New password again"
        self.fields["new_password2"].help_text = ""


class TokenForm(forms.Form):
    name = forms.CharField(max_length=60, label="What it is for", help_text="Such as “upload script on the cluster”.")


class ProjectForm(forms.ModelForm[Project]):
    class Meta:
        model = Project
        fields = ["name", "mode"]
        labels = {"name": "Project name", "mode": "Who reviews"}
        widgets = {"mode": forms.RadioSelect}


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=lambda value: Role(int(value)))
