"""Who may open a sheet."""

from django.db.models import QuerySet
from django.http import Http404

from accounts.access import Access
from annotation.models import Sheet


def sheets_with_figures() -> QuerySet[Sheet]:
    return Sheet.objects.select_related("project", "author", "figure__paper")


def require_visible(access: Access, sheet: Sheet) -> None:
    """Annotators cannot tell that each other's sheets exist, so that their work stays independent.

    Reviewers annotate too, so a sheet that waits for a second opinion is hidden even from them.
    """
    if sheet.author != access.user and (not access.may_review or sheet.standing == Sheet.Standing.WAITING):
        raise Http404
