"""Carrying out a run. Each reply is stored as it arrives, so a run that is stopped resumes where it was."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import msgspec

from accounts.errors import RefusedError
from benchmark.judging import baselines
from benchmark.judging.models import Reply, Run
from benchmark.judging.parsing import read_letter
from benchmark.judging.prompts import Prompt
from benchmark.judging.results import result_of
from benchmark.judging.runs import Recipe
from benchmark.providers.calls import Answer, Ask, Ending, FatalError
from benchmark.providers.openai_chat import ChatModel
from benchmark.providers.runner import Runner
from benchmark.releases.models import Question
from jobs.attempts import Attempt
from papers import files

Judge = Callable[[Question], Answer]


def carry_out(attempt: Attempt, run: Run) -> None:
    questions = run.release.questions.defer("claim", "source")
    total = questions.count()
    unasked = list(questions.exclude(pk__in=run.replies.values("question")))
    done = total - len(unasked)

    def keep(answers: list[tuple[Question, Answer]]) -> None:
        nonlocal done
        # Not through `attempt.writing`: a reply is paid for, and worth keeping even if the job was cancelled meanwhile.
        Reply.objects.bulk_create([_reply(run, *answer) for answer in answers], ignore_conflicts=True)
        done += len(answers)

    with _judge(run) as judge:
        runner = Runner(judge, keep, lambda: attempt.progress(done, total, f"{done:,} of {total:,} questions"))
        try:
            runner.run(unasked, run.connection.concurrency if run.connection else 1, proven=done > 0)
        except FatalError as error:
            raise RefusedError(f"Stopped after {done:,} of {total:,} questions; Retry resumes it. {error}") from error
    result = result_of(run)
    with attempt.writing():
        Run.objects.filter(pk=run.pk).update(result=msgspec.to_builtins(result))
        attempt.finish(f"{result.overall.correct:,} of {result.overall.n:,} right")


@contextmanager
def _judge(run: Run) -> Iterator[Judge]:
    recipe = msgspec.convert(run.recipe, Recipe)
    if run.kind == Run.Kind.RANDOM:
        yield lambda q: Answer(q.letters[baselines.random_choice(recipe.seed or 0, q.key, len(q.letters))])
    elif run.kind == Run.Kind.SHARPNESS:
        yield lambda q: Answer(q.letters[baselines.sharpest([files.read(crop) for crop in q.crops])])
    else:
        prompt, shows_context = recipe.prompt or Prompt(), run.release.summary.shows_context
        with closing(_chat_model(run, recipe)) as model:

            def ask(question: Question) -> Answer:
                text = prompt.for_question(
                    question.text, question.letters, has_context=shows_context and bool(question.context_roles)
                )
                return model.ask(Ask(prompt.system, text, files.read(question.composite)))

            yield ask


def _chat_model(run: Run, recipe: Recipe) -> ChatModel:
    connection = run.connection
    if connection is None:
        raise RefusedError("Its connection has been deleted. Start a new run.")
    if connection.base_url != recipe.base_url:
        if run.replies.exists():
            raise RefusedError("Its connection has a new address, which may be another model. Start a new run.")
        run.recipe["base_url"] = connection.base_url
        run.save(update_fields=["recipe"])
    return ChatModel(connection.base_url, connection.key(), recipe.model, recipe.temperature)


def _reply(run: Run, question: Question, answer: Answer) -> Reply:
    # A reply that was cut off may have been about to change its mind, so it is not read.
    letter = read_letter(answer.text, question.letters) if answer.ending == Ending.COMPLETE else None
    if answer.ending == Ending.COMPLETE:
        status = Reply.Status.ANSWERED if letter else Reply.Status.UNPARSED
    else:
        status = Reply.Status(answer.ending)
    return Reply(
        run=run,
        question=question,
        status=status,
        text=answer.text,
        letter=letter or "",
        correct=letter == question.answer,
        input_tokens=answer.input_tokens,
        output_tokens=answer.output_tokens,
        latency_ms=answer.latency_ms,
    )
