from django import forms
from django.contrib.auth.forms import UserCreationForm
from django.http import QueryDict

from accounts.models import Project, Role, User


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


class ProjectForm(forms.ModelForm[Project]):
    class Meta:
        model = Project
        fields = ["name", "mode"]
        labels = {"name": "Project name", "mode": "Who reviews"}
        widgets = {"mode": forms.RadioSelect}


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=lambda value: Role(int(value)))
