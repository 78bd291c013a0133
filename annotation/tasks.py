from itertools import islice

from django.db.models import Max

from annotation.checks import Checked, check_points
from annotation.gate_runs import RUN_GATES
from annotation.models import DataPoint, GateFailure, Sheet
from jobs.attempts import Attempt, handles
from papers.text import count_of
from taxonomy.versions import current_version

POINTS_PER_WRITE = 200


@handles(RUN_GATES)
def run_gates(attempt: Attempt) -> None:
    project = attempt.access.project
    points = project.data_points.filter(state__in=[DataPoint.State.SUBMITTED, DataPoint.State.VALIDATED])
    points = points.exclude(standing=Sheet.Standing.SUPERSEDED)
    failures = GateFailure.objects.filter(data_point__project=project)
    earlier = failures.filter(pk__lte=failures.aggregate(last=Max("pk", default=0))["last"])
    results = check_points(points, current_version(project).codebook, attempt.progress, thorough=True)
    checked, failed = 0, 0
    while batch := list(islice(results, POINTS_PER_WRITE)):
        with attempt.writing():
            checked, failed = checked + len(batch), failed + _store(batch)
    with attempt.writing():
        earlier.delete()  # Of data points that are no longer checked.
        attempt.finish(f"{count_of(failed, 'failure')} in {count_of(checked, 'data point')}")


def _store(batch: list[Checked]) -> int:
    """A data point that was edited meanwhile gets none."""
    ids = [each.row.pk for each in batch]
    current = dict(DataPoint.objects.filter(pk__in=ids).values_list("pk", "fingerprint"))
    failures = [
        GateFailure(data_point_id=row.pk, gate=finding.gate, blocks=finding.blocks, message=finding.message)
        for row, _, findings in batch
        if current.get(row.pk) == row.fingerprint
        for finding in row.unwaived(findings)
    ]
    GateFailure.objects.filter(data_point__in=ids).delete()
    return len(GateFailure.objects.bulk_create(failures))
