from typing import Any

from django import forms

from accounts.access import Access
from papers.intake.details_table import EARLIEST_YEAR, LATEST_YEAR, task_type_of
from papers.models import Page, Paper
from papers.task_types import TASK_TYPES

MIN_FIGURE_SIDE = 10


class PaperForm(forms.ModelForm[Paper]):
    year = forms.IntegerField(required=False, min_value=EARLIEST_YEAR, max_value=LATEST_YEAR)
    task_type = forms.CharField(required=False, max_length=100, widget=forms.TextInput(attrs={"list": "task-types"}))
    task_names = tuple(TASK_TYPES.values())

    class Meta:
        model = Paper
        fields = ["title", "venue", "year", "task_type", "licence"]
        widgets = {"title": forms.Textarea(attrs={"rows": 3})}

    def clean_task_type(self) -> str:
        return task_type_of(self.cleaned_data["task_type"])

    def save_by(self, access: Access) -> None:
        self.instance.save(update_fields=self.Meta.fields)
        access.log("paper.changed", paper=self.instance.key, fields=self.changed_data)


class RegionForm(forms.Form):
    number = forms.CharField(max_length=20, label="Figure number", help_text="As printed, such as 5 or S2.")
    caption = forms.CharField(max_length=10_000, required=False, widget=forms.Textarea(attrs={"rows": 7}))
    left = forms.FloatField(min_value=0)
    top = forms.FloatField(min_value=0)
    right = forms.FloatField()
    bottom = forms.FloatField()

    def __init__(self, *args: Any, page: Page, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.page = page

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.errors:
            data["box"] = (
                data["left"],
                data["top"],
                min(data["right"], self.page.width),
                min(data["bottom"], self.page.height),
            )
            left, top, right, bottom = data["box"]
            if min(right - left, bottom - top) < MIN_FIGURE_SIDE:
                raise forms.ValidationError("That box is too small. Drag across the whole figure.")
        return data
