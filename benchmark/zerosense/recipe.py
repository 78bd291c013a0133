"""Everything that decides a suite's pages. The same recipe and files give the same bytes."""

import re
from enum import StrEnum

import msgspec

from accounts.errors import RefusedError
from benchmark.zerosense.families import FAMILIES

FULL_SIDE = 1280
SIDES = (32, 4096)
RATIOS = (0.1, 100)
MAX_PAGES = 100_000
MAX_STEPS = 12
POINTS_PER_INCH = 72
FREQUENCY_SAMPLER = "word-frequency approximation"
FULL_SIZE = 0
"""The only step of a suite that has no sweep."""


class Source(StrEnum):
    BUILT_IN = "built-in"
    PAPERS = "papers"
    FILES = "files"


class Condition(StrEnum):
    """The ladder, from the text that is easiest to guess to the hardest."""

    NATURAL = "natural"
    SHUFFLED = "shuffled"
    ZEROSENSE = "zerosense"
    LETTERS = "letters"

    @property
    def label(self) -> str:
        return CONDITION_LABELS[self]


CONDITION_LABELS = {
    Condition.NATURAL: "Natural",
    Condition.SHUFFLED: "Shuffled words",
    Condition.ZEROSENSE: "ZeroSense",
    Condition.LETTERS: "Random letters",
}


class Language(StrEnum):
    ENGLISH = "en"
    CHINESE = "zh"


class Font(StrEnum):
    SANS = "sans"
    SERIF = "serif"
    MONO = "mono"


class Sweep(StrEnum):
    SIDES = "sides"
    RATIOS = "ratios"


class PageStyle(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """For text that comes with no layout. Lengths are in points; the defaults hold about 700 words in 1280 px."""

    width: float = 640
    height: float = 640
    margin: float = 32
    font_size: float = 11
    line_height: float = 14
    dpi: float = 144

    def __post_init__(self) -> None:
        _require("The dpi", self.dpi, 18, 600)
        _require("The page's width in pixels", self.pixels(self.width), *SIDES)
        _require("The page's height in pixels", self.pixels(self.height), *SIDES)
        _require("The font size in pixels", self.pixels(self.font_size), 4, 200)
        _require("The line height", self.line_height, self.font_size, 5 * self.font_size)
        _require("The margin", self.margin, 0, max(0, (min(self.width, self.height) - 2 * self.line_height) / 2))

    def pixels(self, points: float) -> float:
        return points * self.dpi / POINTS_PER_INCH


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    source: Source = Source.BUILT_IN
    pages: int = 20
    """The most pairs to make."""
    seed: int = 0
    language: Language = Language.ENGLISH
    """Of the built-in prose. Other pages have the language of their own text."""
    font: Font = Font.SANS
    style: PageStyle = msgspec.field(default_factory=PageStyle)
    inpaint: bool = False
    model: str = ""
    """A Hugging Face causal model. Without one, word frequencies stand in for its probabilities."""
    tau: float = 1e-6
    shuffled: bool = False
    letters: bool = False
    sweep: Sweep = Sweep.SIDES
    steps: tuple[float, ...] = ()
    """Image sides in pixels, or compression ratios."""
    family: str = "deepseek-ocr"
    """Whose tokens a sweep over ratios counts."""
    tokenizers: dict[str, str] = {}
    """A Hugging Face tokenizer for each family whose text tokens are to be counted, not estimated."""

    def __post_init__(self) -> None:
        _require("The number of pages", self.pages, 1, MAX_PAGES)
        _require("The seed", self.seed, 0, 2**31)
        _require("Tau", self.tau, 1e-30, 1)
        _require("The number of steps", len(self.steps), 0, MAX_STEPS)
        for step in self.steps:
            if self.sweep == Sweep.RATIOS:
                _require("A compression ratio", step, *RATIOS)
            else:
                _require("A side in pixels", step, *SIDES)
                if step != int(step):
                    raise RefusedError(f"A side is a whole number of pixels, and {step:g} is not.")
            if step != round(step, 2):
                raise RefusedError(f"Give a compression ratio to two decimal places at most, not {step}.")
        if self.sweep == Sweep.RATIOS and not self.steps:
            raise RefusedError("Give at least one compression ratio.")
        if unknown := {self.family, *self.tokenizers} - FAMILIES.keys():
            raise RefusedError(f"There is no model family “{min(unknown)}”. Choose from {', '.join(FAMILIES)}.")

    @property
    def sampler(self) -> str:
        return self.model or FREQUENCY_SAMPLER

    @property
    def conditions(self) -> list[Condition]:
        optional = {Condition.SHUFFLED: self.shuffled, Condition.LETTERS: self.letters}
        return [condition for condition in Condition if optional.get(condition, True)]

    @property
    def ordered_steps(self) -> list[float]:
        """From the least compressed to the most."""
        return sorted(set(self.steps), reverse=self.sweep == Sweep.SIDES) or [FULL_SIZE]

    @property
    def images_per_pair(self) -> int:
        return len(self.conditions) * len(self.ordered_steps)

    @property
    def canvas_side(self) -> int:
        """At which source pages are set, so that no step has to enlarge them."""
        return int(max([FULL_SIDE, *self.steps]))

    @property
    def needs_ml(self) -> bool:
        return bool(self.model or self.tokenizers)

    def step_label(self, step: float) -> str:
        if step == FULL_SIZE:
            return "Full size"
        return f"{step:g} px" if self.sweep == Sweep.SIDES else f"Target {step:g}×"

    def page_id(self, pair: int, condition: str, step: float) -> str:
        size = "full" if step == FULL_SIZE else f"{step:g}{'px' if self.sweep == Sweep.SIDES else 'x'}"
        return f"{pair:05}-{condition}-{size}"


def steps_in(text: str) -> tuple[float, ...]:
    """From a list as people type it."""
    if re.search(r"[\s;]", text.strip()) and (found := re.search(r"\d+,\d+", text)):
        raise RefusedError(f"“{found[0]}” can be read in two ways. Write lists like 2.5, 5, 1280.")
    try:
        return tuple(float(word) for word in re.split(r"px|[\s,;x×]", text.lower()) if word)
    except ValueError:
        raise RefusedError(f"“{text[:60]}” is not a list of numbers, such as 1280, 640.") from None


def _require(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise RefusedError(f"{name} must be from {least:,.10g} to {most:,.10g}, not {value:,.10g}.")
