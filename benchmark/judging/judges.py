"""A project's saved judges."""

import msgspec
from django.core.exceptions import PermissionDenied

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.models import Role
from benchmark.judging.models import Judge
from benchmark.providers.calls import ModelSettings
from benchmark.providers.models import Connection


def save_judge(access: Access, judge: Judge, model: ModelSettings) -> Judge:
    """Runs keep the settings that they were made with, but take the judge's name and size."""
    require_connection(access, judge.connection)
    if judge.adapter:
        model = msgspec.structs.replace(model, name=judge.adapter.base_model, adapter=judge.adapter.file)
    judge.project, judge.name, judge.settings = access.project, judge.name or model.name, msgspec.to_builtins(model)
    if access.project.judges.filter(name=judge.name).exclude(pk=judge.pk).exists():
        raise RefusedError(f"There is already a judge called “{judge}”. Give this one another name.")
    judge.save()
    judge.runs.filter(recipe__model__name=model.name).update(name=judge.name, billions=judge.billions)
    return judge


def require_connection(access: Access, connection: Connection) -> None:
    access.require(Role.ADMIN)
    if not Connection.objects.open_to(access).filter(pk=connection.pk).exists():
        raise PermissionDenied(f"“{connection}” is not open to this project. A site admin can open it.")
