"""Handing figures out to annotators."""

import contextlib

import msgspec
from django.db import IntegrityError, transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.access import Access
from accounts.errors import ConflictError, RefusedError
from accounts.models import Project
from annotation.agreement.cases import lock_figure, settle
from annotation.models import Case, Sheet
from annotation.sheets import create_sheet, lock
from papers.figures import set_triage
from papers.models import Figure


class Progress(msgspec.Struct):
    done: int
    left: int


def unheld_figures(project: Project) -> QuerySet[Figure]:
    """Comparisons that still need a first annotator."""
    return _open_to(project, Sheet.Kind.FIRST, Q())


def free_figures(access: Access, kind: Sheet.Kind = Sheet.Kind.FIRST) -> QuerySet[Figure]:
    """Comparisons that need a sheet of this kind, and that this annotator has not had; the most promising first."""
    return _open_to(access.project, kind, Q(author=access.user)).order_by("-boost", "-score", "pk")


def _open_to(project: Project, kind: Sheet.Kind, also_barring: Q) -> QuerySet[Figure]:
    if kind == Sheet.Kind.SECOND:
        wanted = Q(pk__in=_waiting_cases(project).values("figure"))
        held = Q(holds_figure=True, kind=kind)
    else:
        wanted, held = Q(project=project, annotated_at=None), Q(holds_figure=True)
    return Figure.objects.filter(
        wanted,
        ~Q(paper__in=project.papers.filter(opted_out=True)),
        ~Exists(Sheet.objects.filter(held | also_barring, figure=OuterRef("pk"))),
        triage=Figure.Triage.COMPARISON,
    )


def _waiting_cases(project: Project) -> QuerySet[Case]:
    return project.cases.filter(state=Case.State.WAITING)


def _queues(access: Access) -> dict[Sheet.Kind, QuerySet[Figure]]:
    """A second opinion holds up finished work, so it goes first."""
    kinds = [Sheet.Kind.SECOND] if _waiting_cases(access.project).exists() else []
    return {kind: free_figures(access, kind) for kind in (*kinds, Sheet.Kind.FIRST)}


def _first_offer(queues: dict[Sheet.Kind, QuerySet[Figure]]) -> tuple[Figure, Sheet.Kind] | None:
    return next(((figure, kind) for kind, figures in queues.items() if (figure := figures.first())), None)


def own_open_sheets(access: Access) -> QuerySet[Sheet]:
    """Returned work first, then drafts."""
    sheets = access.project.sheets.filter(author=access.user, state__in=[Sheet.State.RETURNED, Sheet.State.DRAFT])
    return sheets.order_by("-state", "pk")


def next_sheet(access: Access) -> Sheet | None:
    if sheet := own_open_sheets(access).select_related("author", "figure__paper").first():
        return sheet
    _end_expired_leases(access)
    # Those who ask at the same moment pass over each other's figure, and do not all try for the best one.
    queues = {kind: figures.select_for_update(skip_locked=True) for kind, figures in _queues(access).items()}
    while True:
        with contextlib.suppress(IntegrityError), transaction.atomic():  # Taken between the query's start and its lock.
            offer = _first_offer(queues)
            return create_sheet(access, *offer) if offer else None


def sheet_on(access: Access, figure: Figure) -> Sheet:
    """One's own sheet on a chosen figure, out of the queue's order."""
    if sheet := figure.sheets.filter(author=access.user).first():
        return sheet
    _end_expired_leases(access)
    for kind, figures in _queues(access).items():
        if figures.filter(pk=figure.pk).exists():
            with contextlib.suppress(IntegrityError):
                return create_sheet(access, figure, kind)
    raise ConflictError("This figure is not in the queue: it is taken, done, opted out or not a comparison.")


def _end_expired_leases(access: Access) -> None:
    access.project.sheets.filter(lease_ends_at__lt=timezone.now()).update(holds_figure=False, lease_ends_at=None)


def outlook_of(access: Access, current: Sheet | None = None) -> tuple[Progress, Figure | None]:
    """With a `current` sheet, also what is likely to follow it. That takes no lease, so someone else may get it."""
    queues = _queues(access)
    own = dict(access.project.sheets.filter(author=access.user).values_list("state").annotate(count=Count("*")))
    unfinished = own.get(Sheet.State.DRAFT, 0) + own.get(Sheet.State.RETURNED, 0)
    progress = Progress(own.get(Sheet.State.SUBMITTED, 0), unfinished + sum(each.count() for each in queues.values()))
    if current is None:
        return progress, None
    has_another = unfinished > (current.state in {Sheet.State.DRAFT, Sheet.State.RETURNED})
    if has_another and (sheet := own_open_sheets(access).exclude(pk=current.pk).select_related("figure").first()):
        return progress, sheet.figure
    offer = _first_offer(queues)
    return progress, offer[0] if offer else None


def progress_of(access: Access) -> Progress:
    return outlook_of(access)[0]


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
