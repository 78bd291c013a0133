from benchmark.judging.models import Judge
from benchmark.providers.models import Adapter, Connection
from benchmark.training.models import PairSet, Training
from jobs.models import Job
from papers import files
from tests import factories

RULES = {
    r"p/lab/results/\d+/(new|judges/.*|import)/|p/lab/results/runs/\d+/steer/": "admin",
    r"p/lab/training/.*(adapter/|\.zip)": "admin",
    r"p/lab/training/.*": "reviewer",
    r"p/lab/quiz/.*": "annotator",
}


def grow(admin, author, values):
    project, connection = admin.project, Connection.objects.get(pk=values["connection_id"])
    release, file = project.releases.first(), files.store(b"a zip", ".zip")
    job = Job.objects.create(project=project, state="done")
    PairSet.objects.create(release=release, orders="cyclic", job=job, file=file)
    adapter = Adapter.objects.create(project=project, name="Tuned", file=file, papers=[])
    return {
        "judge_id": factories.judge(admin, connection, f"Model {Judge.objects.count()}").pk,
        "training_id": Training.objects.create(release=release, name="Tuned", recipe={}, adapter=adapter).pk,
        "tab": "runs",
    }
