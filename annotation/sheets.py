"""Creating, saving and submitting a sheet."""

from datetime import timedelta
from typing import Any

import msgspec
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.access import Access
from accounts.compiled import Compiled
from accounts.errors import ConflictError, RefusedError
from annotation.agreement.cases import lock_figure, settle
from annotation.checks import findings_of
from annotation.content import Content, Example, Method, Origin, Panel, example_sizes
from annotation.gates.gate import Finding
from annotation.integrity import faults_in
from annotation.models import DataPoint, Revision, Sheet
from annotation.revisions import mark_submitted, rows_of, store_revision
from papers.figures import pin, read_text
from papers.models import Figure
from papers.proposals import Proposals

UNTOUCHED_LEASE = timedelta(minutes=30)
STARTED_LEASE = timedelta(days=7)
LONGEST_PAUSE = timedelta(minutes=3)


def content_from_proposals(proposals: Proposals) -> Content:
    methods: dict[str, Method] = {}
    examples: dict[int, Example] = {}
    panels = []
    for number, panel in enumerate(proposals.panels, 1):
        if panel.label and panel.label not in methods:
            methods[panel.label] = Method(f"m{len(methods) + 1}", panel.label[:300], panel.role)
        example = examples.setdefault(panel.group, Example(f"e{len(examples) + 1}"))
        method = methods[panel.label].key if panel.label else None
        panels.append(Panel(f"p{number}", panel.box, method, example.key, panel.zoom, Origin.PROPOSED))
    return Content(methods=list(methods.values()), examples=list(examples.values()), panels=panels)


@transaction.atomic
def create_sheet(access: Access, figure: Figure, kind: Sheet.Kind = Sheet.Kind.FIRST) -> Sheet:
    """Raises IntegrityError if someone else holds the figure."""
    pin(figure)
    width, height = figure.canvas_size()
    content = msgspec.to_builtins(content_from_proposals(figure.proposed))
    sheet = Sheet.objects.create(
        project=access.project,
        figure=figure,
        author=access.user,
        kind=kind,
        canvas_width=width,
        canvas_height=height,
        content=content,
        panels_proposed=len(content["panels"]),
        lease_ends_at=timezone.now() + UNTOUCHED_LEASE,
    )
    Revision.objects.create(sheet=sheet, number=0, content=content, save_id="proposals")
    return sheet


def save_sheet(access: Access, sheet: Sheet, content: Content, base_revision: int, save_id: str) -> int:
    """Returns the revision that this save made. Sending it again changes nothing and returns the same."""
    _require_author(access, sheet)
    if fault := next(faults_in(content, sheet.canvas_width, sheet.canvas_height), None):
        raise RefusedError(fault)
    with transaction.atomic():
        lock(sheet)
        if earlier := _revision_saved_as.first(sheet.pk, save_id):
            return earlier
        _require_revision(sheet, base_revision)
        points_changed = store_revision(access, sheet, content, save_id)
        if sheet.state == Sheet.State.SKIPPED or (points_changed and sheet.state == Sheet.State.SUBMITTED):
            sheet.state = Sheet.State.DRAFT
        if sheet.lease_ends_at:
            sheet.lease_ends_at = timezone.now() + STARTED_LEASE
        # Not when the sheet is handed out, which someone is waiting for; nor for the demo, which paints its figures.
        if sheet.revision == 1 and not sheet.is_generated:
            read_text(access, sheet.figure)
        _count_time(sheet)
        sheet.save(update_fields=["revision", "content", "state", "lease_ends_at", "active_at", "seconds_worked"])
        return sheet.revision


def submit_sheet(access: Access, sheet: Sheet, revision: int) -> None:
    """`revision` is the one that the author is looking at."""
    _require_author(access, sheet)
    sheet.refresh_from_db(fields=["revision", "content"])
    _require_revision(sheet, revision)
    content = sheet.parsed
    if not content.points:
        raise RefusedError("There is no data point to submit. Link a claim to an example, or skip this figure.")
    # The gates read pixels, and on SQLite every writer would wait for that in a transaction.
    _submit(access, sheet, revision, content, findings_of(sheet, content))


@transaction.atomic
def _submit(access: Access, sheet: Sheet, revision: int, content: Content, findings: list[Finding]) -> None:
    lock_figure(sheet.figure)
    lock(sheet)
    _require_revision(sheet, revision)
    waiting = [row for row in rows_of(sheet.pk) if row.state in {DataPoint.State.DRAFT, DataPoint.State.RETURNED}]
    keys = {row.key for row in waiting}
    if blocker := next((finding for finding in findings if finding.blocks and finding.point in keys), None):
        raise RefusedError(blocker.message)
    mark_submitted(sheet, content, waiting)
    sheet.state, sheet.lease_ends_at = Sheet.State.SUBMITTED, None
    sheet.submitted_at, sheet.submitted_revision = timezone.now(), revision
    sheet.holds_figure = (
        sheet.holds_figure or not sheet.figure.sheets.filter(kind=sheet.kind, holds_figure=True).exists()
    )
    sheet.panels_kept = sum(panel.origin in {Origin.PROPOSED, Origin.CONFIRMED} for panel in content.panels)
    sheet.example_sizes = example_sizes(content)
    _count_time(sheet)
    handed_in = ["state", "lease_ends_at", "submitted_at", "submitted_revision", "holds_figure"]
    sheet.save(update_fields=[*handed_in, "panels_kept", "example_sizes", "active_at", "seconds_worked"])
    access.log("sheet.submitted", sheet=sheet.pk, revision=revision)
    settle(sheet.figure)


def lock(sheet: Sheet) -> None:
    """Orders all changes to one sheet, and refreshes its state. On SQLite the transaction is already exclusive."""
    for name, value in _locked_state.or_404(sheet.pk).items():
        setattr(sheet, name, value)


@Compiled
def _locked_state(sheet: int) -> QuerySet[Sheet, Any]:
    state = ["revision", "state", "standing", "submitted_at", "lease_ends_at", "holds_figure"]
    state += ["active_at", "seconds_worked"]
    rows: QuerySet[Sheet, Any] = Sheet.objects.filter(pk=sheet).select_for_update().values(*state)
    return rows


@Compiled
def _revision_saved_as(sheet: int, save_id: str) -> QuerySet[Revision, int]:
    return Revision.objects.filter(sheet=sheet, save_id=save_id).values_list("number", flat=True)


def _require_author(access: Access, sheet: Sheet) -> None:
    if sheet.author != access.user or sheet.kind == Sheet.Kind.ADJUDICATED:
        raise PermissionDenied("Only its author can change a sheet.")


def _require_revision(sheet: Sheet, revision: int) -> None:
    if revision != sheet.revision:
        raise ConflictError("This sheet was changed somewhere else since you opened it.")


def _count_time(sheet: Sheet) -> None:
    """Time between saves counts as work, up to the length of a break."""
    now = timezone.now()
    sheet.seconds_worked += min(now - sheet.active_at, LONGEST_PAUSE).total_seconds()
    sheet.active_at = now
