import pytest

from accounts.models import Role
from benchmark.judging.quiz import question_at
from tests import factories
from tests.benchmark.judging.judges import ALWAYS_A

QUIZ = "/p/lab/quiz/1/"


@pytest.fixture
def newcomer(project, client_of):
    return client_of(factories.member(project, "newcomer", Role.ANNOTATOR))


def test_the_quiz_tells_nothing(release, newcomer):
    page = newcomer.get(QUIZ)
    assert "Which image shows fine details most clearly?" in page.text
    assert not [telling for telling in ("Net", "Wheels", "spokes", "paper_", "trophy") if telling in page.text]
    assert newcomer.get(f"{QUIZ}{page.context['turn'].next_index}.png")["Content-Type"] == "image/png"


def test_nobody_is_asked_about_a_paper_that_they_annotated_or_reviewed(release, admin, annotator, client_of):
    for client in map(client_of, (admin, annotator)):
        assert client.get(QUIZ).context["turn"] == (0, 0, 10, None)
        client.post(QUIZ, {"index": 0, "letter": "A"})
    assert not release.runs.exists()


def test_a_person_is_compared_with_the_models_on_what_they_answered(admin, release, judge, newcomer, client_of):
    judge(then=ALWAYS_A)
    questions = [question_at(release, index) for index in range(4)]
    for index, question in enumerate(questions):
        newcomer.post(QUIZ, {"index": index, "letter": question.answer})
    newcomer.post(QUIZ, {"index": 0, "letter": "B" if questions[0].answer == "A" else "A"})  # The first one counts.
    newcomer.post(QUIZ, {"take_back": ""})
    assert newcomer.get(QUIZ).context["turn"] == (3, 10, 0, 3)

    client = client_of(admin)
    (table,) = client.get("/p/lab/results/1/people/").context["tables"]
    model_right = sum(question.answer == "A" for question in questions[:3])
    assert [(row[0].text, row[2].text) for row in table.rows] == [
        ("newcomer", "3 of 3"),
        ("tiny-vlm", f"{model_right} of 3"),
    ]
    assert len(client.get(table.rows[1][1].link).context["cards"]) == 3
    assert [entry.run.name for entry in client.get("/p/lab/results/1/").context["board"].entries] == ["tiny-vlm"]


def test_a_data_point_is_asked_once(admin, annotator, newcomer):
    methods = {**dict.fromkeys(["OneNet", "TwoNet", "RedNet", "OldNet"], "baseline"), "FineNet": "proposed"}
    factories.approve(admin, factories.submitted_sheet(annotator, factories.figure(admin.project, methods=methods)))
    assert (factories.release(admin).questions.count(), newcomer.get(QUIZ).context["turn"].total) == (4, 2)
