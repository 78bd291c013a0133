"""Queuing a run. A worker carries it out (see `asking`)."""

from importlib.metadata import version

import msgspec
from django.db import transaction

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.models import Role
from benchmark.judging.models import Run
from benchmark.judging.prompts import Prompt
from benchmark.providers.models import Connection
from benchmark.releases.models import Release
from jobs.control import Task, enqueue
from jobs.models import Job, Queue

JUDGE = Task("judging.run", Queue.MODELS)


class Recipe(msgspec.Struct, omit_defaults=True):
    workbench: str
    seed: int | None = None
    base_url: str = ""
    model: str = ""
    temperature: float | None = None
    prompt: Prompt | None = None


def queue_baseline(access: Access, release: Release, kind: Run.Kind) -> Run:
    if release.runs.filter(kind=kind).exclude(job__state__in=Job.STOPPED).exists():
        raise RefusedError(f"The {kind.label.lower()} has been run on this release, and would give the same again.")
    recipe = Recipe(version("visionq-workbench"), seed=0 if kind == Run.Kind.RANDOM else None)
    return _queue(access, Run(release=release, kind=kind, name=kind.label), recipe)


def queue_model(access: Access, release: Release, connection: Connection, model: str, temperature: float | None) -> Run:
    recipe = Recipe(version("visionq-workbench"), None, connection.base_url, model, temperature, Prompt())
    return _queue(access, Run(release=release, kind=Run.Kind.MODEL, name=model, connection=connection), recipe)


@transaction.atomic
def _queue(access: Access, run: Run, recipe: Recipe) -> Run:
    access.require(Role.ADMIN)
    if run.release.questions.filter(composite="").exists():
        raise RefusedError("This release was imported without images, so it cannot be judged.")
    run.recipe = msgspec.to_builtins(recipe)
    run.job = enqueue(access, JUDGE, f"Judge {str(run.release).lower()} with {run.name}")
    run.save()
    access.log("run.queued", run=run.pk, judge=run.name, release=run.release.number)
    return run
