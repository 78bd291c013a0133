"""Asking for pairs and trainings, and making a judge of an adapter. Workers do the rest (see `tasks`)."""

from pathlib import PurePath
from typing import IO

import msgspec
from django.db import transaction

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.models import Role
from benchmark.judging.catalogue import catalogue_of
from benchmark.judging.judges import save_judge
from benchmark.judging.models import Judge
from benchmark.judging.recipes import Order, Slice
from benchmark.judging.runs import has_images, queue_judges
from benchmark.providers.calls import Api, ModelSettings
from benchmark.providers.models import Adapter, Connection
from benchmark.providers.presets import PRESETS
from benchmark.releases.models import Release
from benchmark.training.adapters import record_in
from benchmark.training.folder import NO_SPLIT
from benchmark.training.lessons import splits_of
from benchmark.training.models import PairSet, Training
from benchmark.training.pairs import Orders
from benchmark.training.recipes import Recipe, Record
from jobs.control import Task, enqueue, retry
from jobs.models import Queue
from papers import files

MAKE_PAIRS = Task("training.pairs")
TRAIN = Task("training.train", Queue.TRAINING)
REPLY_TOKENS = 256  # As in the paper's evaluation.


def obstacle_to(release: Release, *splits: str) -> str | None:
    """Why pairs cannot be made, or not used, where these splits are needed."""
    if release.opted_out:
        return "A paper in this release has opted out. Rebuild the release without it."
    if not has_images(release):
        return "This release was imported without images."
    masks, papers = splits_of(release), catalogue_of(release).papers.codes
    if "test" in splits and {*papers[masks["test"]]} & {*papers[masks["train"] | masks["validation"]]}:
        return "This imported release has papers on two sides of its split, so a test of the tuned judge would mislead."
    return next((NO_SPLIT[split] for split in splits if not masks[split].any()), None)


@transaction.atomic
def request_pairs(access: Access, release: Release, orders: Orders) -> PairSet:
    access.require(Role.ADMIN)
    if obstacle := obstacle_to(release, "train"):
        raise RefusedError(obstacle)
    if made := release.pair_sets.filter(orders=orders).first():
        if made.job.is_stopped:
            retry(access, made.job)
        return made
    job = enqueue(access, MAKE_PAIRS, f"Make the pairs of {str(release).lower()}")
    return PairSet.objects.create(release=release, orders=orders, job=job)


@transaction.atomic
def request_training(access: Access, release: Release, recipe: Recipe, orders: Orders, name: str = "") -> Training:
    connection = local_connection(access)
    if obstacle := obstacle_to(release, *NO_SPLIT):
        raise RefusedError(obstacle)
    pairs, name = request_pairs(access, release, orders), _unused_name(access, name, recipe)
    job = enqueue(access, TRAIN, f"Train {name}", after=[pairs.job])
    access.log("training.queued", name=name, base_model=recipe.base_model, release=release.number)
    fields = {"connection": connection, "pairs": pairs, "job": job, "recipe": msgspec.to_builtins(recipe)}
    return Training.objects.create(release=release, name=name, **fields)


def receive_adapter(access: Access, release: Release, file: IO[bytes]) -> Training:
    """One that `visionq train` made elsewhere."""
    connection, record = local_connection(access), record_in(file)
    stored = files.store(file, ".zip")
    with transaction.atomic():
        name, recipe = _unused_name(access, "", record.recipe), msgspec.to_builtins(record.recipe)
        training = Training.objects.create(release=release, name=name, connection=connection, recipe=recipe)
        adopt(access, training, record, stored)
    return training


def adopt(access: Access, training: Training, record: Record, stored: str) -> None:
    """Makes the adapter a judge, and runs it and its base on the test side. Call it in a transaction."""
    recipe, connection = record.recipe, training.connection or local_connection(access)
    training.adapter = Adapter.objects.create(
        project=access.project,
        name=training.name,
        base_model=recipe.base_model,
        processor_options=recipe.processor_options,
        file=stored,
        papers=record.origin.papers,
    )
    model = ModelSettings(Api.LOCAL, recipe.base_model, max_tokens=REPLY_TOKENS, extra=recipe.processor_options)
    saved = access.project.judges.filter(connection=connection, adapter=None)
    base = next((each for each in saved if each.model == model), None) or save_judge(
        access, Judge(name=_free(access, PurePath(recipe.base_model).name), connection=connection), model
    )
    tuned = Judge(
        name=_free(access, training.name), connection=connection, adapter=training.adapter, billions=base.billions
    )
    judges = [base, save_judge(access, tuned, model)]
    training.base_run, training.tuned_run = queue_judges(access, training.release, judges, Order(Slice("test")))
    training.curve, training.chosen_step = msgspec.to_builtins(record.curve), record.chosen_step
    training.checkpoint = ""
    training.save()


def local_connection(access: Access) -> Connection:
    """It stands for the right to use the training worker. A site admin gets one by asking."""
    access.require(Role.ADMIN)
    local = Connection.objects.open_to(access).filter(api=Api.LOCAL).first()
    if local is None and access.user and not access.user.is_superuser:
        raise RefusedError(
            "Training uses the site's GPU. Ask a site admin to open a Transformers connection to this project."
        )
    return local or Connection.objects.get_or_create(name=f"{PRESETS['local'].name} (local)", api=Api.LOCAL)[0]


def _unused_name(access: Access, name: str, recipe: Recipe) -> str:
    others = Training.objects.filter(release__project=access.project).values_list("name", flat=True)
    return _free(access, name or f"{PurePath(recipe.base_model).name} tuned", *others)


def _free(access: Access, name: str, *others: str) -> str:
    taken = {*others, *access.project.judges.values_list("name", flat=True)}
    return next(each for each in (name, *(f"{name} {n}" for n in range(2, len(taken) + 3))) if each not in taken)
