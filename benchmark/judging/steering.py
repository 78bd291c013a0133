"""What an admin can do to a run once it is queued."""

from typing import Any

from django.db import transaction

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.models import Role
from benchmark.judging.judges import require_connection
from benchmark.judging.models import Reply, Run
from benchmark.judging.runs import JUDGE, baseline_on
from benchmark.providers.opening import task_for
from jobs import control
from jobs.models import Job

RESCORE = control.Task("judging.rescore")


def pause(access: Access, run: Run) -> None:
    """Replies that are on their way are still kept."""
    control.cancel(access, _job_of(access, run))


@transaction.atomic
def withdraw(access: Access, run: Run) -> None:
    """Cancels it, or takes it off the leaderboard. Its replies stay, and `resume` brings it back."""
    access.require(Role.ADMIN)
    if run.job and run.job.is_unfinished:
        control.cancel(access, run.job)
    Run.objects.filter(pk=run.pk).update(is_withdrawn=True)
    access.log("run.withdrawn", run=run.pk, judge=run.name)


@transaction.atomic
def resume(access: Access, run: Run, budget: float | None) -> None:
    access.require(Role.ADMIN)
    if run.is_withdrawn and run.is_baseline and baseline_on(run.release, Run.Kind(run.kind)):
        raise RefusedError(f"The {run.name.lower()} has been run again since.")
    run.is_withdrawn = False
    if run.job and run.result is None:
        run.budget = budget
        if run.connection:
            require_connection(access, run.connection)
            if not run.replies.exists():  # A mistyped address can be mended until something has answered from it.
                run.recipe["model"]["address"] = run.connection.base_url
        control.retry(access, run.job)
    run.save(update_fields=["is_withdrawn", "budget", "recipe"])


def retry_failures(access: Access, run: Run) -> None:
    """Only calls that failed: to ask again after an unclear or cut-off reply would change the protocol."""
    model = run.parsed_recipe.model
    if not (model and run.connection and run.replies.filter(status=Reply.Status.ERROR).exists()):
        raise RefusedError("It has no failed calls that could be made again.")
    require_connection(access, run.connection)
    _follow_up(access, run, task_for(JUDGE, model), f"Retry the failed calls of {run}", again=True)


def rescore(access: Access, run: Run) -> None:
    _follow_up(access, run, RESCORE, f"Read the replies of {run} again")


@transaction.atomic
def _follow_up(access: Access, run: Run, task: control.Task, title: str, **arguments: Any) -> None:
    earlier = _job_of(access, run)
    job = control.enqueue(access, task, title, **arguments)
    if earlier.is_unfinished or not Run.objects.filter(pk=run.pk, job=earlier, result__isnull=False).update(job=job):
        raise RefusedError("Wait until it has finished.")
    run.job = job


def _job_of(access: Access, run: Run) -> Job:
    access.require(Role.ADMIN)
    if run.job is None:
        raise RefusedError("This is a person's quiz, which no worker runs.")
    return run.job
