"""Collecting the validated data points that a release can use."""

from collections import Counter
from collections.abc import Callable

from accounts.models import Project
from annotation.checks import check_points
from annotation.pixels import image_for_crops
from annotation.review import validated_points
from benchmark.releases.questions import OUT_OF_SCOPE, Record, Source
from taxonomy.codebook import Codebook


def validated_records(
    project: Project, codebook: Codebook, progress: Callable[[int, int], None]
) -> tuple[list[Record], Counter[str]]:
    """Also returns how many were dropped for each reason. Gates run again, as a figure or codebook may have changed."""
    records, dropped = [], Counter[str]()
    for row, evidence, findings in check_points(validated_points(project), codebook, progress):
        if row.reason:
            dropped[OUT_OF_SCOPE] += 1
        elif failures := row.unwaived(findings):
            dropped[f"Stopped by the gate {failures[0].gate}"] += 1
        else:
            figure = row.sheet.figure
            place = f"{figure.document.file} {figure.page}" if figure.document else figure.image
            image = image_for_crops(figure, evidence.crops)
            source = Source(figure.paper.key, figure.paper.title, place, image, figure.bounds)
            records.append(Record(row.pk, source, evidence, row.sheet.is_generated, row.self_reviewed))
    return records, dropped
