"""What a suite's pages come to, gathered pair by pair in bounded memory."""

from collections import Counter, defaultdict
from importlib.metadata import version
from itertools import accumulate

import msgspec

from benchmark.zerosense.families import FAMILIES
from benchmark.zerosense.made import MadePair
from benchmark.zerosense.recipe import Condition, Recipe

PACKAGES = ("visionq-workbench", "pillow", "opencv-python-headless", "pymupdf", "wordfreq", "pyspellchecker")
"""Those whose version can change a page."""


class Sampling(msgspec.Struct):
    words: int
    distinct: int
    relaxed: int
    """Words for which tau had to be raised."""
    smallest_pool: int
    median_pool: int
    highest_probability: float

    def __str__(self) -> str:
        relaxed = f"Tau was relaxed for {self.relaxed:,} of them" if self.relaxed else "Tau was never relaxed"
        return (
            f"{self.words:,} words were drawn, {self.distinct:,} of them distinct, from a median pool of "
            f"{self.median_pool:,} (the smallest was {self.smallest_pool:,}). {relaxed}, and the highest "
            f"probability is {self.highest_probability:.3g}."
        )


class Step(msgspec.Struct):
    """Means over the natural pages."""

    step: float
    side: float
    em: float
    vision_tokens: dict[str, float]
    ratios: dict[str, float]


class Summary(msgspec.Struct):
    pairs: int
    images: int
    dropped_words: int
    text_tokens: dict[Condition, dict[str, float]]
    """The mean for a page, by model family."""
    steps: list[Step]
    bins: dict[Condition, dict[int, int]]
    sampling: Sampling
    font_sha256: str
    versions: dict[str, str]


class Summing:
    def __init__(self, recipe: Recipe) -> None:
        self.pairs = 0
        self._recipe, self._font = recipe, ""
        self._dropped = self._relaxed = 0
        self._highest = 0.0
        self._words: set[str] = set()
        self._pools: Counter[int] = Counter()
        self._bins: defaultdict[Condition, Counter[int]] = defaultdict(Counter)
        self._text_tokens: defaultdict[Condition, Counter[str]] = defaultdict(Counter)
        self._sums: defaultdict[tuple[float, str, str], float] = defaultdict(float)

    def add(self, pair: MadePair) -> None:
        self.pairs += 1
        self._dropped, self._font = self._dropped + pair.dropped, pair.font_sha256
        for twin in pair.twins:
            self._text_tokens[twin.condition].update(twin.text_tokens)
            if twin.bins:
                self._bins[twin.condition].update(twin.bins)
            if twin.draws:
                words, probabilities, pools, relaxations, _ = zip(*twin.draws, strict=True)
                self._words.update(words)
                self._pools.update(pools)
                self._relaxed += sum(map(bool, relaxations))
                self._highest = max(self._highest, *probabilities)
        natural = pair.twins[0]
        for page in natural.pages:
            self._sums[page.step, "side", ""] += page.side
            self._sums[page.step, "em", ""] += page.em
            for key, family in FAMILIES.items():
                self._sums[page.step, "tokens", key] += (tokens := family.vision_tokens(page.side))
                self._sums[page.step, "ratio", key] += natural.text_tokens[key] / tokens

    def summary(self) -> Summary:
        recipe = self._recipe
        return Summary(
            pairs=self.pairs,
            images=self.pairs * recipe.images_per_pair,
            dropped_words=self._dropped,
            text_tokens={
                condition: {key: self._mean(sums[key]) for key in FAMILIES}
                for condition, sums in self._text_tokens.items()
            },
            steps=list(map(self._step, recipe.ordered_steps)),
            bins={condition: dict(sorted(bins.items())) for condition, bins in self._bins.items()},
            sampling=self._sampling(),
            font_sha256=self._font,
            versions={
                name: version(name) for name in (*PACKAGES, *(("torch", "transformers") if recipe.model else ()))
            },
        )

    def _step(self, step: float) -> Step:
        def mean(what: str, family: str = "") -> float:
            return self._mean(self._sums[step, what, family])

        tokens, ratios = ({key: mean(what, key) for key in FAMILIES} for what in ("tokens", "ratio"))
        return Step(step, mean("side"), mean("em"), tokens, ratios)

    def _sampling(self) -> Sampling:
        pools, words = sorted(self._pools), self._pools.total()
        passed = accumulate(self._pools[pool] for pool in pools)
        median = next((pool for pool, count in zip(pools, passed, strict=True) if 2 * count >= words), 0)
        return Sampling(words, len(self._words), self._relaxed, min(pools, default=0), median, self._highest)

    def _mean(self, total: float) -> float:
        return round(total / self.pairs, 3)
