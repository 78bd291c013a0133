"""Choosing between two annotators' records. The choices make a further sheet, which goes to review in their place."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from accounts.access import Access
from accounts.errors import ConflictError, RefusedError
from accounts.models import Role
from annotation.agreement.cases import lock_figure, settle, submitted_sheets
from annotation.blind.question import seeded_rank
from annotation.checks import findings_of
from annotation.content import Content, Crops, example_sizes
from annotation.models import Case, Revision, Sheet
from annotation.review import may_judge
from annotation.revisions import mark_submitted, store_revision


class Choice(NamedTuple):
    side: int
    """0 for the first sheet, 1 for the second."""
    key: str
    leaf: str | None = None
    """In place of the annotator's."""


def version_of(sheets: Sequence[Sheet]) -> str:
    return " ".join(f"{sheet.pk}.{sheet.submitted_revision}" for sheet in sheets)


@transaction.atomic
def adjudicate(access: Access, case: Case, choices: Sequence[Choice], version: str) -> Sheet:
    """`version` is `version_of` the sheets that the adjudicator saw. Points that are not chosen are dropped."""
    access.require(Role.REVIEWER)
    figure = case.figure
    if not may_judge(access, figure):
        raise PermissionDenied("In a team project, someone else must adjudicate your work.")
    lock_figure(figure)
    case.refresh_from_db(fields=["state"])
    sources = submitted_sheets(figure.pk)[:2]
    if case.state != Case.State.DISPUTED or version != version_of(sources):
        raise ConflictError("This figure was changed or decided while you were looking at it.")
    content = merged([source.content_at(source.submitted_revision) for source in sources], choices)

    sheet = Sheet.objects.create(
        project=access.project,
        figure=figure,
        kind=Sheet.Kind.ADJUDICATED,
        state=Sheet.State.SUBMITTED,
        canvas_width=sources[0].canvas_width,
        canvas_height=sources[0].canvas_height,
        content=msgspec.to_builtins(Content()),
        submitted_at=timezone.now(),
        submitted_revision=1,
        example_sizes=example_sizes(content),
    )
    Revision.objects.create(sheet=sheet, number=0, content=sheet.content, save_id="empty")
    store_revision(access, sheet, content, "adjudication")
    sheet.save()
    if blocker := next((finding for finding in findings_of(sheet) if finding.blocks), None):
        raise RefusedError(f"A gate blocks one of the chosen records. {blocker.message}")
    mark_submitted(sheet, content, sheet.data_points.all())
    case.state, case.adjudicator = Case.State.ADJUDICATED, access.user
    case.save(update_fields=["state", "adjudicator"])
    settle(figure)
    access.log("figure.adjudicated", figure=figure.pk, sheet=sheet.pk, kept=len(choices))
    return sheet


def merged(contents: Sequence[Content], choices: Sequence[Choice]) -> Content:
    """Each chosen point with its own annotator's example, methods and claim."""
    result = Content()
    for side, content in enumerate(contents):
        leaves = {choice.key: choice.leaf for choice in choices if choice.side == side}
        if leaves:
            _add(result, content, leaves, side)
    if len(result.points) != len(choices):
        raise RefusedError("A chosen data point is not in its annotator's sheet.")
    return result


def _add(result: Content, content: Content, leaves: Mapping[str, str | None], side: int) -> None:
    def own(key: str) -> str:
        return seeded_rank(side, key).hex()[:16]

    def optional(key: str | None) -> str | None:
        return key and own(key)

    points = [point for point in content.points if point.key in leaves]
    examples, claims = {point.example for point in points}, {point.claim for point in points}
    if content.crops == Crops.PRINTED:  # One of them saw that the clean crops lose something.
        result.crops = Crops.PRINTED
    result.methods += [replace(method, key=own(method.key)) for method in content.methods]
    result.masks += [replace(mask, key=own(mask.key)) for mask in content.masks]
    result.claims += [replace(claim, key=own(claim.key)) for claim in content.claims if claim.key in claims]
    result.examples += [
        replace(example, key=own(example.key)) for example in content.examples if example.key in examples
    ]
    result.panels += [
        replace(panel, key=own(panel.key), method=optional(panel.method), example=optional(panel.example))
        for panel in content.panels
        if panel.example in examples
    ]
    result.points += [
        replace(
            point,
            key=own(point.key),
            example=optional(point.example),
            claim=optional(point.claim),
            winner=optional(point.winner),
            rivals=[own(rival) for rival in point.rivals],
            leaf=point.leaf and (leaves[point.key] or point.leaf),
            unsure=False,
            runner_up=None,
            suggestion=None,
        )
        for point in points
    ]
