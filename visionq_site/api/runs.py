from datetime import datetime
from typing import Annotated, Any, Literal

import msgspec
from django.db import transaction
from django.http import Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from msgspec import Meta
from rest_framework.request import Request

from accounts.access import Access
from accounts.endpoints import Endpoints, JsonLines, Upload
from accounts.errors import RefusedError
from accounts.models import Role
from benchmark.judging import exchange, models, runs, steering
from benchmark.judging.boards import boards_of
from benchmark.judging.forms import JudgeForm, RunForm
from benchmark.judging.judges import save_judge
from benchmark.judging.protocols import Preset
from benchmark.judging.recipes import Recipe
from benchmark.judging.results import Control, Orders, Usage
from benchmark.providers.calls import ModelSettings
from benchmark.providers.models import Connection as ConnectionRow
from benchmark.releases.models import Release
from benchmark.stats import Score
from papers.api import uploaded_body
from papers.intake.kinds import clean_name
from visionq_site.api.releases import release_of
from visionq_site.api.shared import Body, Id, Listing, Page, filtered, page_of, shown, valid

api = Endpoints("Judges and runs")
Dollars = Annotated[float, Meta(ge=0, le=10**6)]


class Connection(msgspec.Struct):
    id: int
    name: str
    api: str
    model_names: list[str]


class Judge(msgspec.Struct):
    id: int
    name: str
    connection_id: int
    adapter_id: int | None
    billions: float | None
    model: ModelSettings


class ModelChoice(Body, kw_only=True):
    """Prices are dollars for a million tokens. `extra` holds further fields of each request."""

    connection: Id
    model: str
    input_price: float | None = None
    output_price: float | None = None
    temperature: float | None = 0
    max_tokens: int | None = None
    token_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    extra: dict[str, Any] = {}

    def as_form_data(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self) | {"extra": msgspec.json.encode(self.extra).decode()}


class NewJudge(ModelChoice):
    name: str = ""
    billions: float | None = None


class Outcome(msgspec.Struct):
    """Replies without a letter count as wrong, and are counted by cause in `unanswered`."""

    overall: Score
    unanswered: dict[str, int]
    failed_calls: int
    usage: Usage
    spent: float
    controls: dict[str, Control]
    orders: Orders | None


class Run(msgspec.Struct):
    """`result` is null until every call has a reply."""

    id: int
    name: str
    kind: models.Run.Kind
    judge_id: int | None
    job_id: int | None
    state: str
    budget: float | None
    created_at: datetime
    recipe: Recipe
    result: Outcome | None


class RunFilters(Listing):
    kind: models.Run.Kind | None = None
    judge_id: Id | None = None


class NewRuns(Body):
    """With no `set`, every question is asked or, of a judge tuned here, the test side. `budget` is for each judge."""

    judges: Annotated[list[Id], Meta(max_length=200)] = []
    baselines: list[Literal["random", "sharpness"]] = []
    set: Literal["all", "benchmark", "test", "validation", "train"] | None = None
    axis: str = ""
    leaf: str = ""
    sample: int | None = None
    seed: int = 0
    protocol: Preset = Preset.OURS
    controls: list[Literal["orders", "criterion_removed", "blank", "mismatched", "reference", "mirrored"]] = []
    budget: Dollars | None = None
    fresh: bool = False


class Estimate(msgspec.Struct):
    judge_id: int
    questions: int
    calls: int
    cost: float | None


class Steering(Body):
    """`retry` makes failed calls again, and `rescore` reads the replies again. `resume` may set a new `budget`."""

    action: Literal["pause", "resume", "withdraw", "retry", "rescore"]
    budget: Dollars | msgspec.UnsetType | None = msgspec.UNSET


class Place(msgspec.Struct):
    run_id: int
    name: str
    is_baseline: bool
    score: Score


class Leaderboard(msgspec.Struct):
    """Runs under one protocol, scored on the same questions; best first."""

    questions: str
    protocol: str | None
    places: list[Place]


@api.get("connections/", Role.ADMIN)
def list_connections(request: Request, access: Access, query: Listing) -> Page[Connection]:
    """The model connections that a site admin has opened to this project"""
    return page_of(request, query, ConnectionRow.objects.open_to(access), Connection)


@api.get("judges/", Role.ADMIN)
def list_judges(request: Request, access: Access, query: Listing) -> Page[Judge]:
    """Saved judges"""
    return page_of(request, query, access.project.judges.select_related("connection"), Judge)


