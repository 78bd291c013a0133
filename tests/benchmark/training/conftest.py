import pytest

from benchmark.providers.models import Connection
from tests import factories


@pytest.fixture
def release(admin, annotator):
    """Two questions of three choices on each side."""
    for _ in range(3):
        factories.approve(admin, factories.submitted_sheet(annotator))
    return factories.release(admin, test=33, validation=33)


@pytest.fixture
def gpu(project):
    Connection.objects.create(name="GPU", api="local").projects.add(project)
