from benchmark.judging.asking import carry_out
from benchmark.judging.models import Run
from benchmark.judging.runs import JUDGE
from jobs.attempts import Attempt, handles


@handles(JUDGE)
def judge(attempt: Attempt) -> None:
    carry_out(attempt, Run.objects.select_related("release", "connection").get(job=attempt.job))
