"""Collecting the validated data points that a release can use."""

from collections import Counter
from collections.abc import Callable
from itertools import groupby

from accounts.models import Project
from annotation import gates
from annotation.checks import setting_of
from annotation.evidence import evidence_of
from annotation.models import DataPoint
from annotation.previews import image_for_crops
from benchmark.releases.questions import Record, Source
from taxonomy.codebook import Codebook

SHEETS_PER_QUERY = 100
OUT_OF_SCOPE = "Out of scope"


def validated_records(
    project: Project, codebook: Codebook, progress: Callable[[int, int], None]
) -> tuple[list[Record], Counter[str]]:
    """Also returns how many were dropped for each reason. Gates run again, as a figure or codebook may have changed."""
    validated = project.data_points.filter(state=DataPoint.State.VALIDATED)
    sheet_ids = sorted(set(validated.values_list("sheet", flat=True)))
    records, dropped = [], Counter[str]()
    for start in range(0, len(sheet_ids), SHEETS_PER_QUERY):
        progress(start, len(sheet_ids))
        # One query reads each state with the content that it is about, so an edit cannot come between them.
        points = validated.filter(sheet__in=sheet_ids[start : start + SHEETS_PER_QUERY]).order_by("sheet", "key")
        points = points.select_related("sheet__figure__paper").defer("sheet__figure__proposals")
        for sheet, rows in groupby(points, key=lambda point: point.sheet):
            figure, content = sheet.figure, sheet.parsed
            setting, evidence_by_key = setting_of(figure, content, codebook), evidence_of(content)
            place = f"{figure.document.file} {figure.page}" if figure.document else figure.image
            image = image_for_crops(figure, content.crops)
            source = Source(figure.paper.key, figure.paper.title, place, image, figure.bounds)
            for row in rows:
                evidence = evidence_by_key[row.key]
                if row.reason:
                    dropped[OUT_OF_SCOPE] += 1
                elif blocker := next((finding for finding in gates.check(evidence, setting) if finding.blocks), None):
                    dropped[f"Blocked by the gate {blocker.gate}"] += 1
                else:
                    generated = sheet.author_id is None
                    records.append(
                        Record(
                            row.pk, source, evidence, generated, not generated and row.reviewer_id == sheet.author_id
                        )
                    )
    return records, dropped
