import csv
import io

import pytest

from annotation.models import DataPoint, GateFailure
from annotation.sheets import submit_sheet
from tests import factories
from tests.annotation.drafts import WINNER, Draft


@pytest.fixture
def records(annotator, reviewer, admin):
    """Four sheets of one data point each, by name."""

    def submit(author, spoil):
        draft = Draft(author)
        spoil(draft)
        submit_sheet(author, draft.save(), 1)
        return draft.sheet.data_points.get()

    made = {
        "plain": submit(annotator, lambda d: None),
        "blur": submit(
            annotator, lambda d: (d.set(leaf="blur"), d.name(WINNER, "=Zoom+"), d.claim("Ours is sharper, “é”."))
        ),
        "aside": submit(admin, lambda d: d.set(leaf=None, reason="metric_calibration")),
        "rejected": factories.decide(reviewer, submit(annotator, lambda d: None), "reject", note="Wrong scene"),
    }
    GateFailure.objects.create(data_point=made["plain"], gate="panels_apart", blocks=True, message="They overlap.")
    Draft(annotator).save()
    return made


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("", "plain blur aside rejected"),
        ("state=rejected", "rejected"),
        ("leaf=detail&state=submitted", "plain"),
        ("reason=metric_calibration", "aside"),
        ("method=zoom", "blur"),
        ("person=admin", "aside"),
        ("person=reviewer", "rejected"),
        ("paper=wheels, part 2", "blur"),
        ("gate=panels_apart", "plain"),
        ("q=SHARPER", "blur"),
        ("q=wrong scene", "rejected"),
        ("q=%25", ""),
        ("leaf=no_such_leaf", ""),
    ],
)
def test_the_filter_in_the_url_decides_what_is_listed_and_exported(records, reviewer, client_of, query, found):
    client, expected = client_of(reviewer), [records[name].pk for name in found.split()]
    assert [point.pk for point, _, _ in client.get(f"/p/lab/review/?{query}").context["rows"]] == expected
    assert [int(row["id"]) for row in exported(client, query)] == expected


def exported(client, query):
    return list(
        csv.DictReader(io.StringIO(client.get(f"/p/lab/review/export.csv?{query}").getvalue().decode("utf-8-sig")))
    )


def test_text_stays_text_in_a_spreadsheet(records, reviewer, client_of):
    [row] = exported(client_of(reviewer), "leaf=blur")
    assert (row["winner"], row["rivals"], row["claim"]) == ("'=Zoom+", "BlurNet [3]; OldNet", "Ours is sharper, “é”.")
    assert (row["axis"], row["leaf"], row["state"], row["annotator"]) == (
        "Image Appearance",
        "Blur",
        "submitted",
        "annotator",
    )


def test_bulk_assignment_takes_the_filtered_records_that_await_review(records, admin, client_of):
    client_of(admin).post("/p/lab/review/assign/?leaf=detail", {"reviewer": "reviewer"})
    assert list(DataPoint.objects.filter(assignee__username="reviewer")) == [records["plain"]]
