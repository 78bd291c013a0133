"""Questions that every judge gets wrong. Often the question is at fault, so its record can be reviewed again."""

from collections.abc import Collection

import numpy as np
from django.db import transaction

from accounts.access import Access
from accounts.models import Role
from annotation.models import DataPoint
from annotation.review import validated_points
from benchmark.judging.boards import Board
from benchmark.judging.catalogue import Mask
from benchmark.releases.models import Release


def missed_by_all(board: Board) -> Mask:
    """A failed call says nothing about the question, so some judge must have chosen a letter."""
    picks = [entry.picks for entry in board.models]
    answered = np.any([each.answered for each in picks], axis=0)
    missed: Mask = board.mask & answered & ~np.any([each.correct for each in picks], axis=0)
    return missed


@transaction.atomic
def send_back(access: Access, release: Release, question_ids: Collection[int]) -> int:
    """Returns how many records went back. The release stays as it is, and the next holds them if approved again."""
    access.require(Role.REVIEWER)
    questions = release.questions.filter(pk__in=question_ids)
    points = validated_points(access.project).filter(pk__in=questions.values("data_point"))
    note = f"Every judge missed its question in {str(release).lower()}."
    count = points.update(state=DataPoint.State.SUBMITTED, reviewer=access.user, review_note=note, assignee=None)
    access.log("data_points.reopened", count=count, release=release.number)
    return count
