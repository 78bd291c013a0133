from typing import TypeVar

from accounts.errors import RefusedError
from benchmark.zerosense.building import export_suite, render_suite
from benchmark.zerosense.models import ReaderRun, Suite
from benchmark.zerosense.reading import carry_out
from benchmark.zerosense.runs import READ
from benchmark.zerosense.suites import EXPORT, RENDER
from jobs.attempts import Attempt, handles

Row = TypeVar("Row")


@handles(RENDER)
def render(attempt: Attempt) -> None:
    render_suite(attempt, _still_there(Suite.objects.filter(job=attempt.job).first()))


@handles(EXPORT)
def export(attempt: Attempt) -> None:
    export_suite(attempt, _still_there(Suite.objects.filter(export_job=attempt.job).first()))


@handles(READ)
def read(attempt: Attempt) -> None:
    carry_out(attempt, _still_there(ReaderRun.objects.filter(job=attempt.job).first()))


def _still_there(row: Row | None) -> Row:
    if row is None:
        raise RefusedError("What this job was for has been deleted, or a later job has taken it over.")
    return row
