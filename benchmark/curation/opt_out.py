"""Honouring an author's request to be left out."""

from functools import partial

from django.core.files.storage import default_storage
from django.db import transaction

from accounts.access import Access
from accounts.models import Role
from benchmark.releases.models import Export
from jobs.control import cancel
from papers.models import Paper


@transaction.atomic
def set_opt_out(access: Access, paper: Paper, opted_out: bool) -> None:
    """Keeps the paper out of later releases, and withdraws the downloads of those that hold it. Records are kept."""
    access.require(Role.ADMIN)
    paper.opted_out = opted_out
    paper.save(update_fields=["opted_out"])
    access.log("paper.opted_out" if opted_out else "paper.opted_in", paper=paper.key)
    if not opted_out:
        return
    for export in Export.objects.filter(
        release__project=access.project, release__questions__paper_key=paper.key
    ).distinct():
        if export.job.is_unfinished:
            cancel(access, export.job)
        export.delete()
        if export.file and not Export.objects.filter(file=export.file).exists():
            transaction.on_commit(partial(default_storage.delete, export.file))
