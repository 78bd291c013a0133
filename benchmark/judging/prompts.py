"""What a model is told. It is given nothing but this, the question's text and its composite."""

import msgspec


class Prompt(msgspec.Struct):
    """Stored with each run, so that a run resumed after an upgrade goes on in the same words."""

    system: str = (
        "You compare images with care. Judge only what is visible and only by the criterion that is asked, "
        "and favour no position."
    )
    layout: str = "The picture shows {count} candidate images, each marked with its letter: {letters}."
    context: str = "Images under a grey banner are inputs or references. They are for comparison and cannot be chosen."
    reply: str = 'Choose exactly one. End your reply with a line of the form "Answer: X", where X is its letter.'

    def for_question(self, text: str, letters: str, *, has_context: bool) -> str:
        layout = self.layout.format(count=len(letters), letters=", ".join(letters))
        return "\n\n".join([f"{layout} {self.context}" if has_context else layout, text, self.reply])
