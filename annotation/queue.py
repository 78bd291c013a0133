"""Handing figures out to annotators."""

import contextlib
from typing import Any

import msgspec
from django.db import IntegrityError, transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.access import Access
from accounts.compiled import Compiled
from accounts.errors import ConflictError, RefusedError
from accounts.models import Project
from annotation.agreement.cases import lock_figure, settle
from annotation.models import Case, Sheet
from annotation.sheets import create_sheet, lock
from papers.figures import set_triage
from papers.models import Figure, Paper

UNFINISHED = (Sheet.State.RETURNED, Sheet.State.DRAFT)


class Progress(msgspec.Struct):
    done: int
    left: int


def unheld_figures(project: Project) -> QuerySet[Figure]:
    """Comparisons that still need a first annotator."""
    return _open_to(project.pk, Sheet.Kind.FIRST, Q())


def _open_to(project: int, kind: Sheet.Kind, also_barring: Q) -> QuerySet[Figure]:
    if kind == Sheet.Kind.SECOND:
        wanted = Q(pk__in=_waiting_cases.queryset(project))
        held = Q(holds_figure=True, kind=kind)
    else:
        wanted, held = Q(project=project, annotated_at=None), Q(holds_figure=True)
    return Figure.objects.filter(
        wanted,
        ~Q(paper__in=Paper.objects.filter(project=project, opted_out=True)),
        ~Exists(Sheet.objects.filter(held | also_barring, figure=OuterRef("pk"))),
        triage=Figure.Triage.COMPARISON,
    )


@Compiled
def _waiting_cases(project: int) -> QuerySet[Case, Any]:
    return Case.objects.filter(project=project, state=Case.State.WAITING).values("figure")


@Compiled
def _free(project: int, annotator: int | None, *, kind: Sheet.Kind) -> QuerySet[Figure, Any]:
    """Comparisons that need a sheet of this kind, and that this annotator has not had."""
    return _open_to(project, kind, Q(author=annotator)).values("pk")


@Compiled
def _best_free(project: int, annotator: int | None, *, kind: Sheet.Kind, to_take: bool) -> QuerySet[Figure]:
    # PostgreSQL follows the index's order only if it is told the whole of it.
    order = ["annotated_at"] * (kind == Sheet.Kind.FIRST) + ["-boost", "-score", "pk"]
    best = _open_to(project, kind, Q(author=annotator)).order_by(*order)
    # Those who ask at the same moment pass over each other's figure, and do not all try for the best one.
    return (best.select_for_update(skip_locked=True) if to_take else best.only("image", "clean_image"))[:1]


def _kinds_wanted(project: Project) -> list[Sheet.Kind]:
    """A second opinion holds up finished work, so it goes first."""
    return [Sheet.Kind.SECOND, Sheet.Kind.FIRST] if _waiting_cases.count(project.pk) else [Sheet.Kind.FIRST]


def _first_offer(access: Access, kinds: list[Sheet.Kind], *, to_take: bool) -> tuple[Figure, Sheet.Kind] | None:
    for kind in kinds:
        if figure := _best_free.first(access.project.pk, access.user_id, kind=kind, to_take=to_take):
            return figure, kind
    return None


@Compiled
def _first_unfinished(project: int, author: int | None, but_for_sheet: int) -> QuerySet[Sheet]:
    """Returned work first, then drafts."""
    sheets = Sheet.objects.filter(project=project, author=author, state__in=UNFINISHED).exclude(pk=but_for_sheet)
    return sheets.order_by("-state", "pk").select_related("author", "figure__paper")[:1]


@Compiled
def _counts_by_state(project: int, author: int | None) -> QuerySet[Sheet, Any]:
    return Sheet.objects.filter(project=project, author=author).values_list("state").annotate(count=Count("*"))


def next_sheet(access: Access) -> Sheet | None:
    if sheet := _first_unfinished.first(access.project.pk, access.user_id, 0):
        return sheet
    _end_expired_leases(access)
    kinds = _kinds_wanted(access.project)
    while True:
        with contextlib.suppress(IntegrityError), transaction.atomic():  # Taken between the query's start and its lock.
            offer = _first_offer(access, kinds, to_take=True)
            return create_sheet(access, *offer) if offer else None


def sheet_on(access: Access, figure: Figure) -> Sheet:
    """One's own sheet on a chosen figure, out of the queue's order."""
    if sheet := figure.sheets.filter(author=access.user).first():
        return sheet
    _end_expired_leases(access)
    for kind in _kinds_wanted(access.project):
        if _free.queryset(access.project.pk, access.user_id, kind=kind).filter(pk=figure.pk).exists():
            with contextlib.suppress(IntegrityError):
                return create_sheet(access, figure, kind)
    raise ConflictError("This figure is not in the queue: it is taken, done, opted out or not a comparison.")


def _end_expired_leases(access: Access) -> None:
    access.project.sheets.filter(lease_ends_at__lt=timezone.now()).update(holds_figure=False, lease_ends_at=None)


def outlook_of(access: Access, current: Sheet | None = None) -> tuple[Progress, Figure | None]:
    """With a `current` sheet, also what is likely to follow it. That takes no lease, so someone else may get it."""
    project, user, kinds = access.project.pk, access.user_id, _kinds_wanted(access.project)
    own = dict(_counts_by_state(project, user))
    unfinished = sum(own.get(state, 0) for state in UNFINISHED)
    free = sum(_free.count(project, user, kind=kind) for kind in kinds)
    progress = Progress(own.get(Sheet.State.SUBMITTED, 0), unfinished + free)
    if current is None:
        return progress, None
    if unfinished > (current.state in UNFINISHED) and (sheet := _first_unfinished.first(project, user, current.pk)):
        return progress, sheet.figure
    offer = _first_offer(access, kinds, to_take=False)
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
