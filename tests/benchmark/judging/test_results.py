import csv
import html
import io
import re

import pytest

from annotation.models import DataPoint
from benchmark.judging import steering
from benchmark.judging.boards import boards_of
from benchmark.judging.models import Run
from benchmark.judging.recipes import Slice
from benchmark.judging.runs import queue_baseline
from benchmark.judging.views.results import TABS
from tests import factories
from tests.benchmark.judging.judges import ALWAYS_A, sees_the_winner
from tests.model_server import completion


@pytest.fixture
def page(admin, client_of):
    client = client_of(admin)
    return lambda path: client.get(path if path.startswith("/") else f"/p/lab/results/1/{path}")


@pytest.fixture
def two_judges(judge):
    return judge(then=sees_the_winner, model={"name": "looks"}), judge(then=ALWAYS_A, model={"name": "=guesses_&"})


def names(board):
    return [entry.run.name for entry in board.entries]


def test_only_finished_runs_on_the_same_questions_and_protocol_are_ranked_together(admin, judge, release):
    judge(then=ALWAYS_A, model={"name": "all"})
    judge(then=sees_the_winner, model={"name": "sample"}, slice=Slice(sample=4))
    judge(then=ALWAYS_A, model={"name": "paper"}, protocol="paper")
    judge(ALWAYS_A, then=(401, {}), model={"name": "unfinished"})
    steering.withdraw(admin, judge(then=ALWAYS_A, model={"name": "withdrawn"}))
    queue_baseline(admin, release, Run.Kind.RANDOM)
    factories.work()
    boards = boards_of(release)
    assert [sorted(names(board)) for board in boards] == [
        ["Random baseline", "all"],
        ["Random baseline", "paper"],
        ["Random baseline", "all", "sample"],
    ]
    assert (names(boards[2])[0], [score.n for score in boards[2].scores]) == ("sample", [4, 4, 4])


def test_a_paused_run_says_why_and_is_not_ranked(judge, right, page):
    judge(right, then=(401, {}))
    shown = page("")
    assert (shown.context["board"], "Check the connection" in shown.text) == (None, True)


@pytest.mark.parametrize("tab", TABS)
def test_every_link_of_a_tab_opens_and_names_stay_text(judge, page, tab):
    judge(then=sees_the_winner, model={"name": "<b>one</b>"}, controls=("orders", "blank"))
    judge(then=completion("<script>alert(1)</script>\0 Answer: A"))
    shown = page(f"{tab}/" if tab else "")
    links = {html.unescape(link) for link in re.findall(r'href="(/p/lab/results/runs/[^"]+|\?down[^"]+)"', shown.text)}
    opened = [page(link if link[0] == "/" else shown.request["PATH_INFO"] + link) for link in links]
    assert {each.status_code for each in [shown, *opened]} == {200}
    pages = [each.text for each in [shown, *opened] if "html" in each["Content-Type"]]
    assert not [text for text in pages if "<b>one" in text or "<script>alert" in text]


def test_a_cell_opens_just_its_questions(two_judges, page, release):
    looks, guesses = two_judges
    position = page("breakdown/").context["tables"][2]
    gold_a = release.questions.filter(winner=0).count()
    assert [cell.text for cell in position.rows[0][:2]] == ["Right answers", f"{10 * gold_a}.0%"]
    assert [cell.text for cell in position.rows[2][1:5]] == ["100.0%", "0.0%", "0.0%", "0.0%"]
    gold_last = page(position.rows[2][-1].link).context["cards"]
    assert {card["question"].pk for card in gold_last} == {each.pk for each in release.questions.filter(winner=2)}

    comparison = page(f"compare/?first={looks.pk}&second={guesses.pk}").context["tables"][0]
    only_first = comparison.rows[0][4]
    assert int(only_first.text) == len(page(only_first.link).context["cards"]) == 10 - gold_a


def test_tables_export_as_csv_and_latex(two_judges, page):
    first, second = csv.DictReader(io.StringIO(page("?download=overall.csv").text))
    assert (first["judge"], first["correct"], first["n"], first["clustered_low"]) == ("looks", "10", "10", "")
    assert second["judge"] == "'=guesses_&"
    compared = next(
        csv.DictReader(io.StringIO(page(f"compare/?first={two_judges[1].pk}&download=comparison.csv").text))
    )
    assert float(compared["difference"]) < 0
    latex = page("?download=overall.tex").text
    assert "looks & 100.0\\% & 10 of 10 & 33.3\\% & 1.000 & 72.2\\% to 100.0\\% & none & 0 \\\\" in latex
    assert "=guesses\\_\\& &" in latex


def test_questions_that_all_judges_miss_go_back_to_review(reviewer, judge, release, page, client_of):
    judge(then=ALWAYS_A)
    judge(then=completion("B"), model={"name": "other"})
    missed = [card["question"] for card in page("missed/").context["cards"]]
    assert missed == list(release.questions.filter(winner=2))
    client_of(reviewer).post("/p/lab/results/1/send-back/", {"question": [missed[0].pk]})
    point = DataPoint.objects.get(state="submitted")
    assert (point.pk, point.review_note) == (missed[0].data_point_id, "Every judge missed its question in release 1.")
    assert factories.decide(reviewer, point).state == "validated"


def test_several_judges_start_from_one_form(admin, release, connection, client_of):
    client = client_of(admin)
    connection.projects.add(admin.project)
    for name in ("one", "two", "two"):
        form = {"connection": connection.pk, "model": name, "input_price": 2, "output_price": 10, "billions": 4}
        answer = client.post("/p/lab/results/1/judges/new/", form)
    assert "already a judge called" in answer.text
    order = {"judges": [judge.pk for judge in admin.project.judges.all()], "baselines": "random", "controls": "orders"}
    expected = client.get("/p/lab/results/1/new/", order).context
    assert (expected["calls"], expected["cost"], Run.objects.count()) == (60, pytest.approx(0.3), 0)
    client.post("/p/lab/results/1/new/", order)
    factories.work()
    assert [run.replies.count() for run in Run.objects.order_by("pk")] == [30, 30, 10]
    size, cost = client.get("/p/lab/results/1/cost/").context["tables"]
    assert (size.records[0]["billions"], cost.records[0]["dollars_per_1000"]) == (4, pytest.approx(1.45))
