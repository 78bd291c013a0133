"""Who may open a sheet."""

from django.db.models import Q, QuerySet
from django.http import Http404

from accounts.access import Access
from accounts.compiled import Compiled
from annotation.models import Sheet


@Compiled
def sheet_with_figure(sheet: int) -> QuerySet[Sheet]:
    return Sheet.objects.filter(pk=sheet).select_related("project", "author", "figure__paper")


def visible_sheets(access: Access) -> QuerySet[Sheet]:
    """Annotators cannot tell that each other's sheets exist, so that their work stays independent.

    Reviewers annotate too, so a sheet that may yet get a second opinion is hidden even from them.
    """
    is_open = Q(submitted_at__isnull=False) & ~Q(standing=Sheet.Standing.WAITING) if access.may_review else Q()
    return access.project.sheets.filter(Q(author=access.user) | is_open)


def require_visible(access: Access, sheet: Sheet) -> None:
    is_own = sheet.project_id == access.project.pk and sheet.author == access.user
    if not is_own and not visible_sheets(access).filter(pk=sheet.pk).exists():
        raise Http404
