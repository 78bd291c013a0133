from datetime import datetime
from typing import Annotated, Literal

import msgspec
from django.http import QueryDict
from django.shortcuts import get_object_or_404
from msgspec import Meta
from rest_framework.request import Request

from accounts.access import Access
from accounts.endpoints import Endpoints
from accounts.models import Role
from annotation import models, review
from annotation.checks import findings_of
from annotation.content import Key, Name, Text
from annotation.evidence import Evidence, evidence_of
from annotation.gate_runs import request_gate_run
from annotation.gates.gate import Finding
from annotation.records import Filters, shown_state
from taxonomy.versions import current_version
from visionq_site.api.jobs import Queued
from visionq_site.api.shared import Body, Listing, Page, page_of, valid

api = Endpoints("Review")


class DataPoint(msgspec.Struct):
    """`methods` are its candidates, the winner first."""

    id: int
    sheet_id: int
    key: str
    figure_id: int
    paper_id: int
    state: str
    made_by: str
    leaf: str
    reason: str
    claim: str
    methods: list[str]
    reviewer: str | None
    review_note: str
    reviewed_at: datetime | None


class Examined(msgspec.Struct):
    """A verdict must name `fingerprint`, so that nothing is approved unseen."""

    data_point: DataPoint
    fingerprint: str
    evidence: Evidence
    findings: list[Finding]


class PointFilters(Listing):
    state: Literal["draft", "submitted", "validated", "returned", "rejected", "held", "superseded"] | None = None
    leaf: str = ""
    reason: str = ""
    paper: Annotated[str, Meta(description="Its key, or any part of its title.")] = ""
    method: str = ""
    person: Annotated[str, Meta(description="The annotator, reviewer or assignee.")] = ""
    gate: Annotated[str, Meta(description="One that it failed in the last gate run.")] = ""
    q: Annotated[str, Meta(description="Words of the claim or the reviewer's note.")] = ""


class Mend(Body):
    """`winner` and `rivals` are the keys of methods in the sheet. `leaf` may be a reason code, which needs neither."""

    leaf: Key
    winner: Name = ""
    rivals: Annotated[list[Key], Meta(max_length=200)] = []
    criterion: Name = ""


class Decision(Body):
    """To return or reject, give a `note`. To approve past a warning, give a reason in `waivers` under its gate."""

    verdict: review.Verdict
    fingerprint: Key
    note: Text = ""
    waivers: dict[str, Text] = {}
    mend: Mend | None = None


@api.get("data-points/", Role.REVIEWER)
def list_data_points(request: Request, access: Access, query: PointFilters) -> Page[DataPoint]:
    """Data points, filtered as on the Review page"""
    wanted = QueryDict(mutable=True)
    wanted.update(msgspec.structs.asdict(query))
    filters = valid(Filters(wanted, access, current_version(access.project).codebook))
    # Planning the joins of the Review page's list would take longer than reading these.
    rows = filters.points().select_related("sheet__author", "reviewer").defer("sheet__content", "sheet__measurements")
    return page_of(request, query, rows, _data_point)


@api.get("data-points/<int:point_id>/", Role.REVIEWER)
def get_data_point(access: Access, point_id: int) -> Examined:
    """A data point, with its evidence and what the gates find"""
    point = _visible(access, point_id)
    findings = [finding for finding in findings_of(point.sheet) if finding.point == point.key]
    return Examined(_data_point(point), point.fingerprint, evidence_of(point.sheet.parsed)[point.key], findings)


@api.add("POST", "data-points/<int:point_id>/verdict/", Role.REVIEWER)
def give_verdict(access: Access, point_id: int, body: Decision) -> DataPoint:
    """Approve, mend, return or reject a data point"""
    review.review(access, _visible(access, point_id), msgspec.convert(body, review.Decision, from_attributes=True))
    return _data_point(_visible(access, point_id))


@api.add("POST", "gate-runs/", Role.REVIEWER, status=202)
def run_gates(access: Access) -> Queued:
    """Run every gate on the whole project"""
    return Queued(request_gate_run(access).pk)


def _visible(access: Access, point_id: int) -> models.DataPoint:
    return get_object_or_404(review.visible_points(access).select_related("sheet__figure__paper"), pk=point_id)


def _data_point(point: models.DataPoint) -> DataPoint:
    return DataPoint(
        id=point.pk,
        sheet_id=point.sheet_id,
        key=point.key,
        figure_id=point.sheet.figure_id,
        paper_id=point.paper_id,
        state=shown_state(point),
        made_by=point.sheet.made_by,
        leaf=point.leaf,
        reason=point.reason,
        claim=point.claim,
        methods=point.candidates,
        reviewer=point.reviewer.username if point.reviewer else None,
        review_note=point.review_note,
        reviewed_at=point.reviewed_at,
    )
