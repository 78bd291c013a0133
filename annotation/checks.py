"""Runs the gates on stored sheets."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from django.db.models import QuerySet

from accounts.compiled import Compiled
from annotation import gates
from annotation.content import Content
from annotation.evidence import CONTEXT_ROLES, Evidence, evidence_of
from annotation.gates.duplicates import twin_key
from annotation.gates.gate import Finding, Setting, Twin
from annotation.models import DataPoint, Sheet
from annotation.pixels import Measurements, image_for_crops
from papers.models import Document, Figure
from papers.text import letters
from taxonomy.codebook import Codebook
from taxonomy.versions import current_version

SHEETS_PER_QUERY = 100


class Checked(NamedTuple):
    row: DataPoint
    evidence: Evidence
    findings: list[Finding]


def findings_of(sheet: Sheet, content: Content | None = None, codebook: Codebook | None = None) -> list[Finding]:
    """A caller that has the sheet's content or the current codebook at hand can pass them."""
    content = content or sheet.parsed
    if not content.points:
        return []
    measured = Measurements(sheet, content.crops)
    setting = _setting_of(sheet.figure, content, codebook or current_version(sheet.project).codebook, measured)
    findings = [finding for evidence in setting.points for finding in gates.check(evidence, setting)]
    measured.keep()
    return findings


def check_points(
    points: QuerySet[DataPoint], codebook: Codebook, progress: Callable[[int, int], None], *, thorough: bool
) -> Iterator[Checked]:
    """A few sheets at a time, so that memory does not grow with the project.

    Unless `thorough`, a record is not measured again on the very pixels that it was approved with.
    """
    sheet_ids = sorted(set(points.values_list("sheet", flat=True)))
    for start in range(0, len(sheet_ids), SHEETS_PER_QUERY):
        # One query reads each state with the content that it is about, so an edit cannot come between them.
        batch = points.filter(sheet__in=sheet_ids[start : start + SHEETS_PER_QUERY]).order_by("sheet", "key")
        batch = batch.select_related("sheet__figure__paper", "sheet__figure__document")
        batch = batch.defer("sketch", "sheet__figure__proposals", "sheet__figure__document__letters")
        for done, (sheet, rows) in enumerate(groupby(batch, key=lambda point: point.sheet), start):
            progress(done, len(sheet_ids))
            content = sheet.parsed
            setting = _setting_of(sheet.figure, content, codebook, Measurements(sheet, content.crops))
            by_key = {evidence.point.key: evidence for evidence in setting.points}
            for row in rows:
                row.sheet = sheet
                evidence = by_key[row.key]
                is_measured = not thorough and row.reviewed_image == sheet.figure.image
                yield Checked(
                    row, evidence, gates.check(evidence, setting, gates.BUT_FOR_PIXELS if is_measured else gates.GATES)
                )


def _setting_of(figure: Figure, content: Content, codebook: Codebook, measured: Measurements) -> Setting:
    texts = _texts(figure.paper_id)
    image, points = image_for_crops(figure, content.crops), list(evidence_of(content).values())
    return Setting(
        codebook=codebook,
        figure_box=figure.bounds,
        pixels_per_unit=figure.width / figure.extent[0],
        paper_title=figure.paper.title,
        method_names=[method.name for method in content.methods if method.role not in CONTEXT_ROLES],
        quotable=" ".join([*texts, letters(figure.caption)]) if texts else None,
        panels=content.panels,
        look=measured.look,
        same_pixels=measured.same,
        inscriptions=figure.inscriptions_in(image),
        points=points,
        twins=_twins_of(figure, points),
    )


@Compiled
def _texts(paper: int) -> QuerySet[Document, str]:
    return Document.objects.filter(paper=paper).values_list("letters", flat=True)


def _twins_of(figure: Figure, points: list[Evidence]) -> list[Twin]:
    title, rows = letters(figure.paper.title), _alike(figure.project_id, figure.pk, [*set(map(twin_key, points))])
    return [
        Twin(key, bytes.fromhex(sketch), claim, letters(other_title) == title, f"figure {number} of “{other_title}”")
        for key, sketch, claim, number, other_title in rows
    ]


@Compiled
def _alike(project: int, but_for_figure: int, twin_keys: list[str]) -> QuerySet[DataPoint, tuple[str, ...]]:
    states = [DataPoint.State.SUBMITTED, DataPoint.State.VALIDATED]
    rows = DataPoint.objects.filter(project=project, twin_key__in=twin_keys, state__in=states)
    rows = rows.exclude(sketch="").exclude(sheet__figure=but_for_figure).exclude(standing=Sheet.Standing.SUPERSEDED)
    return rows.values_list("twin_key", "sketch", "claim", "sheet__figure__number", "sheet__figure__paper__title")
