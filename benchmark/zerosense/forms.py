from typing import Any, cast

from django import forms
from django.core.files.uploadedfile import UploadedFile

from accounts.access import Access
from benchmark.providers.choosing import ModelChoiceForm
from benchmark.zerosense.families import FAMILIES
from benchmark.zerosense.inputs import INPUT_BY_SUFFIX
from benchmark.zerosense.models import MAX_NAME_LENGTH
from benchmark.zerosense.readers import ModelReader, Preset
from benchmark.zerosense.recipe import Font, Language, PageStyle, Recipe, Source, Sweep, steps_in
from benchmark.zerosense.scoring.result import AXES
from benchmark.zerosense.scoring.transcriptions import JSON_SUFFIXES
from benchmark.zerosense.suites import Upload

FIRST_RECIPE = Recipe(pages=10, steps=(1280, 640, 512, 384, 288))
SOURCES = {
    Source.BUILT_IN: "Built-in prose, in a plain layout",
    Source.PAPERS: "Pages of this project's PDFs",
    Source.FILES: "My own files",
}
STYLE = PageStyle.__struct_fields__
PLAIN_FIELDS = ("source", "pages", "seed", "language", "font", "inpaint", "model", "tau", "shuffled", "letters")


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[Upload]:
        return list(map(upload_of, data or []))


class SuiteForm(forms.Form):
    """`Recipe` checks the ranges."""

    name = forms.CharField(max_length=MAX_NAME_LENGTH, required=False)
    pages = forms.IntegerField(label="Pairs, at most")
    seed = forms.IntegerField()
    source = forms.TypedChoiceField(label="Layouts from", choices=SOURCES, coerce=Source, widget=forms.RadioSelect)
    uploads = FilesField(required=False, widget=FilesInput(attrs={"accept": ",".join(INPUT_BY_SUFFIX)}))
    language = forms.TypedChoiceField(choices={each: each.name.title() for each in Language}, coerce=Language)
    font = forms.TypedChoiceField(choices={each: each.title() for each in Font}, coerce=Font)
    inpaint = forms.BooleanField(
        label="Draw on the source page, with its text removed",
        required=False,
        help_text="Otherwise on a blank canvas. Lettering inside pictures stays, and is not in the ground truth.",
    )
    width = forms.FloatField()
    height = forms.FloatField()
    margin = forms.FloatField()
    font_size = forms.FloatField()
    line_height = forms.FloatField()
    dpi = forms.FloatField(label="Dots per inch")

    model = forms.CharField(
        label="Language model",
        max_length=200,
        required=False,
        help_text="A causal model on Hugging Face; the paper's is Qwen/Qwen2.5-7B. It needs the ml extra. "
        "Without one, word frequencies approximate its probabilities, and the suite is marked so.",
    )
    tau = forms.FloatField(widget=forms.TextInput, help_text="Use 1e-05 with a small model.")
    shuffled = forms.BooleanField(label="Add a twin of shuffled words", required=False)
    letters = forms.BooleanField(label="Add one of random letters", required=False)

    sweep = forms.TypedChoiceField(
        label="Sweep over", choices={Sweep.SIDES: "Sides in pixels", Sweep.RATIOS: "Compression ratios"}, coerce=Sweep
    )
    steps = forms.CharField(
        max_length=200, required=False, help_text="Such as 1280, 640, 512, or ratios such as 2.5, 5, 10."
    )
    family = forms.ChoiceField(
        label="Model family",
        choices={key: each.name for key, each in FAMILIES.items()},
        help_text="Whose tokens a ratio counts.",
    )
    tokenizer = forms.CharField(
        label="Its tokenizer", max_length=200, required=False, help_text="On Hugging Face. Else tokens are estimated."
    )

    def __init__(self, data: Any, files: Any, like: Recipe) -> None:
        initial = {
            **{name: getattr(like, name) for name in (*PLAIN_FIELDS, "sweep", "family")},
            **{name: f"{getattr(like.style, name):g}" for name in STYLE},
            "tau": f"{like.tau:g}",
            "steps": ", ".join(f"{step:g}" for step in like.steps),
            "tokenizer": like.tokenizers.get(like.family, ""),
        }
        super().__init__(data, files, initial=initial)

    def recipe(self) -> Recipe:
        chosen = self.cleaned_data
        return Recipe(
            **{name: chosen[name] for name in (*PLAIN_FIELDS, "sweep", "family")},
            style=PageStyle(**{name: chosen[name] for name in STYLE}),
            steps=steps_in(chosen["steps"]),
            tokenizers={chosen["family"]: chosen["tokenizer"]} if chosen["tokenizer"] else {},
        )


class BudgetForm(forms.Form):
    budget = forms.FloatField(label="Budget ($)", required=False, min_value=0.01, max_value=10**6)


class ModelReaderForm(ModelChoiceForm, BudgetForm):
    prompt = forms.CharField(max_length=4000, widget=forms.Textarea(attrs={"rows": 2}))
    name = forms.CharField(label="Name of the run", max_length=MAX_NAME_LENGTH, required=False)
    fresh = forms.BooleanField(label="Ask again what the cache could answer", required=False)

    def __init__(self, access: Access, data: Any, preset: Preset) -> None:
        super().__init__(access, data, initial=preset._asdict())

    def reader(self) -> ModelReader:
        return ModelReader(self.settings(), *(self.cleaned_data[name] for name in ("prompt", "budget", "fresh")))


class TranscriptionsForm(forms.Form):
    prefix = "upload"
    file = forms.FileField(widget=forms.FileInput(attrs={"accept": ",".join([*JSON_SUFFIXES, ".zip"])}))
    name = forms.CharField(label="Name of the reader", max_length=MAX_NAME_LENGTH, required=False)


class ScoringForm(forms.Form):
    axis = forms.ChoiceField(label="Against", choices=AXES)
    legible_em = forms.FloatField(label="Legible from (pixels per em)", min_value=1, max_value=200)


def upload_of(file: UploadedFile) -> Upload:
    return Upload(file.name or "", cast(Any, file), file.size or 0)
