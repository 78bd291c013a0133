"""What people decide about a figure."""

from accounts.access import Access
from accounts.errors import RefusedError
from jobs.control import Task, enqueue
from jobs.models import Job
from papers.models import Figure, Page
from papers.proposals import Box

DRAW_REGION = Task("papers.draw_region", urgent=True)
READ_TEXT = Task("papers.read_text", urgent=True)


def set_triage(access: Access, figure: Figure, triage: Figure.Triage, reason: str = "") -> None:
    figure.triage, figure.triaged_by = triage, access.user
    figure.save(update_fields=["triage", "triaged_by"])
    access.log("figure.triaged", figure=figure.pk, triage=triage, reason=reason)
    # Extraction spends no time on the panels of what it takes for a diagram or a plot.
    if (
        triage == Figure.Triage.COMPARISON
        and figure.document
        and figure.page
        and not figure.pinned
        and not figure.proposed.panels
    ):
        set_region(
            access, figure.document.pages.get(number=figure.page), figure, figure.number, figure.bounds, figure.caption
        )


def pin(figure: Figure) -> None:
    """Call it before basing work on a figure: from then on, extracting again leaves the figure alone."""
    Figure.objects.filter(pk=figure.pk).update(pinned=True)


def read_text(access: Access, figure: Figure) -> Job | None:
    """Has a worker find the text in a figure, unless that is done or under way. Returns the job to wait for."""
    if figure.has_been_read:
        return None
    under_way = Job.objects.unfinished().filter(task=READ_TEXT.name, arguments__figure_id=figure.pk).first()
    return under_way or enqueue(access, READ_TEXT, f"Look for text in {figure} of {figure.paper}", figure_id=figure.pk)


def set_region(access: Access, page: Page, figure: Figure | None, number: str, box: Box, caption: str) -> Job:
    """Corrects `figure`, or adds one. A worker renders it and makes its proposals; sheets stay as they are."""
    if any(other != figure for other in page.document.figures.filter(page=page.number, number=number)):
        raise RefusedError(f"This page already has a figure {number}. Correct that one, or use another number.")
    if figure:
        pin(figure)
    return enqueue(
        access,
        DRAW_REGION,
        f"{'Correct' if figure else 'Add'} figure {number} of {page.document}",
        paper_id=page.document.paper_id,
        document_id=page.document_id,
        figure_id=figure and figure.pk,
        region={"page": page.number, "box": box, "number": number, "caption": " ".join(caption.split())},
    )
