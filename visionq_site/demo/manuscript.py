"""The words of a demo paper and the plan of its figures, as written in `texts/`."""

from importlib.resources import files

import msgspec


class DemoClaim(msgspec.Struct, forbid_unknown_fields=True):
    text: str
    """A sentence, exactly as in the paper."""
    examples: list[int]
    """The groups of the panels that it is about."""
    winner: str
    rivals: list[str]
    leaf: str | None = None
    reason: str | None = None


class Comparison(msgspec.Struct, forbid_unknown_fields=True):
    """One figure: a row for each scene, and a column for the input, each method and the reference."""

    experiment: str
    scenes: list[str]
    columns: list[str]
    """Labels as printed, from the input to the reference."""
    caption: str
    opening: str
    """The sentence that introduces the figure; its claims complete the paragraph."""
    claims: list[DemoClaim]


class Manuscript(msgspec.Struct, forbid_unknown_fields=True):
    title: str
    proposed: str
    """The method that the paper argues for."""
    abstract: str
    introduction: str
    method: str
    conclusion: str
    comparisons: tuple[Comparison, Comparison]
    text_columns: int = 2
    labels_above: bool = False
    chart: bool = False
    """Whether a last figure plots the measured PSNR of the second experiment."""


def read_manuscripts() -> dict[str, Manuscript]:
    """By the stem of the file's name, in alphabetical order."""
    paths = sorted((files("visionq_site.demo") / "texts").iterdir(), key=lambda path: path.name)
    return {path.name.removesuffix(".toml"): msgspec.toml.decode(path.read_bytes(), type=Manuscript) for path in paths}
