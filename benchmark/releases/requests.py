"""Asking for a release. A worker builds it (see `building`)."""

import msgspec
from django.db import transaction

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.models import Role
from annotation.review import validated_points
from jobs.control import Task, enqueue
from jobs.models import Job

BUILD = Task("releases.build")


class Settings(msgspec.Struct):
    """Percentages of the questions; training takes the rest."""

    test: int = 20
    validation: int = 10
    seed: int = 0

    @property
    def shares(self) -> dict[str, int]:
        # Test comes first, so that even a release of one paper has a test side.
        return {"test": self.test, "train": 100 - self.test - self.validation, "validation": self.validation}


@transaction.atomic
def request_release(access: Access, settings: Settings) -> Job:
    access.require(Role.ADMIN)
    if min(settings.shares.values()) < 0:
        raise RefusedError("The test and validation shares add up to more than 100%.")
    if not validated_points(access.project).exclude(leaf="").exists():
        raise RefusedError("There is nothing to release yet. Approve at least one data point that has a leaf.")
    if access.project.jobs.unfinished().filter(task=BUILD.name).exists():
        raise RefusedError("A release is being built already. Wait for it, or cancel it.")
    return enqueue(access, BUILD, "Build a release", settings=msgspec.to_builtins(settings))
