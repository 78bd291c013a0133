from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection

from accounts.compiled import Compiled
from accounts.models import Membership, User


@Compiled
def members(project, names, joined_before, *, newest_first=False):
    rows = Membership.objects.filter(project=project, user__username__in=names, user__date_joined__lt=joined_before)
    return rows.select_related("user").order_by("-pk" if newest_first else "pk")


def test_it_gives_what_its_queryset_gives_whatever_came_before(admin, reviewer, annotator, outsider):
    joined = reviewer.user.date_joined
    found = set()
    for project in (admin.project.pk, outsider.project.pk, None, 2**40):
        for names in (["admin", "reviewer"], ["reviewer", "annotator"], ["outsider"], ["%s' --"], []):
            for before in (joined, joined + timedelta(days=1)):
                for shape in ({}, {"newest_first": True}):
                    expected = list(members.queryset(project, names, before, **shape))
                    rows = members(project, names, before, **shape)
                    assert [(row, row.user.date_joined) for row in rows] == [
                        (row, row.user.date_joined) for row in expected
                    ]
                    assert members.count(project, names, before, **shape) == len(expected)
                    found.add(tuple(rows))
    assert len(found) == 7


def test_the_queryset_is_built_once_and_the_rows_are_read_each_time(admin):
    built = []

    @Compiled
    def names(pk):
        built.append(pk)
        return User.objects.filter(pk=pk).values_list("username", flat=True)

    assert names(admin.user.pk) == ["admin"]
    User.objects.update(username="renamed")
    assert (names(admin.user.pk), names(0), len(built)) == (["renamed"], [], 1)
    assert names(10**30) == []


@pytest.mark.django_db(transaction=True)
def test_threads_get_their_own_rows(admin, reviewer, annotator):
    later = annotator.user.date_joined + timedelta(days=1)

    def ask(name):
        try:
            return {members.first(admin.project.pk, [name], later).user.username for _ in range(100)}
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(ask, ["admin", "reviewer", "annotator"])) == [{"admin"}, {"reviewer"}, {"annotator"}]
