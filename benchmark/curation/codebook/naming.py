"""Having a model draft the wording of open proposals."""

from typing import Any

import msgspec
from django.db import transaction

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.models import Role
from benchmark.curation.codebook.construction import require_idle
from benchmark.curation.codebook.drafts import draft_of
from benchmark.curation.models import Construction
from benchmark.providers.calls import ModelSettings
from benchmark.providers.models import Connection
from benchmark.providers.opening import task_for
from jobs.control import Task, enqueue
from jobs.models import Job
from papers.text import count_of

DRAFT_WORDING = Task("curation.draft_wording")


@transaction.atomic
def request_wording(access: Access, construction: Construction, connection: Connection, model: ModelSettings) -> Job:
    """It makes one call for each open proposal, with its phrases and some of its claims."""
    access.require(Role.ADMIN)
    require_idle(access, construction.source)
    codebook = draft_of(access).codebook
    waiting = [each.pk for each in construction.proposals.defer("evidence") if each.state_in(codebook) == "open"]
    if not waiting:
        raise RefusedError("There is no open proposal to draft a name for.")
    title = f"Draft {count_of(len(waiting), 'name')} with {model.name}"
    arguments: dict[str, Any] = {"proposals": waiting, "connection": connection.pk, "model": msgspec.to_builtins(model)}
    construction.job = enqueue(access, task_for(DRAFT_WORDING, model), title, **arguments)
    construction.save(update_fields=["job"])
    access.log("proposals.wording_requested", model=model.name, proposals=len(waiting))
    return construction.job
