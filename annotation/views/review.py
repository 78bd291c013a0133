"""The page on which one data point is reviewed."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import Access, project_view
from accounts.errors import RefusedError
from accounts.models import Role
from annotation import review
from annotation.changes import Change, changes_between
from annotation.checks import findings_of
from annotation.content import Content, Point
from annotation.evidence import CONTEXT_ROLES, Evidence, evidence_of
from annotation.gates import GATES
from annotation.models import DataPoint, Sheet
from annotation.previews import preview_png, previews_of
from annotation.records import shown_state
from papers.figures import read_text
from taxonomy.codebook import Codebook
from taxonomy.versions import current_version

MAX_NOTE_LENGTH = 2000


class MendForm(forms.Form):
    winner = forms.ChoiceField(required=False)
    rivals = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple, required=False)
    leaf = forms.ChoiceField(label="Leaf or reason code")
    criterion = forms.CharField(required=False, max_length=300)

    def __init__(self, data: QueryDict | None, point: Point, content: Content, codebook: Codebook) -> None:
        label = point.leaf or point.reason or ""
        super().__init__(data, initial={name: getattr(point, name) for name in self.base_fields} | {"leaf": label})
        present = {panel.method for panel in content.panels if panel.example == point.example}
        outputs = [(m.key, m.name) for m in content.methods if m.key in present and m.role not in CONTEXT_ROLES]
        labels: list[Any] = [*codebook.leaf_choices, ("No question", _choices(codebook, codebook.reason_by_key))]
        if former := codebook.former_by_key.get(label):
            parts = [(f"In place of {former.name}", _choices(codebook, former.successors))] if former.successors else []
            labels = [("", "Choose…"), *parts, *labels]
            self.order_fields(["leaf"])
        winners = outputs if point.winner else [("", "None"), *outputs]
        choices: dict[str, Any] = {"winner": winners, "rivals": outputs, "leaf": labels}
        for name, field in self.fields.items():
            if isinstance(field, forms.ChoiceField):
                field.choices = choices[name]


def _choices(codebook: Codebook, keys: Iterable[str]) -> list[tuple[str, str]]:
    return [(key, codebook.name_of(key)) for key in keys]


@project_view(Role.REVIEWER)
def review_point(request: HttpRequest, access: Access, point_id: int) -> HttpResponse:
    point, codebook = _point(access, point_id), current_version(access.project).codebook
    content = point.sheet.parsed
    evidence = evidence_of(content)[point.key]
    mend_form = MendForm(request.POST if "mend" in request.POST else None, evidence.point, content, codebook)
    following = review.next_to_review(access, after=point)
    if request.method == "POST" and not mend_form.errors:
        try:
            review.review(access, point, _decision(request.POST, mend_form))
        except RefusedError as error:
            messages.error(request, str(error))  # Shown here, so that what was typed is not lost.
            point = _point(access, point_id)
            evidence = evidence_of(point.sheet.parsed)[point.key]
        else:
            slug = access.project.slug
            return redirect("review_point", slug, following.pk) if following else redirect("review", slug)

    sheet, figure = point.sheet, point.sheet.figure
    may_judge = review.may_judge(access, figure)
    is_open = sheet.standing == Sheet.Standing.FINAL and point.state not in {
        DataPoint.State.DRAFT,
        DataPoint.State.RETURNED,
    }
    findings = [finding for finding in findings_of(sheet) if finding.point == point.key]
    previews, leaf = previews_of(evidence, codebook), codebook.leaf_by_key.get(point.leaf)
    context = {
        "point": point,
        "state": shown_state(point),
        "figure": figure,
        "figure_url": figure.file_url(access.project.slug, figure.image),
        "evidence": evidence,
        "previews": previews,
        "leaf": leaf,
        "axis": leaf and codebook.axis_by_key[leaf.axis],
        "reason": codebook.reason_by_key.get(point.reason),
        "former": codebook.former_by_key.get(point.leaf or point.reason),
        "findings": [(f, request.POST.get(f"waive-{f.gate}", point.waivers.get(f.gate, ""))) for f in findings],
        "blocked": any(finding.blocks for finding in findings),
        "reading": not sheet.is_generated and read_text(access, figure),
        "changes": _changes(point, evidence, codebook),
        "may_judge": may_judge,
        "is_open": is_open,
        "starts_blind": may_judge and is_open and previews and request.method == "GET" and not point.reviewed_at,
        "mend_form": mend_form,
        "following": following,
        "others_waiting": review.waiting_for(access).exclude(pk=point.pk).count(),
    }
    return render(request, "annotation/review.html", context)


def _decision(posted: QueryDict, mend_form: MendForm) -> review.Decision:
    def text(name: str) -> str:
        return posted.get(name, "").replace("\0", "")[:MAX_NOTE_LENGTH]

    verdict = review.Verdict.APPROVE if mend_form.is_bound else text("verdict")
    if verdict not in review.OUTCOMES:
        raise RefusedError("Choose whether to approve it, send it back or reject it.")
    return review.Decision(
        review.Verdict(verdict),
        text("fingerprint"),
        note=text("note"),
        panel=text("panel"),
        waivers={gate.name: text(f"waive-{gate.name}") for gate in GATES},
        blind_answer=text("blind_answer"),
        mend=review.Mend(**mend_form.cleaned_data) if mend_form.is_bound else None,
    )


def _changes(point: DataPoint, evidence: Evidence, codebook: Codebook) -> list[Change] | None:
    """None unless it is back after a verdict."""
    if point.reviewed_revision is None or point.state != DataPoint.State.SUBMITTED:
        return None
    return changes_between(evidence_of(point.sheet.content_at(point.reviewed_revision))[point.key], evidence, codebook)


@project_view(Role.REVIEWER)
def composite(request: HttpRequest, access: Access, point_id: int, index: int) -> HttpResponse:
    point = _point(access, point_id)
    evidence = evidence_of(point.sheet.parsed)[point.key]
    previews = previews_of(evidence, current_version(access.project).codebook)
    if index >= len(previews):
        raise Http404
    png = preview_png(point.sheet.figure, evidence, previews[index])
    return HttpResponse(png, content_type="image/png", headers={"Cache-Control": "no-store"})


def _point(access: Access, point_id: int) -> DataPoint:
    points = review.visible_points(access).select_related("sheet__figure__paper", "sheet__author", "reviewer")
    return get_object_or_404(points, pk=point_id)
