"""Bringing a project's records into line with a codebook version that has just been published."""

import msgspec
from django.db.models import QuerySet

from accounts.models import Project
from annotation.content import carried_over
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
    codebook, count = version.codebook, 0
    points = project.data_points.filter(leaf__in=list(codebook.merged_into))
    sheet_ids = sorted(set(points.values_list("sheet", flat=True)))
    for start in range(0, len(sheet_ids), SHEETS_PER_QUERY):
        batch = sheet_ids[start : start + SHEETS_PER_QUERY]
        evidence = {}
        for sheet in Sheet.objects.select_for_update().filter(pk__in=batch).only("content").order_by("pk"):
            content = carried_over(sheet.parsed, codebook)
            Sheet.objects.filter(pk=sheet.pk).update(content=msgspec.to_builtins(content))
            evidence[sheet.pk] = evidence_of(content)
        for pk, sheet_id, key in list(points.filter(sheet__in=batch).values_list("pk", "sheet", "key")):
            now = evidence[sheet_id][key]
            count += DataPoint.objects.filter(pk=pk).update(
                leaf=now.point.leaf, fingerprint=now.fingerprint, twin_key=twin_key(now), codebook_version=version
            )
    return count


def send_unplaced_to_review(project: Project, codebook: Codebook) -> int:
    """Returns how many lost their approval. A gate keeps them from being approved until they have a current leaf."""
    points = unplaced_points(project, codebook)
    # A verdict that is being given holds its sheet's lock, and must not land after this.
    list(Sheet.objects.select_for_update().filter(pk__in=points.values("sheet")).order_by("pk").values_list("pk"))
    GateFailure.objects.filter(data_point__in=points).delete()
    return points.filter(state=DataPoint.State.VALIDATED).update(state=DataPoint.State.SUBMITTED, assignee=None)
