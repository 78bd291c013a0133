"""Creating, saving and submitting a sheet."""

from datetime import timedelta

import msgspec
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone

from accounts.access import Access
from accounts.errors import ConflictError, RefusedError
from annotation.checks import findings_of
from annotation.content import Content, Example, Method, Origin, Panel
from annotation.evidence import evidence_of
from annotation.integrity import faults_in
from annotation.models import DataPoint, Revision, Sheet
from papers.figures import pin
from papers.models import Figure, Page
from papers.proposals import Proposals
from taxonomy.versions import current_version

UNTOUCHED_LEASE = timedelta(minutes=30)
STARTED_LEASE = timedelta(days=7)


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
def create_sheet(access: Access, figure: Figure) -> Sheet:
    """Raises IntegrityError if someone else holds the figure."""
    pin(figure)
    content = msgspec.to_builtins(content_from_proposals(figure.proposed))
    sheet = Sheet.objects.create(
        project=access.project,
        figure=figure,
        author=access.user,
        content=content,
        lease_ends_at=timezone.now() + UNTOUCHED_LEASE,
    )
    Revision.objects.create(sheet=sheet, number=0, content=content, save_id="proposals")
    return sheet


def save_sheet(access: Access, sheet: Sheet, content: Content, base_revision: int, save_id: str) -> int:
    """Returns the revision that this save made. Sending it again changes nothing and returns the same."""
    _require_author(access, sheet)
    if fault := next(faults_in(content, *_canvas_of(sheet.figure)), None):
        raise RefusedError(fault)
    with transaction.atomic():
        lock(sheet)
        if earlier := sheet.revisions.filter(save_id=save_id).values_list("number", flat=True).first():
            return earlier
        if base_revision != sheet.revision:
            raise ConflictError("This sheet was changed somewhere else since you opened it.")
        sheet.revision += 1
        sheet.content = msgspec.to_builtins(content)
        Revision.objects.create(sheet=sheet, number=sheet.revision, content=sheet.content, save_id=save_id)
        points_changed = _update_data_points(access, sheet, content)
        if sheet.state == Sheet.State.SKIPPED or (points_changed and sheet.state == Sheet.State.SUBMITTED):
            sheet.state = Sheet.State.DRAFT
        if sheet.lease_ends_at:
            sheet.lease_ends_at = timezone.now() + STARTED_LEASE
        sheet.save(update_fields=["revision", "content", "state", "lease_ends_at"])
        return sheet.revision


@transaction.atomic
def submit_sheet(access: Access, sheet: Sheet, revision: int) -> None:
    """`revision` is the one that the author is looking at."""
    _require_author(access, sheet)
    lock(sheet)
    if revision != sheet.revision:
        raise ConflictError("This sheet was changed somewhere else since you opened it.")
    sheet.refresh_from_db(fields=["content"])
    if not sheet.parsed.points:
        raise RefusedError("There is no data point to submit. Link a claim to an example, or skip this figure.")
    waiting = sheet.data_points.filter(state__in=[DataPoint.State.DRAFT, DataPoint.State.RETURNED])
    keys = set(waiting.values_list("key", flat=True))
    if blocker := next((finding for finding in findings_of(sheet) if finding.blocks and finding.point in keys), None):
        raise RefusedError(blocker.message)
    waiting.update(state=DataPoint.State.SUBMITTED)
    sheet.state, sheet.submitted_at, sheet.lease_ends_at = Sheet.State.SUBMITTED, timezone.now(), None
    sheet.holds_figure |= not sheet.figure.sheets.filter(holds_figure=True).exists()
    sheet.save(update_fields=["state", "submitted_at", "lease_ends_at", "holds_figure"])
    access.log("sheet.submitted", sheet=sheet.pk, revision=revision)


def lock(sheet: Sheet) -> None:
    """Orders all changes to one sheet, and refreshes its state. On SQLite the transaction is already exclusive."""
    fields = ["revision", "state", "lease_ends_at", "holds_figure"]
    sheet.refresh_from_db(fields=fields, from_queryset=Sheet.objects.select_for_update())


def _require_author(access: Access, sheet: Sheet) -> None:
    if sheet.author_id != (access.user and access.user.pk):
        raise PermissionDenied("Only its author can change a sheet.")


def _canvas_of(figure: Figure) -> tuple[float, float]:
    if figure.document_id is None:
        return figure.width, figure.height
    return Page.objects.values_list("width", "height").get(document=figure.document_id, number=figure.page)


def _update_data_points(access: Access, sheet: Sheet, content: Content) -> bool:
    """A point whose evidence changed is a draft again, whatever its review said. Returns whether any did."""
    rows = {row.key: row for row in sheet.data_points.all()}
    changed = []
    for key, evidence in evidence_of(content).items():
        row = rows.pop(key, None) or DataPoint(project=access.project, sheet=sheet, key=key)
        if row.fingerprint == evidence.fingerprint:
            continue
        if row.state == DataPoint.State.VALIDATED:
            access.log("validation.withdrawn", data_point=row.pk)
        if row.state != DataPoint.State.RETURNED:  # It stays returned, with its note, until it is submitted again.
            row.state = DataPoint.State.DRAFT
        row.fingerprint = evidence.fingerprint
        row.leaf, row.reason = evidence.point.leaf or "", evidence.point.reason or ""
        row.claim = evidence.claim.text if evidence.claim else ""
        changed.append(row)
    if changed:
        version = current_version(access.project)
        for row in changed:
            row.codebook_version = version
            row.save()
    for row in rows.values():
        if row.state != DataPoint.State.DRAFT:
            access.log("data_point.deleted", data_point=row.pk, state=row.state)
        row.delete()
    return bool(changed)