@api.add("POST", "judges/", Role.ADMIN, status=201)
def create_judge(access: Access, body: NewJudge) -> Judge:
    """Save a model and how to call it"""
    form = valid(JudgeForm(access, body.as_form_data(), models.Judge()))
    judge = models.Judge(**{name: form.cleaned_data[name] for name in ("name", "billions", "connection")})
    return shown(Judge, save_judge(access, judge, form.settings()))


@api.get("releases/<int:number>/runs/", Role.REVIEWER)
def list_runs(request: Request, access: Access, number: int, query: RunFilters) -> Page[Run]:
    """A release's runs"""
    return page_of(request, query, filtered(release_of(access, number).runs.select_related("job"), query), Run)


@api.add("POST", "releases/<int:number>/runs/", Role.ADMIN, status=202)
def start_runs(access: Access, number: int, body: NewRuns) -> list[Run]:
    """Run judges and baselines on a release

    A baseline that has been run on it is not run again.
    """
    release, form = _ordered(access, number, body)
    with transaction.atomic():
        started = runs.queue_judges(access, release, form.cleaned_data["judges"], form.order())
        for kind in form.cleaned_data["baselines"]:
            started.append(runs.baseline_on(release, kind) or runs.queue_baseline(access, release, kind))
    return [get_run(access, run.pk) for run in started]


@api.add("POST", "releases/<int:number>/estimates/", Role.ADMIN)
def estimate_runs(access: Access, number: int, body: NewRuns) -> list[Estimate]:
    """The calls and dollars that such runs would take, without starting them"""
    release, form = _ordered(access, number, body)
    estimates = runs.estimates(release, list(form.cleaned_data["judges"]), form.order())
    return [Estimate(each.judge.pk, each.questions, each.calls, each.cost) for each in estimates]


@api.add("PUT", "releases/<int:number>/predictions/<str:name>", Role.ADMIN, status=202)
def upload_predictions(access: Access, number: int, name: str, upload: Upload) -> Run:
    """Score a file of predictions that were made elsewhere"""
    release = release_of(access, number)
    with uploaded_body(upload, name) as (content, _):
        return get_run(access, exchange.request_import(access, release, clean_name(name), content).pk)


@api.get("releases/<int:number>/leaderboards/", Role.REVIEWER)
def list_leaderboards(access: Access, number: int) -> list[Leaderboard]:
    """The finished runs, ranked among those that they can be compared with"""
    return [
        Leaderboard(
            str(board),
            board.protocol.name if board.protocol else None,
            [
                Place(run.pk, run.name, run.is_baseline, score)
                for (run, _, _), score in zip(board.entries, board.scores, strict=True)
            ],
        )
        for board in boards_of(release_of(access, number))
    ]


@api.get("runs/<int:run_id>/", Role.REVIEWER)
def get_run(access: Access, run_id: int) -> Run:
    """A run, with its recipe and result"""
    return shown(Run, _run(access, run_id))


@api.add("POST", "runs/<int:run_id>/steer/", Role.ADMIN)
def steer_run(access: Access, run_id: int, body: Steering) -> Run:
    """Pause, resume, withdraw, retry or rescore a run"""
    run = _run(access, run_id)
    match body.action:
        case "resume":
            steering.resume(access, run, run.budget if body.budget is msgspec.UNSET else body.budget)
        case "pause":
            steering.pause(access, run)
        case "withdraw":
            steering.withdraw(access, run)
        case "retry":
            steering.retry_failures(access, run)
        case "rescore":
            steering.rescore(access, run)
    return get_run(access, run_id)


@api.get("runs/<int:run_id>/predictions.jsonl", Role.REVIEWER)
def download_predictions(access: Access, run_id: int) -> JsonLines:
    """Every reply of a finished run, one a line"""
    run = _run(access, run_id)
    if run.result is None:
        raise Http404
    return StreamingHttpResponse(exchange.prediction_lines(run), "application/jsonl")


def _run(access: Access, run_id: int) -> models.Run:
    return get_object_or_404(models.Run.objects.select_related("job"), release__project=access.project, pk=run_id)


def _ordered(access: Access, number: int, body: NewRuns) -> tuple[Release, RunForm]:
    release = release_of(access, number)
    if not body.judges and not body.baselines:
        raise RefusedError("Name at least one of `judges` or `baselines`.")
    return release, valid(RunForm(access, release, msgspec.to_builtins(body)))
