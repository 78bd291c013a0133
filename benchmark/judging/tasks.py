from accounts.errors import RefusedError
from benchmark.judging.asking import carry_out, read_replies_again
from benchmark.judging.exchange import IMPORT, import_predictions
from benchmark.judging.models import Run
from benchmark.judging.runs import JUDGE
from benchmark.judging.steering import RESCORE
from jobs.attempts import Attempt, handles


@handles(JUDGE)
def judge(attempt: Attempt, again: bool = False) -> None:
    carry_out(attempt, _run_of(attempt), again=again)


@handles(RESCORE)
def rescore(attempt: Attempt) -> None:
    read_replies_again(attempt, _run_of(attempt))


@handles(IMPORT)
def import_file(attempt: Attempt, file: str, name: str) -> None:
    import_predictions(attempt, _run_of(attempt), file, name)


def _run_of(attempt: Attempt) -> Run:
    if run := Run.objects.select_related("release", "connection").filter(job=attempt.job).first():
        return run
    raise RefusedError("A later job has taken its place.")
