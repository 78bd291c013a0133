"""Reviewing submitted data points, one by one."""

from enum import StrEnum

import msgspec
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.access import Access
from accounts.errors import ConflictError, RefusedError
from accounts.models import Project, Role, User
from annotation.checks import findings_of
from annotation.evidence import evidence_of
from annotation.models import DataPoint, Sheet
from annotation.previews import previews_of
from annotation.revisions import mark_submitted, store_revision
from annotation.sheets import lock
from papers.models import Figure
from taxonomy.versions import current_version


class Verdict(StrEnum):
    APPROVE = "approve"
    RETURN = "return"
    REJECT = "reject"


OUTCOMES = {
    Verdict.APPROVE: DataPoint.State.VALIDATED,
    Verdict.RETURN: DataPoint.State.RETURNED,
    Verdict.REJECT: DataPoint.State.REJECTED,
}
HIDDEN = Q(standing__in=["", Sheet.Standing.WAITING])
"""Data points that only their author sees."""


class Mend(msgspec.Struct):
    """What a reviewer may put right without sending a record back. Boxes are for its annotator to change."""

    winner: str
    rivals: list[str]
    leaf: str
    """Or a reason code, which needs no winner or rivals."""
    criterion: str


class Decision(msgspec.Struct):
    verdict: Verdict
    fingerprint: str
    """Of the version that the reviewer saw. Only the review page gives it out, so nothing is approved unseen."""
    note: str = ""
    panel: str = ""
    """The key of the panel that the note is about."""
    waivers: dict[str, str] = {}
    blind_answer: str = ""
    mend: Mend | None = None


def final_points(project: Project) -> QuerySet[DataPoint]:
    """Those that can be reviewed and released: not held for, or replaced by, an adjudication."""
    return project.data_points.filter(standing=Sheet.Standing.FINAL)


def validated_points(project: Project) -> QuerySet[DataPoint]:
    return final_points(project).filter(state=DataPoint.State.VALIDATED)


def visible_points(access: Access) -> QuerySet[DataPoint]:
    """Reviewers annotate too, so they see no unfinished sheet, nor one that waits for a second opinion."""
    access.require(Role.REVIEWER)
    return access.project.data_points.filter(~HIDDEN | Q(author=access.user))


def own_sheets(access: Access) -> QuerySet[Sheet]:
    sheets = access.project.sheets.filter(submitted_at__isnull=False)
    return sheets.filter(author=access.user) if access.user else sheets.none()


def may_judge(access: Access, figure: Figure) -> bool:
    """It goes by the figure, because an agreed or adjudicated record is the work of both its annotators."""
    return access.project.mode == Project.Mode.SOLO or not own_sheets(access).filter(figure=figure).exists()


def waiting_for(access: Access) -> QuerySet[DataPoint]:
    """Those assigned to this reviewer, or to nobody."""
    points = final_points(access.project).filter(
        Q(assignee=access.user) | Q(assignee=None), state=DataPoint.State.SUBMITTED
    )
    if access.project.mode == Project.Mode.TEAM:
        points = points.exclude(sheet__in=Sheet.objects.filter(figure__in=own_sheets(access).values("figure")))
    return points.order_by("pk")


def next_to_review(access: Access, after: DataPoint | None = None) -> DataPoint | None:
    """Those assigned to this reviewer come first. The rest go round in order, so that one can be left for later."""
    position = after.pk if after else 0
    waiting = waiting_for(access).exclude(pk=position)
    for points in (waiting.filter(assignee=access.user), waiting):
        if found := points.filter(pk__gt=position).first() or points.first():
            return found
    return None


def assign(access: Access, points: QuerySet[DataPoint], reviewer: User | None) -> int:
    """Returns how many were assigned: those that await review, and that the reviewer may judge."""
    access.require(Role.REVIEWER)
    points = points.filter(project=access.project, state=DataPoint.State.SUBMITTED)
    if reviewer and access.project.mode == Project.Mode.TEAM:
        points = points.exclude(
            sheet__figure__in=own_sheets(Access(reviewer, access.project, Role.REVIEWER)).values("figure")
        )
    with transaction.atomic():
        count = points.update(assignee=reviewer)
        access.log("data_points.assigned", count=count, to=reviewer and reviewer.username)
    return count


