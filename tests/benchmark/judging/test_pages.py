import xml.etree.ElementTree as ET

import pytest
from playwright.sync_api import expect

from accounts.models import Role
from benchmark.judging.models import Reply
from benchmark.judging.views.results import TABS
from tests import factories
from tests.accessibility import serious_violations
from tests.benchmark.judging.judges import ALWAYS_A, sees_the_winner

pytestmark = pytest.mark.browser


def test_charts_download_and_every_tab_is_accessible(page_of, admin, judge):
    prices = {"input_price": 1, "output_price": 4}
    judge(then=sees_the_winner, model={"name": "<b>looks</b>", **prices}, controls=("orders", "blank"))
    judge(then=ALWAYS_A, model=prices)
    page, charts = page_of(admin), 0
    for tab in [*TABS, "new"]:
        page.goto(f"/p/lab/results/1/{tab}{tab and '/'}")
        assert serious_violations(page) == []
        for link in page.get_by_role("link", name="SVG").all():
            with page.expect_download() as download:
                link.click()
            words = " ".join(ET.parse(download.value.path()).getroot().itertext())
            assert "<b>looks</b>" in words or "Chose the last option" in words
            charts += 1
    assert charts == 7


def test_the_estimate_follows_the_form(page_of, admin, release, connection):
    factories.judge(admin, connection, input_price=2, output_price=10)
    page = page_of(admin)
    page.goto("/p/lab/results/1/new/")
    page.get_by_label("A sample of").fill("4")
    page.get_by_label("Every cyclic order").check()
    expect(page.locator("#estimate tbody td")).to_have_text(["12", "$0.06"])


def test_the_quiz_is_answered_from_the_keyboard(page_of, project, release):
    page = page_of(factories.member(project, "newcomer", Role.ANNOTATOR))
    page.goto("/p/lab/quiz/")
    for key, answered in [("b", 1), ("c", 2), ("Backspace", 1), ("a", 2)]:
        with page.expect_event("load"):
            page.keyboard.press(key)
        expect(page.get_by_role("heading", level=1)).to_contain_text(f"{answered} of 10")
    assert list(Reply.objects.order_by("pk").values_list("letter", flat=True)) == ["B", "A"]
