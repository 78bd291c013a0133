"""How a project's records use the codebook: counts, examples, and how well it fits."""

from collections import Counter
from dataclasses import dataclass
from io import BytesIO

from django.db.models import Count, Max, QuerySet
from PIL import Image, ImageOps

from accounts.models import Project
from annotation.evidence import evidence_of
from annotation.models import DataPoint
from annotation.pixels import image_for_crops, pixels_of
from annotation.review import final_points, validated_points
from benchmark.curation.table import Row, Table
from benchmark.stats import wilson
from taxonomy.codebook import NO_LEAF_FITS, Codebook, Leaf

CELL_WIDTH, CELL_HEIGHT, GAP = 240, 180, 8


@dataclass
class Share:
    count: int
    of: int

    @property
    def value(self) -> float:
        return self.count / self.of

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.count, self.of)


@dataclass
class Fit:
    in_scope: Share
    """Those with a leaf, of those with a leaf or "no leaf fits"."""
    overall: Share
    """The same, with out-of-scope claims counted as misses too."""
    misfits: int
    out_of_scope: int
    unplaced: int
    """Their leaf was split or retired. They are in neither share."""
    unused: list[Leaf]


def assigned_points(project: Project) -> QuerySet[DataPoint]:
    """Those that an annotator stands by, and that no reviewer has turned down."""
    return final_points(project).filter(state__in=[DataPoint.State.SUBMITTED, DataPoint.State.VALIDATED])


def count_by_label(points: QuerySet[DataPoint]) -> Counter[str]:
    counts = Counter[str]()
    # Grouping by state too follows an index, and so needs no sorting.
    for _, leaf, reason, count in points.values_list("state", "leaf", "reason").annotate(count=Count("*")).order_by():
        counts[leaf or reason] += count
    return counts


def fit_of(counts: Counter[str], codebook: Codebook) -> Fit:
    fitting, misfits = sum(counts[key] for key in codebook.leaf_by_key), counts[NO_LEAF_FITS.key]
    out_of_scope = sum(counts[reason.key] for reason in codebook.reasons)
    placed = fitting + misfits + out_of_scope
    unused = [leaf for leaf in codebook.leaves if not counts[leaf.key]]
    shares = Share(fitting, fitting + misfits), Share(fitting, placed)
    return Fit(*shares, misfits, out_of_scope, counts.total() - placed, unused)


def fit_table(counts: Counter[str], codebook: Codebook) -> Table:
    kinds = {"leaf": codebook.leaves, "misfit": [NO_LEAF_FITS], "out of scope": codebook.reasons}
    rows: list[Row] = [[kind, entry.name, counts[entry.key]] for kind, entries in kinds.items() for entry in entries]
    rows += [["split or retired", former.name, counts[former.key]] for former in codebook.former if counts[former.key]]
    return Table(["kind", "name", "data points"], rows)


def showable_points(project: Project) -> QuerySet[DataPoint]:
    """Any member may see these as examples."""
    return validated_points(project).filter(reason="").exclude(paper__in=project.papers.filter(opted_out=True))


def latest_examples(project: Project) -> dict[str, DataPoint]:
    """One for each leaf that has any."""
    latest = showable_points(project).values("leaf").annotate(latest=Max("pk")).values_list("latest", flat=True)
    points = DataPoint.objects.filter(pk__in=list(latest)).only("leaf", "fingerprint", "methods", "claim")
    return {point.leaf: point for point in points}


def examples_of(project: Project, leaf: str, most: int) -> list[DataPoint]:
    """The latest, each from another paper."""
    by_paper = showable_points(project).filter(leaf=leaf).values("paper").annotate(latest=Max("pk"))
    latest = by_paper.order_by("-latest").values_list("latest", flat=True)[:most]
    return list(DataPoint.objects.filter(pk__in=list(latest)).select_related("paper").order_by("-pk"))


def example_picture(point: DataPoint) -> bytes:
    """The winner's crop on the left and the first rival's on the right, as WebP."""
    evidence, figure = evidence_of(point.sheet.parsed)[point.key], point.sheet.figure
    pixels = pixels_of(image_for_crops(figure, evidence.crops), figure.bounds)
    picture = Image.new("RGBA", (2 * CELL_WIDTH + GAP, CELL_HEIGHT))
    for index, tile in enumerate(evidence.candidates[:2]):
        crop = pixels.cut(tile.box, tile.masks).convert("RGBA")
        cell = ImageOps.pad(crop, (CELL_WIDTH, CELL_HEIGHT), centering=(1 - index, 0.5))
        picture.paste(cell, (index * (CELL_WIDTH + GAP), 0))
    picture.save(file := BytesIO(), "WEBP", quality=88, method=1)
    return file.getvalue()
