"""How a question is put to a model. It is given nothing but these words, the question's text and its composite."""

from enum import StrEnum

import msgspec

from annotation.blind.layouts import Layout
from benchmark.releases.frozen import Summary


class Preset(StrEnum):
    OURS = "ours"
    PAPER = "paper"


class Prompt(msgspec.Struct, frozen=True):
    system: str = (
        "You compare images with care. Judge only what is visible and only by the criterion that is asked, "
        "and favour no position."
    )
    layout: str = "The picture shows {count} candidate images, each marked with its letter: {letters}."
    context: str = "Images under a grey banner are inputs or references. They are for comparison and cannot be chosen."
    reply: str = 'Choose exactly one. End your reply with a line of the form "Answer: X", where X is its letter.'
    question_first: bool = False

    def for_question(self, text: str, letters: str, *, has_context: bool) -> str:
        layout = self.layout.format(count=len(letters), letters=", ".join(letters))
        parts = [f"{layout} {self.context}" if has_context else layout, text]
        return "\n\n".join([*(reversed(parts) if self.question_first else parts), self.reply])


class Protocol(msgspec.Struct, frozen=True):
    """Stored whole with each run, so that a run resumed after an upgrade goes on in the same words."""

    name: str
    layout: Layout
    shows_context: bool
    prompt: Prompt = Prompt()
    text_first: bool = False
    asks_again: bool = False
    """Whether a reply with no clear letter is asked for up to twice more."""


# What the paper's bench instructions convey, in our words.
PAPER = Protocol(
    "The paper's protocol",
    Layout.BENCH,
    shows_context=False,
    prompt=Prompt(
        system=(
            "You are a careful judge of image quality. You will see two to four lettered candidates. Pick the one "
            "that best meets the question, and give its letter in round brackets, with no other text."
        ),
        layout="The image is a grid of {count} tiles, with a label above each. The valid letters are {letters}.",
        context="The top row, under grey banners, is context. Its tiles must not be chosen.",
        reply="Reply with one letter in round brackets, and nothing else.",
        question_first=True,
    ),
    text_first=True,
    asks_again=True,
)


def protocol_for(preset: Preset, release: Summary) -> Protocol:
    """Ours shows each composite as it was released."""
    return PAPER if preset == Preset.PAPER else Protocol("Our protocol", release.settings.layout, release.shows_context)