@transaction.atomic
def review(access: Access, point: DataPoint, decision: Decision) -> None:
    """An earlier verdict can be replaced."""
    access.require(Role.REVIEWER)
    sheet = point.sheet
    if not may_judge(access, sheet.figure):
        raise PermissionDenied("In a team project, someone else must review your work.")
    lock(sheet)
    sheet.refresh_from_db(fields=["content"])
    seen = final_points(access.project).filter(pk=point.pk, fingerprint=decision.fingerprint)
    row = seen.exclude(state__in=[DataPoint.State.DRAFT, DataPoint.State.RETURNED]).first()
    if row is None:
        raise ConflictError("This data point was changed or sent back while you were looking at it.")
    blind_answer_right = _is_right(access, sheet, row.key, decision.blind_answer)

    approves, note = decision.verdict == Verdict.APPROVE, decision.note.strip()
    mended = approves and decision.mend is not None and _mend(access, sheet, row, decision.mend)
    if not approves and not note:
        raise RefusedError("Give a reason, so that the annotator knows what was wrong.")
    if decision.verdict == Verdict.RETURN:
        if sheet.author_id is None:
            raise RefusedError(f"This record was {sheet.made_by.lower()}, so it has no annotator. Mend or reject it.")
        Sheet.objects.filter(pk=sheet.pk).update(state=Sheet.State.RETURNED)

    row.waivers = _waivers(sheet, row.key, decision.waivers) if approves else {}
    row.state, row.reviewer, row.review_note = OUTCOMES[decision.verdict], access.user, note
    row.review_panel = decision.panel if any(panel.key == decision.panel for panel in sheet.parsed.panels) else ""
    row.reviewed_at, row.reviewed_revision, row.reviewed_image = timezone.now(), sheet.revision, sheet.figure.image
    row.self_reviewed = own_sheets(access).filter(figure=sheet.figure).exists()
    if row.blind_answer_right is None:
        row.blind_answer_right = blind_answer_right
    if row.passed_first_time is None:
        row.passed_first_time = approves and not mended
    row.save()
    row.gate_failures.all().delete()
    details = {"note": note, "waivers": row.waivers}
    access.log(
        f"data_point.{row.state}", data_point=row.pk, **{name: value for name, value in details.items() if value}
    )


def _is_right(access: Access, sheet: Sheet, key: str, letter: str) -> bool | None:
    previews = previews_of(evidence_of(sheet.parsed)[key], current_version(access.project).codebook)
    return previews[0].answer == letter if previews and letter else None


def _mend(access: Access, sheet: Sheet, row: DataPoint, mend: Mend) -> bool:
    """Returns whether it changed anything. It makes a revision of the annotator's sheet, like any edit."""
    content = sheet.parsed
    index, before = next((index, point) for index, point in enumerate(content.points) if point.key == row.key)
    if mend.leaf in current_version(access.project).codebook.reason_by_key:
        after = msgspec.structs.replace(before, winner=None, rivals=[], leaf=None, reason=mend.leaf)
    elif {mend.winner, *mend.rivals} <= {method.key for method in content.methods}:
        rivals = [rival for rival in dict.fromkeys(mend.rivals) if rival != mend.winner]
        after = msgspec.structs.replace(
            before,
            winner=mend.winner,
            rivals=before.rivals if set(rivals) == set(before.rivals) else rivals,
            leaf=mend.leaf,
            reason=None,
            criterion=mend.criterion,
        )
    else:
        raise RefusedError("Choose the winner and rivals among the methods of this figure.")
    if after == before:
        return False
    content.points[index] = after
    store_revision(access, sheet, content, f"mend-{sheet.revision}")
    sheet.save(update_fields=["revision", "content"])
    row.refresh_from_db()
    mark_submitted(sheet, content, [row])
    changed = [name for name in Mend.__struct_fields__ if getattr(before, name) != getattr(after, name)]
    access.log("data_point.mended", data_point=row.pk, revision=sheet.revision, changed=changed)
    return True


def _waivers(sheet: Sheet, key: str, reasons: dict[str, str]) -> dict[str, str]:
    """Refuses unless every gate passes, or only warns and has been waived."""
    if not sheet.figure.has_been_read and not sheet.is_generated:
        raise RefusedError("Its crops are still being checked for text. Try again in a moment.")
    findings = [finding for finding in findings_of(sheet) if finding.point == key]
    if blocker := next((finding for finding in findings if finding.blocks), None):
        raise RefusedError(f"A gate blocks this data point. {blocker.message}")
    if warning := next((finding for finding in findings if not reasons.get(finding.gate, "").strip()), None):
        raise RefusedError(f"A gate warns: {warning.message} To approve it as it is, give a reason for waiving that.")
    return {finding.gate: reasons[finding.gate].strip() for finding in findings}
