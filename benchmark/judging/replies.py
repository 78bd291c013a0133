"""From what a judge said to a row of its run, and from the rows back to columns."""

import numpy as np
from django.db.models import QuerySet

from annotation.blind.question import LETTERS
from benchmark.judging.catalogue import Catalogue, Column, Mask
from benchmark.judging.models import Reply, Run
from benchmark.judging.parsing import read_letter
from benchmark.judging.plan import STANDARD, Call, Showing
from benchmark.providers.calls import Answer, Ending

NOT_ASKED, NO_LETTER = ".", "?"


def reply_to(run: Run, catalogue: Catalogue, call: Call, answer: Answer) -> Reply:
    reply = Reply(
        run_id=run.pk,
        question_id=int(catalogue.ids[call.position]),
        condition=call.showing.condition,
        shift=call.showing.shift,
        status=answer.ending,
        correct=False,
        text=answer.text,
        reasoning=answer.reasoning,
        input_tokens=answer.input_tokens,
        output_tokens=answer.output_tokens,
        latency_ms=answer.latency_ms,
        cost=answer.cost,
        cached=answer.cached,
    )
    # A reply that was cut off may have been about to change its mind, so it is not read.
    if answer.ending == Ending.COMPLETE:
        read_again(reply, catalogue)
    return reply


def read_again(reply: Reply, catalogue: Catalogue) -> None:
    choices = catalogue.choices[catalogue.position_of[reply.question_id]]
    set_letter(reply, catalogue, read_letter(reply.text, LETTERS[:choices]))


def set_letter(reply: Reply, catalogue: Catalogue, letter: str | None) -> None:
    position = catalogue.position_of[reply.question_id]
    reply.letter, reply.status = letter or "", Reply.Status.ANSWERED if letter else Reply.Status.UNPARSED
    reply.correct = letter == LETTERS[(catalogue.winners[position] + reply.shift) % catalogue.choices[position]]


def replies_in(run: Run, showing: Showing = STANDARD) -> QuerySet[Reply]:
    return run.replies.filter(condition=showing.condition, shift=showing.shift)


class Picks:
    """A run's letters under one showing. As text it is one character a question, which is how a result stores it."""

    def __init__(self, catalogue: Catalogue, text: str, shift: int = 0) -> None:
        codes = np.frombuffer(text.encode(), np.uint8)
        self.text = text
        self.asked: Mask = codes != ord(NOT_ASKED)
        self.answered: Mask = codes >= ord(LETTERS[0])
        self.slots: Column = np.where(self.answered, codes.astype(np.int8) - ord(LETTERS[0]), -1)
        self.options: Column = (
            np.where(self.answered, (self.slots - shift) % catalogue.choices, -1) if shift else self.slots
        )
        self.correct: Mask = self.options == catalogue.winners
        self.chose_last: Mask = self.slots == catalogue.choices - 1

    @classmethod
    def of(cls, replies: QuerySet[Reply], catalogue: Catalogue, shift: int = 0) -> "Picks":
        marks = [NOT_ASKED] * len(catalogue.keys)
        for question_id, letter in replies.values_list("question", "letter"):
            marks[catalogue.position_of[question_id]] = letter or NO_LETTER
        return cls(catalogue, "".join(marks), shift)


def picks_of(run: Run, catalogue: Catalogue, showing: Showing = STANDARD) -> Picks:
    """As its rows are now, whether or not it has finished."""
    return Picks.of(replies_in(run, showing), catalogue, showing.shift)
