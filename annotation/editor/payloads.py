"""What the editor is sent. static/js/editor/types.d.ts describes the same shapes."""

from typing import Any

import msgspec
from django.db.models import QuerySet
from django.urls import reverse

from accounts.access import Access
from accounts.compiled import Compiled
from accounts.models import Project
from annotation.checks import findings_of
from annotation.content import Content
from annotation.editor.excerpts import Excerpt, offered_excerpts
from annotation.editor.suggestions import KnownMethod, known_methods, leaves_for
from annotation.gates.completeness import PROMPT_AXIS, REFERENCE_AXIS
from annotation.gates.gate import Finding
from annotation.models import DataPoint, Sheet
from annotation.queue import Progress, outlook_of
from papers.models import Figure, Page
from papers.proposals import Box
from taxonomy.codebook import NO_LEAF_FITS
from taxonomy.models import CodebookVersion
from taxonomy.versions import current_version


class Review(msgspec.Struct):
    state: str
    note: str = ""
    panel: str = ""


class Saved(msgspec.Struct):
    """What the server makes of a revision."""

    revision: int
    findings: list[Finding]
    reviews: dict[str, Review]
    codebook_version: int


class FigurePayload(msgspec.Struct):
    label: str
    caption: str
    page: int | None
    box: Box
    width: int
    height: int
    image: str
    clean_image: str


class PagePayload(msgspec.Struct):
    image: str
    width: float
    height: float


class SheetPayload(msgspec.Struct):
    editable: bool
    notice: str
    may_skip: bool
    draft_owner: str
    """Whose unsent edits this browser may take up. Ids alone would match another installation's on the same port."""
    urls: dict[str, str]
    paper_title: str
    figure: FigurePayload
    pages: list[PagePayload]
    content: Content
    saved: Saved
    excerpts: list[Excerpt]
    passages: list[Excerpt]
    suggested_leaves: dict[str, list[str]]
    known_methods: list[KnownMethod]
    progress: Progress
    upcoming_images: list[str]


def sheet_payload(access: Access, sheet: Sheet) -> SheetPayload:
    figure, content, slug = sheet.figure, sheet.parsed, access.project.slug
    author = sheet.author if sheet.author == access.user else None
    offered = offered_excerpts(figure, content)
    texts = [excerpt.text for excerpt in offered.excerpts] + [claim.text for claim in content.claims]
    progress, upcoming = outlook_of(access, sheet if author else None)
    version = current_version(access.project)
    pages = _pages(figure.document_id) if figure.document_id else []
    return SheetPayload(
        editable=author is not None,
        notice=_notice(access, sheet),
        may_skip=sheet.submitted_at is None,
        draft_owner=f"{author.pk} {author.date_joined.isoformat()}" if author else "",
        urls={
            "api": reverse("api_sheet", args=[sheet.pk]),
            "page": reverse("sheet", args=[slug, sheet.pk]),
            "queue": reverse("annotate", args=[slug]),
            "project": reverse("project", args=[slug]),
            "login": reverse("account_login"),
        },
        paper_title=figure.paper.title,
        figure=_figure_payload(figure, slug),
        pages=[PagePayload(page.image_url(slug), page.width, page.height) for page in pages],
        content=content,
        saved=saved_payload(sheet, content, version),
        excerpts=offered.excerpts,
        passages=offered.passages,
        suggested_leaves=leaves_for(texts, figure, access.project, version.codebook),
        known_methods=known_methods(access, figure),
        progress=progress,
        upcoming_images=_image_urls(upcoming, slug) if upcoming else [],
    )


def saved_payload(sheet: Sheet, content: Content, version: CodebookVersion) -> Saved:
    """`content` is the sheet's, and `version` the current one."""
    reviewed = _verdicts(sheet.pk) if sheet.submitted_at else []
    return Saved(
        revision=sheet.revision,
        findings=findings_of(sheet, content, version.codebook),
        reviews={
            key: Review(state) if state == DataPoint.State.SUBMITTED else Review(state, note, panel)
            for key, state, note, panel in reviewed
        },
        codebook_version=version.number,
    )


def codebook_payload(project: Project) -> dict[str, Any]:
    """Leaves come in the priority order of their axes, which is the order that the picker offers them in."""
    version = current_version(project)
    codebook = version.codebook
    return {
        "version": version.number,
        "axes": codebook.axes_by_priority,
        "groups": codebook.groups,
        "leaves": codebook.leaves_by_priority,
        "reasons": list(codebook.reason_by_key.values()),
        "former": [
            {"key": former.key, "name": former.name, "fate": codebook.fate_of(former), "successors": former.successors}
            for former in codebook.former
        ],
        "merged_into": codebook.merged_into,
        "prompt_axis": PROMPT_AXIS,
        "reference_axis": REFERENCE_AXIS,
        "misfit": NO_LEAF_FITS.key,
    }


@Compiled
def _pages(document: int) -> QuerySet[Page]:
    return Page.objects.filter(document=document)


@Compiled
def _verdicts(sheet: int) -> QuerySet[DataPoint, tuple[str, str, str, str]]:
    handed_in = DataPoint.objects.filter(sheet=sheet).exclude(state=DataPoint.State.DRAFT)
    return handed_in.values_list("key", "state", "review_note", "review_panel")


def _figure_payload(figure: Figure, slug: str) -> FigurePayload:
    return FigurePayload(
        label=str(figure),
        caption=figure.caption,
        page=figure.page,
        box=figure.bounds,
        width=figure.width,
        height=figure.height,
        image=figure.file_url(slug, figure.image),
        clean_image=figure.clean_image and figure.file_url(slug, figure.clean_image),
    )


def _image_urls(figure: Figure, slug: str) -> list[str]:
    return [figure.file_url(slug, file) for file in (figure.image, figure.clean_image) if file]


def _notice(access: Access, sheet: Sheet) -> str:
    if sheet.author is None:
        return f"This sheet was {sheet.made_by.lower()}. You can look at it, but not change it."
    if sheet.author != access.user:
        return f"This is {sheet.author}'s sheet. You can look at it, but not change it."
    if sheet.standing == Sheet.Standing.SUPERSEDED:
        return "Another sheet stands for this figure, so changes here are not reviewed or released."
    notices: dict[str, str] = {
        Sheet.State.RETURNED: "A reviewer sent this back. Mend the data points marked Returned, and submit it again.",
        Sheet.State.SUBMITTED: "You have submitted this sheet. If you change a data point, submit it again.",
        Sheet.State.SKIPPED: f"You skipped this figure: “{sheet.skip_reason}”. Editing it takes it up again.",
    }
    return notices.get(sheet.state, "")
