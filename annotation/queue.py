"""Handing figures out to annotators."""

import msgspec
from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.access import Access
from accounts.errors import RefusedError
from annotation.models import Sheet
from annotation.sheets import create_sheet, lock
from papers.figures import set_triage
from papers.models import Figure


class Progress(msgspec.Struct):
    done: int
    left: int


def free_figures(access: Access) -> QuerySet[Figure]:
    """Comparisons that nobody holds and this annotator has not had, the most promising first."""
    taken = Sheet.objects.filter(Q(holds_figure=True) | Q(author=access.user), figure=OuterRef("pk"))
    return access.project.figures.filter(~Exists(taken), triage=Figure.Triage.COMPARISON).order_by("-score", "pk")


def own_open_sheets(access: Access) -> QuerySet[Sheet]:
    """Returned work first, then drafts."""
    sheets = access.project.sheets.filter(author=access.user, state__in=[Sheet.State.RETURNED, Sheet.State.DRAFT])
    return sheets.order_by("-state", "pk")


def next_sheet(access: Access) -> Sheet | None:
    if sheet := own_open_sheets(access).first():
        return sheet
    expired = access.project.sheets.filter(lease_ends_at__lt=timezone.now())
    expired.update(holds_figure=False, lease_ends_at=None)
    while figure := free_figures(access).first():
        try:
            return create_sheet(access, figure)
        except IntegrityError:
            continue  # Someone else took it at the same moment.
    return None


def upcoming_figure(access: Access, current: Sheet) -> Figure | None:
    """What `next_sheet` is likely to give after this sheet. It takes no lease, so someone else may get it first."""
    own = own_open_sheets(access).exclude(pk=current.pk).select_related("figure").first()
    return own.figure if own else free_figures(access).first()


def progress_of(access: Access) -> Progress:
    done = access.project.sheets.filter(author=access.user, state=Sheet.State.SUBMITTED).count()
    return Progress(done, own_open_sheets(access).count() + free_figures(access).count())


@transaction.atomic
def dismiss_figure(access: Access, sheet: Sheet, reason: str) -> None:
    """It is not a comparison, so it leaves everyone's queue."""
    skip_sheet(access, sheet, reason)
    set_triage(access, sheet.figure, Figure.Triage.OTHER, sheet.skip_reason)


@transaction.atomic
def skip_sheet(access: Access, sheet: Sheet, reason: str) -> None:
    """The figure goes back to the queue for others. The sheet's content is kept."""
    lock(sheet)
    if sheet.author != access.user or (sheet.submitted_at and sheet.data_points.exists()):
        raise RefusedError("Only your own sheet can be skipped, and only before it is submitted.")
    if not reason.strip():
        raise RefusedError("Say why you are skipping this figure.")
    sheet.state, sheet.skip_reason = Sheet.State.SKIPPED, reason.strip()
    sheet.holds_figure, sheet.lease_ends_at = False, None
    sheet.save(update_fields=["state", "skip_reason", "holds_figure", "lease_ends_at"])
    access.log("sheet.skipped", sheet=sheet.pk, reason=sheet.skip_reason)
