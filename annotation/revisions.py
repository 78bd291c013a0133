"""Storing a sheet's content, and keeping its data points' rows in step. Callers hold the sheet's lock."""

from collections.abc import Iterable

import msgspec
from django.db.models import QuerySet

from accounts.access import Access
from accounts.compiled import Compiled
from annotation.content import Content, carried_over
from annotation.evidence import Evidence, evidence_of
from annotation.gates.duplicates import twin_key
from annotation.models import DataPoint, GateFailure, Revision, Sheet
from annotation.pixels import Measurements
from taxonomy.versions import current_version


@Compiled
def rows_of(sheet: int) -> QuerySet[DataPoint]:
    return DataPoint.objects.filter(sheet=sheet)


def store_revision(access: Access, sheet: Sheet, content: Content, save_id: str) -> bool:
    """Sets the sheet's `revision` and `content`, for the caller to save. Returns whether a data point changed.

    A point whose evidence changed is a draft again, whatever its review said.
    """
    version = current_version(access.project)
    content = carried_over(content, version.codebook)  # An editor may have been open since an earlier version.
    sheet.revision += 1
    sheet.content = msgspec.to_builtins(content)
    Revision.objects.create(sheet=sheet, number=sheet.revision, content=sheet.content, save_id=save_id)
    rows = {row.key: row for row in rows_of(sheet.pk)}
    changed = []
    for key, evidence in evidence_of(content).items():
        row = rows.pop(key, None) or _new_row(sheet, key)
        if row.fingerprint == evidence.fingerprint:
            continue
        if row.state == DataPoint.State.VALIDATED:
            access.log("validation.withdrawn", data_point=row.pk, sheet=sheet.pk, revision=sheet.revision)
        if row.state != DataPoint.State.RETURNED:  # It stays returned, with its note, until it is submitted again.
            row.state = DataPoint.State.DRAFT
        _describe(row, evidence)
        row.codebook_version = version
        changed.append(row)
    new, earlier = [row for row in changed if not row.pk], [row for row in changed if row.pk]
    DataPoint.objects.bulk_create(new)
    for row in earlier:
        row.save()
    if earlier:
        GateFailure.objects.filter(data_point__in=earlier).delete()
    for row in rows.values():
        if row.state != DataPoint.State.DRAFT:
            access.log("data_point.deleted", data_point=row.pk, sheet=sheet.pk, state=row.state)
        row.delete()
    return bool(changed)


def mark_submitted(sheet: Sheet, content: Content, rows: Iterable[DataPoint]) -> None:
    measured, evidence_by_key = Measurements(sheet, content.crops), evidence_of(content)
    for row in rows:
        winner = evidence_by_key[row.key].winner
        row.state = DataPoint.State.SUBMITTED
        row.sketch = measured.look(winner).sketch.hex() if winner else ""
        row.save(update_fields=["state", "sketch"])


def _new_row(sheet: Sheet, key: str) -> DataPoint:
    return DataPoint(
        project_id=sheet.project_id,
        sheet=sheet,
        key=key,
        paper_id=sheet.figure.paper_id,
        author_id=sheet.author_id,
        standing=sheet.standing if sheet.submitted_at else "",
    )


def _describe(row: DataPoint, evidence: Evidence) -> None:
    point, suggestion = evidence.point, evidence.point.suggestion
    row.fingerprint, row.twin_key = evidence.fingerprint, twin_key(evidence)
    row.leaf, row.reason = point.leaf or "", point.reason or ""
    row.claim = evidence.claim.text if evidence.claim else ""
    row.methods = "\n".join(" ".join(tile.method.split()) for tile in evidence.candidates)
    row.kept_winner = suggestion.winner == point.winner if suggestion and suggestion.winner and point.leaf else None
    row.kept_leaf = suggestion.leaf == point.leaf if suggestion and suggestion.leaf else None
