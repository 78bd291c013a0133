from benchmark.judging.models import Judge
from benchmark.providers.models import Connection
from tests import factories

RULES = {
    r"p/lab/results/\d+/(new|judges/.*|import)/|p/lab/results/runs/\d+/steer/": "admin",
    r"p/lab/quiz/.*": "annotator",
}


def grow(admin, author, values):
    connection = Connection.objects.get(pk=values["connection_id"])
    return {"judge_id": factories.judge(admin, connection, f"Model {Judge.objects.count()}").pk, "tab": "runs"}
