"""Deciding, whenever a sheet is submitted, whose sheet stands for its figure."""

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from accounts.access import Access
from accounts.compiled import Compiled
from accounts.models import Role
from annotation.agreement.comparing import compare
from annotation.models import AgreementPlan, Case, DataPoint, Sheet
from papers.models import Figure

Standing = Sheet.Standing
STANDINGS = {
    Case.State.WAITING: (Standing.WAITING, Standing.WAITING),
    Case.State.DISPUTED: (Standing.DISPUTED, Standing.DISPUTED),
    Case.State.AGREED: (Standing.FINAL, Standing.SUPERSEDED),
    Case.State.ADJUDICATED: (Standing.SUPERSEDED, Standing.SUPERSEDED),
}


def share_of(project: int) -> int:
    return _planned_share.first(project) or 0


@Compiled
def _planned_share(project: int) -> QuerySet[AgreementPlan, int]:
    return AgreementPlan.objects.filter(project=project).values_list("share", flat=True)


@transaction.atomic
def set_share(access: Access, share: int) -> None:
    """Applies to figures submitted from now on. A smaller share also frees those that it no longer draws."""
    access.require(Role.ADMIN)
    AgreementPlan.objects.update_or_create(project=access.project, defaults={"share": share})
    access.log("agreement.share_changed", share=share)
    for case in access.project.cases.filter(state=Case.State.WAITING).select_related("figure"):
        lock_figure(case.figure)
        settle(case.figure)


def lock_figure(figure: Figure) -> None:
    """Taken before a sheet's lock by whatever may change the figure's other sheets."""
    _locked_figure.or_404(figure.pk)


@Compiled
def _locked_figure(figure: int) -> QuerySet[Figure, int]:
    return Figure.objects.filter(pk=figure).select_for_update().values_list("pk", flat=True)


@Compiled
def submitted_sheets(figure: int) -> QuerySet[Sheet]:
    sheets = Sheet.objects.filter(figure=figure, submitted_at__isnull=False).exclude(state=Sheet.State.SKIPPED)
    return sheets.exclude(kind=Sheet.Kind.ADJUDICATED).select_related("author", "project").order_by("pk")


@Compiled
def _case_on(figure: int) -> QuerySet[Case]:
    return Case.objects.filter(figure=figure)


def settle(figure: Figure) -> None:
    case = _case_on.first(figure.pk) or Case(project_id=figure.project_id, figure=figure)
    sheets = submitted_sheets(figure.pk)
    figure.annotated_at = sheets[0].submitted_at if sheets else None
    figure.save(update_fields=["annotated_at"])
    state = _state_of(case, sheets[:2])
    if state is None:
        if case.pk:
            case.delete()
    else:
        case.state = state
        case.save()
    # A third sheet can only come from someone whose lease ran out.
    standings = [*STANDINGS[state or Case.State.AGREED], *[Standing.SUPERSEDED] * len(sheets)]
    for sheet, standing in zip(sheets, standings, strict=False):
        if sheet.standing != standing:
            Sheet.objects.filter(pk=sheet.pk).update(standing=standing)
        sheet.data_points.exclude(standing=standing).update(standing=standing)


def _state_of(case: Case, sheets: list[Sheet]) -> Case.State | None:
    if case.state == Case.State.ADJUDICATED:
        return Case.State.ADJUDICATED
    if not sheets:
        return None
    contents = [sheet.content_at(sheet.submitted_revision) for sheet in sheets]
    unsure = any(point.unsure for point in contents[0].points)
    if len(sheets) == 2:
        if case.state == Case.State.AGREED:  # Later changes answer a reviewer, and reopen no dispute.
            return Case.State.DISPUTED if unsure else Case.State.AGREED
        comparison = compare(*contents)
        case.comparison = case.comparison or msgspec.to_builtins(comparison)
        return Case.State.AGREED if all(pair.is_agreed for pair in comparison.pairs) else Case.State.DISPUTED
    figure = case.figure
    # Once a reviewer has seen its sheet, a second opinion might not be independent.
    is_wanted = sheets[0].author_id and _is_drawn(figure)
    if is_wanted and (case.state == Case.State.WAITING or (not case.pk and _is_unreviewed(sheets[0]))):
        return Case.State.WAITING if figure.triage == Figure.Triage.COMPARISON else Case.State.DISPUTED
    return Case.State.DISPUTED if unsure else None


def _is_unreviewed(sheet: Sheet) -> bool:
    return not DataPoint.objects.filter(sheet=sheet, reviewed_at__isnull=False).exists()


def _is_drawn(figure: Figure) -> bool:
    """61 and 100 share no factor, so any hundred figures in a row hold the exact share, well spread."""
    return figure.pk * 61 % 100 < share_of(figure.project_id)
