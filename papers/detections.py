"""Panels that a lab's own detector has found, taken in place of those that extraction proposed."""

from enum import StrEnum
from typing import Annotated

import msgspec
from django.db import transaction
from msgspec import Meta

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.models import Role
from papers import proposals
from papers.models import Figure
from papers.proposals import Box, PanelProposal

MIN_PIXELS = 4
MIN_SHARE_INSIDE = 0.5  # Detectors overshoot a little. Much more means other units.


class Units(StrEnum):
    """Pixels or fractions (0 to 1) of the figure's image, or points of its page."""

    PIXELS = "pixels"
    FRACTIONS = "fractions"
    POINTS = "points"


class DetectedPanel(msgspec.Struct, forbid_unknown_fields=True):
    """`box` is left, top, right, bottom. Panels with one `method` are one method's, and likewise for `example`."""

    box: Box
    method: Annotated[str, Meta(max_length=300)] = ""
    role: proposals.Role = proposals.Role.BASELINE
    example: Annotated[int, Meta(ge=0, le=499)] = 1
    zoom: bool = False


class Detection(msgspec.Struct, forbid_unknown_fields=True):
    figure_id: Annotated[int, Meta(ge=1, le=2**53)]
    panels: Annotated[list[DetectedPanel], Meta(max_length=500)]


@transaction.atomic
def propose_panels(access: Access, detections: list[Detection], units: Units) -> None:
    """All or nothing. Proposed claims stay, and so do sheets that have been started."""
    access.require(Role.REVIEWER)
    wanted = access.project.figures.filter(pk__in=[detection.figure_id for detection in detections])
    figures = {figure.pk: figure for figure in wanted.select_for_update().order_by("pk")}
    for detection in detections:
        if (figure := figures.pop(detection.figure_id, None)) is None:
            raise RefusedError(f"Figure {detection.figure_id} is named twice, or is not in this project.")
        panels = [
            PanelProposal(
                _on_page(panel.box, units, figure), panel.method.strip(), panel.role, panel.example, panel.zoom
            )
            for panel in detection.panels
        ]
        figure.proposals = msgspec.to_builtins(msgspec.structs.replace(figure.proposed, panels=panels))
        figure.pinned = True
        figure.save(update_fields=["proposals", "pinned"])
    access.log("proposals.uploaded", figures=len(detections))


def _on_page(box: Box, units: Units, figure: Figure) -> Box:
    frames = {Units.PIXELS: (0, 0, figure.width, figure.height), Units.FRACTIONS: (0, 0, 1, 1)}
    x, y, far_x, far_y = frames.get(units, figure.bounds)
    shares = [
        (box[0] - x) / (far_x - x),
        (box[1] - y) / (far_y - y),
        (box[2] - x) / (far_x - x),
        (box[3] - y) / (far_y - y),
    ]
    left, top, right, bottom = (min(max(share, 0), 1) for share in shares)
    is_visible = min((right - left) * figure.width, (bottom - top) * figure.height) >= MIN_PIXELS
    whole = (shares[2] - shares[0]) * (shares[3] - shares[1])
    if not is_visible or (right - left) * (bottom - top) < MIN_SHARE_INSIDE * whole:
        raise RefusedError(
            f"The box {list(box)} is tiny, or lies outside figure {figure.pk}, which in {units} is "
            f"[{x:g}, {y:g}, {far_x:g}, {far_y:g}]. Give left, top, right and bottom, and check `units`."
        )
    (x, y, _, _), (width, height) = figure.bounds, figure.extent
    return x + left * width, y + top * height, x + right * width, y + bottom * height
