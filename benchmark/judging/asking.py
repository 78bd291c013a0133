"""Carrying out a run. Each reply is stored as it arrives, so a run that is stopped resumes where it was."""

from itertools import islice

import msgspec
import numpy as np

from annotation.blind.question import LETTERS
from benchmark.judging import baselines
from benchmark.judging.catalogue import Catalogue, catalogue_of
from benchmark.judging.models import Reply, Run
from benchmark.judging.plan import QUESTIONS_AT_ONCE, STANDARD, Call, asks_of, plan_for, size_of
from benchmark.judging.recipes import Slice
from benchmark.judging.replies import Picks, picks_of, read_again, replies_in, reply_to
from benchmark.judging.results import finish, result_of, spent_on
from benchmark.judging.scenes import Stage
from benchmark.providers.calling import Tally, calling
from benchmark.providers.calls import Answer, Api
from benchmark.providers.hub import ML_PACKAGES, require_ml_extra, versions
from jobs.attempts import Attempt
from papers import files


def carry_out(attempt: Attempt, run: Run, *, again: bool) -> None:
    """With `again`, a finished run's failed calls are made again."""
    catalogue = catalogue_of(run.release)
    try:
        if run.is_baseline:
            _run_baseline(attempt, run, catalogue)
        else:
            _ask_model(attempt, run, catalogue, again=again)
    except Exception:
        if again:  # It stays on the leaderboard, so its result must follow its replies.
            Run.objects.filter(pk=run.pk).update(result=msgspec.to_builtins(result_of(run)))
        raise
    finish(attempt, run)


def read_replies_again(attempt: Attempt, run: Run) -> None:
    catalogue = catalogue_of(run.release)
    whole = run.replies.filter(status__in=[Reply.Status.ANSWERED, Reply.Status.UNPARSED]).exclude(text="")
    changed = []
    for reply in whole.only("run", "question", "shift", "text", "letter").iterator():
        attempt.check()
        before = reply.letter
        read_again(reply, catalogue)
        if reply.letter != before:
            changed.append(reply)
    with attempt.writing():
        Reply.objects.bulk_update(changed, ["letter", "status", "correct"], batch_size=200)
        finish(attempt, run, f"; {len(changed):,} read differently")


def _ask_model(attempt: Attempt, run: Run, catalogue: Catalogue, *, again: bool) -> None:
    recipe = run.parsed_recipe
    assert recipe.model
    assert recipe.protocol
    if recipe.model.api == Api.LOCAL:
        require_ml_extra()
        run.recipe["versions"] = versions(*ML_PACKAGES)
    plan = plan_for(catalogue, catalogue.select(recipe.slice or Slice()), recipe.controls)

    def keep(answers: list[tuple[Call, Answer]]) -> None:
        replies = [reply_to(run, catalogue, call, answer) for call, answer in answers]
        for call, _ in answers if again else []:
            failed = replies_in(run, call.showing).filter(status=Reply.Status.ERROR)
            failed.filter(question=int(catalogue.ids[call.position])).delete()
        Reply.objects.bulk_create(replies, ignore_conflicts=True)

    with calling(attempt, run.connection, recipe.model) as caller:
        left = {}
        for showing, mask in plan.items():
            settled = replies_in(run, showing)
            settled = settled.exclude(status=Reply.Status.ERROR) if again else settled
            left[showing] = mask & ~Picks.of(settled, catalogue).asked
        tally = Tally(size_of(plan), size_of(plan) - size_of(left), spent_on(run), run.budget)
        stage = Stage(run.release.summary, recipe.protocol, files.read)
        caller.ask_all(asks_of(catalogue, stage, left), keep, tally, fresh=recipe.fresh)


def _run_baseline(attempt: Attempt, run: Run, catalogue: Catalogue) -> None:
    left = iter(np.flatnonzero(~picks_of(run, catalogue).asked).tolist())
    while batch := list(islice(left, QUESTIONS_AT_ONCE)):
        replies = []
        for position, question in sorted(catalogue.materials(batch).items()):
            attempt.progress(position, len(catalogue.keys), f"{position:,} of {len(catalogue.keys):,} questions")
            if run.kind == Run.Kind.RANDOM:
                choice = baselines.random_choice(0, catalogue.keys[position], len(question.crops))
            else:
                choice = baselines.sharpest([files.read(crop) for crop in question.crops])
            replies.append(reply_to(run, catalogue, Call(position, STANDARD), Answer(LETTERS[choice])))
        with attempt.writing():
            Reply.objects.bulk_create(replies)
