from typing import Any

import msgspec
from django import forms

from accounts.access import Access
from benchmark.judging.catalogue import catalogue_of
from benchmark.judging.models import NAME_LENGTH, Judge, Run
from benchmark.judging.protocols import Preset
from benchmark.judging.recipes import CONTROLS, SETS, Order, Slice
from benchmark.judging.runs import baseline_on
from benchmark.providers.choosing import ModelChoiceForm
from benchmark.releases.models import Release

PROTOCOLS = {
    Preset.OURS.value: "Ours: each composite as it was released",
    Preset.PAPER.value: "The paper's: bench layout, no references, asks again",
}


class BudgetForm(forms.Form):
    budget = forms.FloatField(
        label="Budget in $", required=False, min_value=0, max_value=10**6, help_text="For each judge. It pauses there."
    )


class JudgeForm(ModelChoiceForm):
    name = forms.CharField(
        label="Shown as", max_length=NAME_LENGTH, required=False, help_text="Empty for its own name."
    )
    billions = forms.FloatField(
        label="Billions of parameters", required=False, min_value=0.001, max_value=10**5, help_text="If you know."
    )

    def __init__(self, access: Access, data: Any, judge: Judge) -> None:
        initial = {}
        if judge.pk:
            model = msgspec.structs.asdict(judge.model)
            initial = model | {"model": model["name"], "name": judge.name, "billions": judge.billions}
            initial["connection"] = judge.connection_id
        super().__init__(access, data, initial=initial)
        self.fields["model"].disabled = self.fields["connection"].disabled = judge.adapter_id is not None


class RunForm(BudgetForm):
    judges = forms.ModelMultipleChoiceField(Judge.objects.none(), required=False)
    baselines = forms.TypedMultipleChoiceField(coerce=Run.Kind, required=False)
    set = forms.ChoiceField(
        label="Questions", required=False, choices={"": "All; for a tuned judge, the test side", **SETS}
    )
    axis = forms.ChoiceField(required=False)
    leaf = forms.ChoiceField(required=False)
    sample = forms.IntegerField(label="A sample of", required=False, min_value=1, max_value=10**7)
    seed = forms.IntegerField(label="Its seed", required=False, min_value=0, max_value=2**31, initial=0)
    protocol = forms.ChoiceField(choices=PROTOCOLS, required=False)
    controls = forms.MultipleChoiceField(choices=CONTROLS, required=False, widget=forms.CheckboxSelectMultiple)
    fresh = forms.BooleanField(label="Call again even where a reply is cached", required=False)

    def __init__(self, access: Access, release: Release, data: Any) -> None:
        super().__init__(data)
        self.all_judges = access.project.judges.select_related("connection", "adapter")
        self.open_baselines = [kind for kind in Run.BASELINES if not baseline_on(release, kind)]
        fields: dict[str, Any] = self.fields
        fields["judges"].queryset = self.all_judges
        fields["baselines"].choices = [(kind.value, kind.label) for kind in Run.BASELINES]
        for by in ("axis", "leaf"):
            fields[by].choices = [("", "Any"), *((name, name) for name in catalogue_of(release).by[by].names)]

    def order(self) -> Order:
        chosen = self.cleaned_data
        return Order(
            Slice(chosen["set"] or None, chosen["axis"], chosen["leaf"], chosen["sample"], chosen["seed"] or 0),
            Preset(chosen["protocol"] or Preset.OURS),
            tuple(chosen["controls"]),
            chosen["budget"],
            chosen["fresh"],
        )
