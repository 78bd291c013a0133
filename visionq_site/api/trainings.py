from datetime import datetime
from typing import Any, Literal

import msgspec
from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from accounts.access import Access
from accounts.endpoints import Endpoints, Zip
from accounts.models import Role
from benchmark.training import downloads, models, requests
from benchmark.training.forms import TrainingForm
from benchmark.training.pairs import Orders
from benchmark.training.recipes import DEFAULT_BASE, Point, Recipe
from visionq_site.api.jobs import Queued
from visionq_site.api.releases import release_of
from visionq_site.api.shared import Body, Listing, Page, page_of, shown, valid

api = Endpoints("Training")


class Training(msgspec.Struct):
    """Once its job is done, the tuned judge and its base each have a run on the release's test side."""

    id: int
    name: str
    job_id: int | None
    created_at: datetime
    recipe: Recipe
    curve: list[Point]
    chosen_step: int | None
    base_run_id: int | None
    tuned_run_id: int | None


class NewTraining(Body):
    """What is left out is the preset's."""

    base_model: str = DEFAULT_BASE
    name: str = ""
    preset: Literal["revised", "paper"] = "revised"
    orders: Orders | None = None
    learning_rate: float | None = None
    epochs: float | None = None
    max_steps: int | None = None
    pairs_per_step: int | None = None
    max_tokens: int | None = None
    seed: int | None = None
    processor_options: dict[str, Any] = {}


class OptionOrders(Body):
    orders: Orders = Orders.CYCLIC


@api.add("POST", "releases/<int:number>/pairs/", Role.ADMIN, status=202)
def make_pairs(access: Access, number: int, body: OptionOrders) -> Queued:
    """Have a release's DPO pairs written; each set is made once"""
    return Queued(requests.request_pairs(access, release_of(access, number), body.orders).job_id)


@api.get("releases/<int:number>/pairs.zip", Role.ADMIN)
def download_pairs(access: Access, number: int, query: OptionOrders) -> Zip:
    """Those pairs, once their job is done"""
    return downloads.pairs_zip(access, release_of(access, number), query.orders)


@api.get("releases/<int:number>/trainings/", Role.REVIEWER)
def list_trainings(request: Request, access: Access, number: int, query: Listing) -> Page[Training]:
    """A release's trainings"""
    return page_of(request, query, release_of(access, number).trainings.all(), Training)


@api.add("POST", "releases/<int:number>/trainings/", Role.ADMIN, status=202)
def start_training(access: Access, number: int, body: NewTraining) -> Training:
    """Tune a judge on a release's training side"""
    options = msgspec.json.encode(body.processor_options).decode()
    form = valid(TrainingForm(msgspec.structs.asdict(body) | {"processor_options": options}))
    made = requests.request_training(access, release_of(access, number), *form.recipe(), form.cleaned_data["name"])
    return shown(Training, made)


@api.get("trainings/<int:training_id>/", Role.REVIEWER)
def get_training(access: Access, training_id: int) -> Training:
    """A training, with its curve so far"""
    return shown(Training, get_object_or_404(models.Training, release__project=access.project, pk=training_id))


@api.get("trainings/<int:training_id>/adapter.zip", Role.ADMIN)
def download_adapter(access: Access, training_id: int) -> Zip:
    """Its LoRA weights"""
    return downloads.adapter_zip(access, training_id)
