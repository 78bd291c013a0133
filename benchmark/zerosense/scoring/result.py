"""A run's scores, as they are stored and shown."""

from enum import StrEnum
from typing import Any

import msgspec

from accounts.errors import RefusedError
from benchmark.zerosense.families import FAMILIES
from benchmark.zerosense.recipe import Condition
from benchmark.zerosense.scoring.measures import Measure
from papers.text import count_of

PIXELS_PER_EM, REPORTED = "em", "reported"
AXES = {
    PIXELS_PER_EM: "Pixels per em",
    **{key: f"Compression ratio ({family.name})" for key, family in FAMILIES.items()},
    REPORTED: "Compression ratio (the server's token counts)",
}
LEGIBLE_EM = 10


class Status(StrEnum):
    READ = "read"
    CUT_OFF = "cut_off"
    EMPTY = "empty"
    REFUSED = "refused"
    FAILED = "failed"
    MISSING = "missing"

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()

    @property
    def is_scored(self) -> bool:
        """Otherwise the page counts as 0."""
        return self in {Status.READ, Status.CUT_OFF}


class Scoring(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Choices that can be changed without reading a page again."""

    axis: str = PIXELS_PER_EM
    legible_em: float = LEGIBLE_EM
    """ZeroSense pages with at least this many pixels per em calibrate raw OCR."""

    def __post_init__(self) -> None:
        if self.axis not in AXES:
            raise RefusedError(f"There is no axis “{self.axis}”. Choose from {', '.join(AXES)}.")
        if not 1 <= self.legible_em <= 200:
            raise RefusedError(f"The legible size must be from 1 to 200 pixels per em, not {self.legible_em:g}.")


class Estimate(msgspec.Struct):
    value: float
    interval: tuple[float, float] | None
    """95%. None where resampling would only feign certainty: there is one pair, or all score alike."""
    flag: str = ""
    """Why the value is out of its range."""


class Point(msgspec.Struct):
    """One step of the sweep. Lengths and counts of tokens are means over its pairs."""

    step: float
    label: str
    x: float
    side: float
    em: float
    vision_tokens: float | None
    statuses: dict[Status, int]
    """Of the pages that were not read to their end."""

    @property
    def shortfall(self) -> str:
        return in_words(self.statuses)


class Row(msgspec.Struct):
    scores: dict[Condition, Estimate]
    prior: Estimate
    raw: Estimate | None
    k: Estimate | None
    """None without a calibration, or where raw OCR is not above 0."""

    @property
    def flags(self) -> str:
        return "; ".join(each.flag for each in (self.prior, self.raw, self.k) if each and each.flag)


class Curve(msgspec.Struct):
    rows: list[Row]
    """One for each point."""
    line: tuple[float, float] | None
    """Raw OCR's intercept and slope."""


class Calibration(msgspec.Struct):
    pages: int
    least_x: float
    most_x: float
    has_slope: bool


class Result(msgspec.Struct):
    pairs: int
    sampler: str
    scoring: Scoring
    text_tokens: str
    """The tokenizer that counted them, or nothing where they are estimated."""
    points: list[Point]
    curves: dict[Measure, Curve]
    calibration: Calibration | None
    warnings: list[str]

    @property
    def axis_label(self) -> str:
        return AXES[self.scoring.axis]

    @property
    def shortfall(self) -> str:
        return in_words({each: sum(point.statuses.get(each, 0) for point in self.points) for each in Status})

    @property
    def notes(self) -> list[str]:
        counted = f"counted by {self.text_tokens}" if self.text_tokens else "estimated from word frequencies"
        ratio = f"A ratio is the natural twin's text tokens ({counted}) ÷ the image's vision tokens."
        failures = "Empty, refused, failed and missing pages score 0; cut-off ones are scored as they stand."
        return [f"ZeroSense text: {self.sampler}.", *[ratio] * self.is_by_ratio, *[failures] * bool(self.shortfall)]

    @property
    def is_by_ratio(self) -> bool:
        return self.scoring.axis != PIXELS_PER_EM

    def as_record(self) -> dict[str, Any]:
        """For JSON, with each measure's calibration in words."""
        record: dict[str, Any] = msgspec.to_builtins(self)
        for measure in Measure:
            record["curves"][measure]["calibration"] = self.calibration_of(measure)
        return record

    def calibration_of(self, measure: Measure) -> str:
        """Shown wherever K is."""
        legible = f"{self.scoring.legible_em:g} or more pixels per em"
        calibration, line = self.calibration, self.curves[measure].line
        if calibration is None or line is None:
            return (
                f"There is no K, because no ZeroSense page with {legible} was read to its end, so raw OCR cannot be "
                "calibrated. Add a larger size to the sweep, or score again with a lower legible size."
            )
        x, (intercept, slope) = "ratio" if self.is_by_ratio else "pixels per em", line
        pages = f"the {count_of(calibration.pages, 'fully read ZeroSense page')} with {legible}"
        fit, reach = f"{intercept:.4f}, the mean of", "It has no slope, because no page is legible at two sizes."
        if calibration.has_slope:
            fit = f"{intercept:.4f} {'−' if slope < 0 else '+'} {abs(slope):.5f} × {x}, the least-squares line through"
            reach = f"They span {calibration.least_x:.1f} to {calibration.most_x:.1f}; the rest is extrapolated."
        return f"Raw OCR = {fit} {pages}. {reach} Size stands in for the paper's human judges of legibility."


def in_words(statuses: dict[Status, int]) -> str:
    return ", ".join(f"{statuses[each]:,} {each.label.lower()}" for each in Status if statuses.get(each))
