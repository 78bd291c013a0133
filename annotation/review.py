"""Reviewing submitted data points, one by one."""

from enum import StrEnum

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.access import Access
from accounts.errors import ConflictError, RefusedError
from accounts.models import Project, Role
from annotation.checks import findings_of
from annotation.models import DataPoint, Sheet
from annotation.sheets import lock


class Verdict(StrEnum):
    APPROVE = "approve"
    RETURN = "return"
    REJECT = "reject"


OUTCOMES = {
    Verdict.APPROVE: DataPoint.State.VALIDATED,
    Verdict.RETURN: DataPoint.State.RETURNED,
    Verdict.REJECT: DataPoint.State.REJECTED,
}


def reviewable(access: Access) -> QuerySet[DataPoint]:
    """The data points that this person may give a verdict on, in any state."""
    points = access.project.data_points.order_by("pk")
    if access.user and access.project.mode == Project.Mode.TEAM:
        return points.exclude(sheet__author=access.user)
    return points


def waiting_for(access: Access) -> QuerySet[DataPoint]:
    return reviewable(access).filter(state=DataPoint.State.SUBMITTED)


@transaction.atomic
def review(access: Access, point: DataPoint, verdict: Verdict, fingerprint: str, note: str = "") -> None:
    """`fingerprint` names the version that the reviewer saw. An earlier verdict can be replaced."""
    access.require(Role.REVIEWER)
    sheet = point.sheet
    lock(sheet)
    sheet.refresh_from_db(fields=["content"])
    current = DataPoint.objects.filter(pk=point.pk, fingerprint=fingerprint)
    if not current.exclude(state__in=[DataPoint.State.DRAFT, DataPoint.State.RETURNED]).exists():
        raise ConflictError("This data point was changed or sent back while you were looking at it.")
    if not reviewable(access).filter(pk=point.pk).exists():
        raise PermissionDenied("In a team project, someone else must review your work.")
    if verdict == Verdict.APPROVE:
        if blocker := next((f for f in findings_of(sheet) if f.blocks and f.point == point.key), None):
            raise RefusedError(f"A gate blocks this data point. {blocker.message}")
    elif not note.strip():
        raise RefusedError("Give a reason, so that the annotator knows what was wrong.")
    if verdict == Verdict.RETURN:
        if sheet.author_id is None:
            raise RefusedError("This record was generated, so there is nobody to send it back to. Reject it instead.")
        Sheet.objects.filter(pk=sheet.pk).update(state=Sheet.State.RETURNED)
    current.update(state=OUTCOMES[verdict], reviewer=access.user, review_note=note.strip(), reviewed_at=timezone.now())
    access.log(f"data_point.{OUTCOMES[verdict]}", data_point=point.pk, revision=sheet.revision, note=note.strip())
