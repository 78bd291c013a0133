"""Generated releases and finished runs of any size. It runs inside the application."""

from collections.abc import Callable

import msgspec
import numpy as np

from accounts.access import Access
from benchmark.judging.catalogue import catalogue_of
from benchmark.judging.models import Reply, Run
from benchmark.judging.plan import STANDARD, Call
from benchmark.judging.replies import reply_to
from benchmark.judging.results import result_of
from benchmark.providers.calls import Answer
from benchmark.providers.models import Connection
from benchmark.releases.frozen import Frozen, Mode, PaperDetails, Settings, Summary, counts_of
from benchmark.releases.models import Question, Release
from jobs.models import Job
from taxonomy.codebook import starter_codebook
from tests import factories

QUESTIONS_PER_PAPER = 5


def generated_release(access: Access, size: int, image: Callable[[int], str]) -> Release:
    """Leaves and papers are of uneven sizes, as real ones are. `image` stores a question's composite."""
    random, codebook, questions = np.random.default_rng(size), starter_codebook(), []
    weights = 1 / np.arange(1, len(codebook.leaves) + 1)
    leaves = random.choice(len(weights), size, p=random.permutation(weights / weights.sum()))
    for number, leaf in enumerate(codebook.leaves[index] for index in leaves):
        paper, choices = int(random.integers(max(3, size // QUESTIONS_PER_PAPER))), int(random.integers(2, 5))
        side, file = {0: "test", 1: "test", 2: "validation"}.get(paper % 10, "train"), image(number)
        methods, winner = [f"Net{paper}x{index}" for index in range(choices)], int(random.integers(choices))
        claim = f"{methods[winner]} keeps the thin spokes that {methods[winner - 1]} [3] blurs."
        names = f"q_{number:08}", f"paper_{paper}", side, codebook.axis_by_key[leaf.axis].name, leaf.name
        question = Frozen(*names, Mode.PAIR_COMPARE, claim, "", leaf.question, methods, winner, [], [file] * choices)
        question.composite, question.in_benchmark, question.in_training = file, side == "test", side == "train"
        questions.append(question)
    papers = [
        PaperDetails(key, year=2019 + len(key) + ord(key[-1]) % 4 - 8) for key in {q.paper_key for q in questions}
    ]
    release = Release.objects.create(
        project=access.project,
        number=access.project.releases.count() + 1,
        job=Job.objects.create(project=access.project, state=Job.State.DONE),
        summary_json=msgspec.json.encode(Summary("Lab", counts_of(questions), Settings(), 1, True)).decode(),
        codebook_json=msgspec.json.encode(codebook).decode(),
        papers=msgspec.to_builtins(papers),
    )
    Question.objects.bulk_create((Question(release=release, **msgspec.structs.asdict(q)) for q in questions), 500)
    return release


def generated_runs(access: Access, release: Release, judges: int) -> None:
    random, catalogue = np.random.default_rng(judges), catalogue_of(release)
    connection, _ = Connection.objects.get_or_create(name="Generated", base_url="http://127.0.0.1:9/v1")
    ease = random.normal(0, 0.15, len(catalogue.papers.names))[catalogue.papers.codes]
    for number in range(judges):
        size = float(random.choice([2, 4, 8, 27, 70, 235]))
        prices = {"input_price": size * random.uniform(0.01, 0.04), "output_price": size / 10}
        run = factories.queue_model(access, release, connection, name=f"model-{number + 1}-{size:g}b", **prices)
        knows = random.random(len(ease)) < ease + 0.08 * np.log(size) + random.normal(0, 0.04)
        picks = np.where(knows, catalogue.winners, random.integers(catalogue.choices)).tolist()
        cost = run.parsed_recipe.model.cost_of(900, 12)
        answers = (
            Answer("ABCD"[pick], input_tokens=900, output_tokens=12, latency_ms=800, cost=cost) for pick in picks
        )
        replies = (reply_to(run, catalogue, Call(at, STANDARD), answer) for at, answer in enumerate(answers))
        Reply.objects.bulk_create(replies, 500)
        Run.objects.filter(pk=run.pk).update(result=msgspec.to_builtins(result_of(run)), billions=size)
        Job.objects.filter(pk=run.job_id).update(state=Job.State.DONE)
