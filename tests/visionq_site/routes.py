"""Every route of the application, with real objects to fill it in."""

import re

from django.urls import URLResolver, get_resolver

from accounts.invitations import invite
from accounts.models import Role
from annotation.gate_runs import request_gate_run
from annotation.models import Case, DataPoint, GateFailure
from benchmark.judging.models import Run
from benchmark.judging.runs import queue_baseline
from benchmark.providers.models import Connection
from papers.files import sha256_of
from tests import factories
from tests.visionq_site.areas import AREAS


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        yield from routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


def grow(admin, author):
    """Adds one of everything, and returns the values that routes need."""
    project = admin.project
    sheet = factories.approve(admin, factories.submitted_sheet(author))
    unreleased = factories.submitted_sheet(author, unsure=True)
    release = factories.release(admin)
    run = queue_baseline(admin, release, Run.Kind.RANDOM)
    request_gate_run(admin)
    factories.work()
    GateFailure.objects.bulk_create(
        GateFailure(data_point=point, gate="has_claim", blocks=True) for point in DataPoint.objects.all()
    )
    invite(admin, Role.ANNOTATOR)
    figure = sheet.figure
    values = {
        "slug": project.slug,
        "sheet_id": sheet.pk,
        "figure_id": figure.pk,
        "paper_id": unreleased.figure.paper_id,
        "document_id": figure.document_id,
        "sha256": sha256_of(figure.image),
        "point_id": sheet.data_points.first().pk,
        "case_id": Case.objects.last().pk,
        "run_id": run.pk,
        "job_id": run.job_id,
        "key": release.questions.first().key,
        "invitation_id": project.invitations.last().pk,
        "membership_id": project.memberships.get(user=author.user).pk,
        "connection_id": Connection.objects.create(name=f"Server {run.pk}").pk,
        "number": 1,
        "index": 0,
        "format": "folder",
        "token": "unknown",
        "name": "paper.pdf",
    }
    for area in AREAS:
        values |= area.grow(admin, author, values)
    return values


def urls(values):
    for route in routes(get_resolver().url_patterns):
        known = values | ({"key": "d1"} if "points/" in route else {})
        yield re.sub(r"<\w+:(\w+)>", lambda match, known=known: str(known[match[1]]), route)
