"""Agreement between annotators, and the page on which their differences are settled."""

from typing import Any

import msgspec
from django import forms
from django.contrib import messages
from django.core.cache import cache
from django.core.paginator import Paginator
from django.db.models import Count, QuerySet, Sum
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import Access, project_view
from accounts.errors import RefusedError
from accounts.models import Project, Role
from annotation.agreement.adjudication import Choice, adjudicate, version_of
from annotation.agreement.cases import set_share, share_of, submitted_sheets
from annotation.agreement.comparing import Comparison, Pair, compare
from annotation.agreement.report import Report, report_on
from annotation.content import Content
from annotation.evidence import Evidence, evidence_of
from annotation.models import Case
from annotation.review import may_judge, own_sheets
from taxonomy.codebook import Codebook
from taxonomy.versions import current_version

DROP = "drop"


class ShareForm(forms.Form):
    share = forms.IntegerField(label="Share of figures annotated twice (%)", min_value=0, max_value=100)


@project_view(Role.REVIEWER)
def agreement(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    form = ShareForm(request.POST or None, initial={"share": share_of(project.pk)})
    if form.is_valid():
        set_share(access, form.cleaned_data["share"])
        messages.success(request, "Saved. It applies to figures that are submitted from now on.")
        return redirect(request.path)
    disputed = project.cases.filter(state=Case.State.DISPUTED).select_related("figure__paper").order_by("pk")
    context = {
        "form": form,
        "counts": dict(project.cases.values_list("state").annotate(Count("pk"))),
        "report": _report(project),
        "page": Paginator(disputed.defer("figure__proposals"), 10).get_page(request.GET.get("page")),
    }
    return render(request, "annotation/agreement.html", context)


def _report(project: Project) -> Report:
    """A comparison never changes once it is stored, so the report stands until there is another."""
    version, compared = current_version(project), project.cases.filter(comparison__isnull=False)
    stamp = version.pk, version.published_at, compared.aggregate(Count("pk"), Sum("pk"))
    kept = cache.get(key := f"agreement-{project.pk}")
    if kept is None or kept[0] != stamp:
        stored = list(compared.order_by("pk").values_list("comparison", flat=True))
        cache.set(key, kept := (stamp, report_on(msgspec.convert(stored, list[Comparison]), version.codebook)))
    report: Report = kept[1]
    return report


@project_view(Role.REVIEWER)
def adjudication(request: HttpRequest, access: Access, case_id: int) -> HttpResponse:
    slug, codebook = access.project.slug, current_version(access.project).codebook
    case = get_object_or_404(access.project.cases.exclude(state=Case.State.WAITING), pk=case_id)
    sheets = submitted_sheets(case.figure_id)[:2]
    contents = [sheet.content_at(sheet.submitted_revision) for sheet in sheets]
    pairs = compare(contents[0], contents[1] if len(contents) > 1 else Content()).pairs
    if request.method == "POST":
        try:
            adjudicate(access, case, _choices(request.POST, pairs, codebook), request.POST.get("version", ""))
        except RefusedError as error:
            messages.error(request, str(error))
        else:
            messages.success(
                request, f"{case.figure} is decided. The records that you kept are now in the review queue."
            )
            following = _open_to(access).first()
            return redirect("adjudication", slug, following.pk) if following else redirect("agreement", slug)
    sides = [evidence_of(content) for content in contents]
    context = {
        "case": case,
        "figure": case.figure,
        "figure_url": case.figure.file_url(slug, case.figure.image),
        "sheets": sheets,
        "version": version_of(sheets),
        "rows": [_row(index, pair, sides, codebook, request.POST) for index, pair in enumerate(pairs)],
        "leaf_choices": codebook.leaf_choices,
        "may_judge": may_judge(access, case.figure),
    }
    return render(request, "annotation/adjudication.html", context)


def _open_to(access: Access) -> QuerySet[Case]:
    cases = access.project.cases.filter(state=Case.State.DISPUTED).order_by("pk")
    if access.project.mode == Project.Mode.TEAM:
        return cases.exclude(figure__in=own_sheets(access).values("figure"))
    return cases


def _row(
    index: int, pair: Pair, sides: list[dict[str, Evidence]], codebook: Codebook, posted: QueryDict
) -> dict[str, Any]:
    options = [
        {
            "evidence": (evidence := side.get(key or "")),
            "label": codebook.entry_by_key.get(label or "") or codebook.former_by_key.get(label or ""),
            "runner_up": codebook.leaf_by_key.get(evidence.point.runner_up or "") if evidence else None,
        }
        for side, key, label in zip(sides, pair.keys, pair.labels, strict=False)
    ]
    is_settled = pair.is_agreed if len(sides) > 1 else not pair.unsure
    return {
        "pair": pair,
        "options": options,
        "is_settled": is_settled,
        "chosen": posted.get(f"choice-{index}", "0" if is_settled else ""),
        "leaf": posted.get(f"leaf-{index}", ""),
    }


def _choices(posted: QueryDict, pairs: list[Pair], codebook: Codebook) -> list[Choice]:
    choices = []
    for index, pair in enumerate(pairs):
        chosen = posted.get(f"choice-{index}")
        if chosen in {"0", "1"} and (key := pair.keys[int(chosen)]):
            leaf = codebook.leaf_by_key.get(posted.get(f"leaf-{index}", ""))
            choices.append(Choice(int(chosen), key, leaf.key if leaf else None))
        elif chosen != DROP:
            raise RefusedError(f"Decide claim {index + 1}: keep one record, or neither.")
    return choices
