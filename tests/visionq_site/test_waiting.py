import pytest

from accounts.errors import RefusedError
from jobs.models import Job
from visionq_site.commands.waiting import finish


@pytest.mark.parametrize("state", Job.STOPPED)
def test_a_job_that_stopped_before_the_command_began_to_wait_is_no_success(project, state, capsys):
    job = Job.objects.create(project=project, title="Render")
    Job.objects.update(state=state, message="No font")

    with pytest.raises(RefusedError, match="did not finish"):
        finish(job)

    assert "No font" in "".join(capsys.readouterr())
