from annotation.checks import check_points
from annotation.gate_runs import RUN_GATES
from annotation.models import DataPoint, GateFailure, Sheet
from jobs.attempts import Attempt, handles
from papers.text import count_of
from taxonomy.versions import current_version


@handles(RUN_GATES)
def run_gates(attempt: Attempt) -> None:
    project = attempt.access.project
    points = project.data_points.filter(state__in=[DataPoint.State.SUBMITTED, DataPoint.State.VALIDATED])
    points = points.exclude(standing=Sheet.Standing.SUPERSEDED)
    checked, failures = 0, []
    for row, _, findings in check_points(points, current_version(project).codebook, attempt.progress, thorough=True):
        checked += 1
        failures += [
            (
                row.fingerprint,
                GateFailure(data_point_id=row.pk, gate=finding.gate, blocks=finding.blocks, message=finding.message),
            )
            for finding in row.unwaived(findings)
        ]
    with attempt.writing():
        current = dict(project.data_points.values_list("pk", "fingerprint"))
        standing = [failure for fingerprint, failure in failures if current.get(failure.data_point_id) == fingerprint]
        GateFailure.objects.filter(data_point__project=project).delete()
        GateFailure.objects.bulk_create(standing, batch_size=500)
        attempt.finish(f"{count_of(len(standing), 'failure')} in {count_of(checked, 'data point')}")
