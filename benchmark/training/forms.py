import msgspec
from django import forms

from benchmark.providers.choosing import OptionsField
from benchmark.training.pairs import Orders
from benchmark.training.recipes import DEFAULT_BASE, PRESETS, Recipe

ORDERS = {Orders.CYCLIC.value: "Every cyclic order", Orders.SWAP.value: "One swap", Orders.NONE.value: "As released"}
RECIPES = {
    "revised": "The authors' second: rate 2e-5, decoder and vision tower, every cyclic order",
    "paper": "The paper's: rate 5e-6, decoder only, one swap",
}


class TrainingForm(forms.Form):
    """An empty field takes the recipe's value."""

    base_model = forms.CharField(
        max_length=200, initial=DEFAULT_BASE, help_text="Its name on Hugging Face, or a folder on the training worker."
    )
    name = forms.CharField(label="Shown as", max_length=200, required=False)
    preset = forms.ChoiceField(label="Recipe", choices=RECIPES, initial="revised", widget=forms.RadioSelect)
    orders = forms.ChoiceField(label="Option orders", required=False, choices={"": "The recipe's", **ORDERS})
    learning_rate = forms.FloatField(required=False, min_value=1e-9, max_value=1)
    epochs = forms.FloatField(required=False, min_value=0.001, max_value=100)
    max_steps = forms.IntegerField(label="Or steps", required=False, min_value=1, max_value=10**6)
    pairs_per_step = forms.IntegerField(label="Pairs a step", required=False, min_value=1, max_value=4096)
    max_tokens = forms.IntegerField(label="Token limit", required=False, min_value=1, max_value=10**6)
    seed = forms.IntegerField(required=False, min_value=0, max_value=2**31)
    processor_options = OptionsField(help_text='JSON, such as {"do_image_splitting": false} for SmolVLM.')

    def recipe(self) -> tuple[Recipe, Orders]:
        chosen = self.cleaned_data
        recipe, orders = PRESETS[chosen["preset"]]
        changes = {name: chosen[name] for name in Recipe.__struct_fields__ if chosen.get(name) is not None}
        return msgspec.structs.replace(recipe, **changes), Orders(chosen["orders"] or orders)
