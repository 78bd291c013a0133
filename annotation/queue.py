"""Handing figures out to annotators."""

import contextlib

import msgspec
from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.access import Access
from accounts.errors import ConflictError, RefusedError
from accounts.models import Project
from annotation.agreement.cases import lock_figure, settle
from annotation.models import Case, Sheet
from annotation.sheets import create_sheet, lock
from papers.figures import set_triage
from papers.models import Figure

KINDS_IN_TURN = (Sheet.Kind.SECOND, Sheet.Kind.FIRST)  # A second opinion holds up finished work, so it goes first.


class Progress(msgspec.Struct):
    done: int
    left: int


def unheld_figures(project: Project) -> QuerySet[Figure]:
    """Comparisons that still need a first annotator."""
    return _comparisons(project).filter(~Exists(Sheet.objects.filter(holds_figure=True, figure=OuterRef("pk"))))


def free_figures(access: Access, kind: Sheet.Kind = Sheet.Kind.FIRST) -> QuerySet[Figure]:
    """Comparisons that need a sheet of this kind, and that this annotator has not had; the most promising first."""
    figures, held = _comparisons(access.project).order_by("-boost", "-score", "pk"), Q(holds_figure=True)
    if kind == Sheet.Kind.SECOND:
        figures = figures.filter(pk__in=access.project.cases.filter(state=Case.State.WAITING).values("figure"))
        held &= Q(kind=kind)
    return figures.filter(~Exists(Sheet.objects.filter(held | Q(author=access.user), figure=OuterRef("pk"))))


def _comparisons(project: Project) -> QuerySet[Figure]:
    figures = project.figures.filter(triage=Figure.Triage.COMPARISON)
    return figures.exclude(paper__in=project.papers.filter(opted_out=True))


def _first_offer(access: Access) -> tuple[Figure, Sheet.Kind] | None:
    offers = ((figure, kind) for kind in KINDS_IN_TURN if (figure := free_figures(access, kind).first()))
    return next(offers, None)


def own_open_sheets(access: Access) -> QuerySet[Sheet]:
    """Returned work first, then drafts."""
    sheets = access.project.sheets.filter(author=access.user, state__in=[Sheet.State.RETURNED, Sheet.State.DRAFT])
    return sheets.order_by("-state", "pk")


def next_sheet(access: Access) -> Sheet | None:
    if sheet := own_open_sheets(access).first():
        return sheet
    _end_expired_leases(access)
    while offer := _first_offer(access):
        try:
            return create_sheet(access, *offer)
        except IntegrityError:
            continue  # Someone else took it at the same moment.
    return None


def sheet_on(access: Access, figure: Figure) -> Sheet:
    """One's own sheet on a chosen figure, out of the queue's order."""
    if sheet := figure.sheets.filter(author=access.user).first():
        return sheet
    _end_expired_leases(access)
    for kind in KINDS_IN_TURN:
        if free_figures(access, kind).filter(pk=figure.pk).exists():
            with contextlib.suppress(IntegrityError):
                return create_sheet(access, figure, kind)
    raise ConflictError("This figure is not in the queue: it is taken, done, opted out or not a comparison.")


def _end_expired_leases(access: Access) -> None:
    access.project.sheets.filter(lease_ends_at__lt=timezone.now()).update(holds_figure=False, lease_ends_at=None)


def upcoming_figure(access: Access, current: Sheet) -> Figure | None:
    """What `next_sheet` is likely to give after this sheet. It takes no lease, so someone else may get it first."""
    if own := own_open_sheets(access).exclude(pk=current.pk).select_related("figure").first():
        return own.figure
    offer = _first_offer(access)
    return offer[0] if offer else None


def progress_of(access: Access) -> Progress:
    done = access.project.sheets.filter(author=access.user, state=Sheet.State.SUBMITTED).count()
    return Progress(
        done, own_open_sheets(access).count() + sum(free_figures(access, kind).count() for kind in KINDS_IN_TURN)
    )


@transaction.atomic
def dismiss_figure(access: Access, sheet: Sheet, reason: str) -> None:
    """It is not a comparison, so it leaves everyone's queue."""
    skip_sheet(access, sheet, reason)
    set_triage(access, sheet.figure, Figure.Triage.OTHER, sheet.skip_reason)
    # A second annotator who says so disagrees with the first, whose sheet would otherwise wait for ever.
    if sheet.kind == Sheet.Kind.SECOND:
        settle(sheet.figure)


@transaction.atomic
def skip_sheet(access: Access, sheet: Sheet, reason: str) -> None:
    """The figure goes back to the queue for others. The sheet's content is kept."""
    lock_figure(sheet.figure)
    lock(sheet)
    if sheet.author != access.user or (sheet.submitted_at and sheet.data_points.exists()):
        raise RefusedError("Only your own sheet can be skipped, and only before it is submitted.")
    if not reason.strip():
        raise RefusedError("Say why you are skipping this figure.")
    sheet.state, sheet.skip_reason = Sheet.State.SKIPPED, reason.strip()
    sheet.holds_figure, sheet.lease_ends_at = False, None
    sheet.save(update_fields=["state", "skip_reason", "holds_figure", "lease_ends_at"])
    access.log("sheet.skipped", sheet=sheet.pk, reason=sheet.skip_reason)
    if sheet.submitted_at:
        settle(sheet.figure)
