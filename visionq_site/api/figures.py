from typing import Annotated

import msgspec
from django.shortcuts import get_object_or_404
from msgspec import Meta
from rest_framework.request import Request

from accounts.access import Access
from accounts.endpoints import Endpoints, Png
from accounts.models import Role
from papers import files, models
from papers.detections import Detection, Units, propose_panels
from papers.figures import set_region, set_triage
from papers.forms import RegionForm
from papers.proposals import Box, Proposals
from visionq_site.api.jobs import Queued
from visionq_site.api.shared import Body, Id, Listing, Page, filtered, page_of, shown, valid

api = Endpoints("Figures")


class Figure(msgspec.Struct):
    """Boxes are left, top, right, bottom, in points of the page, or in pixels where there is no PDF.

    The figure's image is `width` by `height` pixels, and covers exactly `box`.
    """

    id: int
    paper_id: int
    document_id: int | None
    number: str
    page: int | None
    box: Box
    width: int
    height: int
    caption: str
    score: float
    triage: models.Figure.Triage
    proposals: Proposals


class FigureFilters(Listing):
    paper_id: Id | None = None
    number: str | None = None
    triage: models.Figure.Triage | None = None
    caption: Annotated[str, Meta(description="Any part of it.")] | None = None


class NewFigure(Body):
    """`box` is in points of the page."""

    document_id: Id
    page: Id
    number: str
    box: Box
    caption: str = ""


class Look(Body):
    clean: Annotated[bool, Meta(description="Without the text and marks that are drawn over its pictures.")] = False


class Triaged(Body):
    triage: models.Figure.Triage


class Detections(Body):
    figures: Annotated[list[Detection], Meta(max_length=1000)]
    units: Units = Units.PIXELS


class Proposed(msgspec.Struct):
    figures: int
    panels: int


@api.get("figures/")
def list_figures(request: Request, access: Access, query: FigureFilters) -> Page[Figure]:
    """Figures, with their proposed panels and claims"""
    rows = filtered(access.project.figures.defer("inscriptions", "looks"), query, caption="caption__icontains")
    return page_of(request, query, rows, Figure)


@api.add("POST", "figures/", status=202)
def add_figure(access: Access, body: NewFigure) -> Queued:
    """Add a figure that extraction missed"""
    page = get_object_or_404(models.Page, document__project=access.project, document=body.document_id, number=body.page)
    sides = dict(zip(("left", "top", "right", "bottom"), body.box, strict=True))
    region = valid(RegionForm({"number": body.number, "caption": body.caption, **sides}, page=page)).cleaned_data
    return Queued(set_region(access, page, None, region["number"], region["box"], region["caption"]).pk)


@api.get("figures/<int:figure_id>/")
def get_figure(access: Access, figure_id: int) -> Figure:
    """A figure"""
    return shown(Figure, get_object_or_404(access.project.figures, pk=figure_id))


@api.get("figures/<int:figure_id>.png")
def download_figure(access: Access, figure_id: int, query: Look) -> Png:
    """A figure's image"""
    figure = get_object_or_404(access.project.figures.only("image", "clean_image"), pk=figure_id)
    return files.respond(figure.clean_image if query.clean and figure.clean_image else figure.image)


@api.add("PUT", "figures/<int:figure_id>/triage/", name="api_triage")
def triage_figure(access: Access, figure_id: int, body: Triaged) -> Triaged:
    """Say whether a figure is a comparison, and so in the annotators' queue"""
    set_triage(access, get_object_or_404(access.project.figures, pk=figure_id), body.triage)
    return body


@api.add("PUT", "proposals/", Role.REVIEWER)
def upload_proposals(access: Access, body: Detections) -> Proposed:
    """Replace the proposed panels of up to 1,000 figures with your detector's

    One fault refuses all. Annotators still confirm each panel, and sheets that have been started keep theirs.
    """
    propose_panels(access, body.figures, body.units)
    return Proposed(len(body.figures), sum(len(figure.panels) for figure in body.figures))
