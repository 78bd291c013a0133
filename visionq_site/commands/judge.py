from pathlib import Path
from typing import Any

import click
import msgspec
from django.db import transaction
from django.utils.text import slugify

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.forms import checked
from benchmark.judging import runs, steering
from benchmark.judging.exchange import prediction_lines
from benchmark.judging.forms import JudgeForm
from benchmark.judging.judges import save_judge
from benchmark.judging.models import Judge, Run
from benchmark.judging.protocols import Preset
from benchmark.judging.recipes import Order, Slice
from benchmark.releases.models import Release
from jobs.models import Job
from papers.text import count_of
from visionq_site.commands.connections import connection_named
from visionq_site.commands.releases import release_numbered
from visionq_site.commands.score import score_line
from visionq_site.commands.waiting import work_through


class Request(msgspec.Struct):
    """The command's options."""

    names: tuple[str, ...]
    release: int | None
    connection: str | None
    key_variable: str | None
    price: tuple[float, float] | None
    temperature: str | None
    max_tokens: int | None
    options: str | None
    set: Any
    axis: str
    leaf: str
    sample: int | None
    seed: int
    protocol: str
    controls: tuple[str, ...]
    budget: float | None
    fresh: bool
    dry_run: bool
    out: Path | None

    @property
    def order(self) -> Order:
        wanted = Slice(self.set, self.axis, self.leaf, self.sample, self.seed)
        return Order(wanted, Preset(self.protocol), self.controls, self.budget, self.fresh)


def judge(access: Access, request: Request) -> None:
    release = release_numbered(access, request.release)
    if request.out:
        request.out.mkdir(parents=True, exist_ok=True)
    with transaction.atomic():
        queued = [_run_for(access, release, name, request) for name in dict.fromkeys(request.names)]
        if request.dry_run:
            transaction.set_rollback(True)
            return
    jobs = Job.objects.filter(pk__in=[run.job_id or 0 for run in queued])
    stopped = work_through(jobs, set(jobs.values_list("queue", flat=True)))
    for run in Run.objects.filter(pk__in=[run.pk for run in queued], result__isnull=False).order_by("pk"):
        click.echo(f"{run}: {score_line(run.result['overall'])}; {sum(run.result['unanswered'].values()):,} unanswered")
        if request.out:
            with (request.out / f"{slugify(run.name.replace('/', ' '))}_predictions.jsonl").open("wb") as file:
                file.writelines(prediction_lines(run))
    if stopped:
        raise RefusedError(f"{count_of(len(stopped), 'run')} paused. Give the same command again to resume.")


def _run_for(access: Access, release: Release, name: str, request: Request) -> Run:
    if name in Run.BASELINES:
        kind = Run.Kind(name)
        run = runs.baseline_on(release, kind) or runs.queue_baseline(access, release, kind)
    else:
        chosen = _judge_named(access, name, request)
        (expected,) = runs.estimates(release, [chosen], request.order)
        cost = "" if expected.cost is None else f", about ${expected.cost:,.2f}"
        click.echo(f"{chosen}: {count_of(expected.questions, 'question')}, {count_of(expected.calls, 'call')}{cost}")
        unfinished = release.runs.filter(judge=chosen, result__isnull=True, is_withdrawn=False)
        same = (each for each in unfinished if each.parsed_recipe == runs.recipe_for(release, chosen, request.order))
        run = next(same, None) or runs.queue_judges(access, release, [chosen], request.order)[0]
    if run.state == "paused":
        steering.resume(access, run, run.budget if request.budget is None else request.budget)
    return run


def _judge_named(access: Access, name: str, request: Request) -> Judge:
    """Options that are given change the saved judge."""
    saved = access.project.judges.filter(name=name).first() or Judge()
    if not saved.pk and not request.connection:
        known = ", ".join([*access.project.judges.values_list("name", flat=True), *Run.BASELINES])
        raise RefusedError(f"There is no judge called “{name}”. Give --connection to add it, or choose from: {known}.")
    given = {
        "connection": request.connection and connection_named(request.connection, request.key_variable).pk,
        **dict(zip(("input_price", "output_price"), request.price or (), strict=False)),
        "temperature": request.temperature,
        "max_tokens": request.max_tokens,
        "extra": request.options,
    }
    values = {"model": name, "temperature": 0, **JudgeForm(access, None, saved).initial}
    form = JudgeForm(access, values | {key: value for key, value in given.items() if value is not None}, saved)
    saved.connection = checked(form)["connection"]
    return save_judge(access, saved, form.settings())
