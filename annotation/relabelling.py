"""Bringing a project's records into line with a codebook version that has just been published."""

import msgspec
from django.db import connection
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from accounts.models import Project
from annotation.content import Content, carried_over
from annotation.evidence import evidence_of
from annotation.gates.duplicates import twin_key
from annotation.models import DataPoint, GateFailure, Sheet
from taxonomy.codebook import Codebook
from taxonomy.models import CodebookVersion

SHEETS_PER_QUERY = 200


def unplaced_points(project: Project, codebook: Codebook) -> QuerySet[DataPoint]:
    """Those whose leaf or reason code has been split or retired."""
    points = project.data_points.exclude(leaf="", reason="")
    return points.exclude(leaf__in=list(codebook.leaf_by_key)).exclude(reason__in=list(codebook.reason_by_key))


def carry_over_merged(project: Project, version: CodebookVersion) -> int:
    """Returns how many records changed leaf. They keep their state.

    No revision is added, so the next save of an open editor does not conflict. That save is carried over likewise.
    """
    codebook = version.codebook
    points = project.data_points.filter(leaf__in=list(codebook.merged_into))
    sheet_ids, count = sorted(set(points.values_list("sheet", flat=True))), 0
    for start in range(0, len(sheet_ids), SHEETS_PER_QUERY):
        batch = Sheet.objects.select_for_update().filter(pk__in=sheet_ids[start : start + SHEETS_PER_QUERY])
        contents, rows = [], []
        for pk, stored in batch.order_by("pk").values_list("pk", Cast("content", TextField())):
            before = msgspec.json.decode(stored, type=Content)
            content = carried_over(before, codebook)
            contents.append((msgspec.json.encode(content).decode(), pk))
            content.points = [now for was, now in zip(before.points, content.points, strict=True) if was is not now]
            rows += [
                (each.point.leaf, each.fingerprint, twin_key(each), version.pk, pk, key)
                for key, each in evidence_of(content).items()
            ]
        # Everyone's saves wait for this on SQLite, and building a query for each row would take most of the time.
        with connection.cursor() as cursor:
            cursor.executemany("UPDATE annotation_sheet SET content = %s WHERE id = %s", contents)
            cursor.executemany(
                "UPDATE annotation_datapoint SET leaf = %s, fingerprint = %s, twin_key = %s, codebook_version_id = %s"
                ' WHERE sheet_id = %s AND "key" = %s',
                rows,
            )
        count += len(rows)
    return count


def send_unplaced_to_review(project: Project, codebook: Codebook) -> int:
    """Returns how many lost their approval. A gate keeps them from being approved until they have a current leaf."""
    points = unplaced_points(project, codebook)
    # A verdict that is being given holds its sheet's lock, and must not land after this.
    list(Sheet.objects.select_for_update().filter(pk__in=points.values("sheet")).order_by("pk").values_list("pk"))
    GateFailure.objects.filter(data_point__in=points).delete()
    return points.filter(state=DataPoint.State.VALIDATED).update(state=DataPoint.State.SUBMITTED, assignee=None)
