"""Gates on the text that a judge would read."""

import re

from annotation.evidence import Evidence
from annotation.gates.gate import Gate, Setting
from annotation.gates.mentions import CITATION, SELF_REFERENCE, first_name_in
from papers.text import letters

MIN_TITLE_LETTERS = 12  # A shorter title may be an ordinary phrase.
CUT_OFF = re.compile(r"(?:\.\.\.|…)\s*$")


def question_is_blind(evidence: Evidence, setting: Setting) -> str | None:
    for field, text in (("criterion", evidence.point.criterion), ("prompt", evidence.prompt)):
        if leak := text and _leak_in(text, setting):
            return f"The {field} contains “{leak}”, which would tell a judge about the paper. Reword it."
    return None


def criterion_is_whole(evidence: Evidence, setting: Setting) -> str | None:
    if CUT_OFF.search(evidence.point.criterion):
        return "The criterion breaks off. Finish it, or make it shorter."
    return None


def _leak_in(text: str, setting: Setting) -> str | None:
    if match := CITATION.search(text) or SELF_REFERENCE.search(text):
        return match.group()
    title = letters(setting.paper_title)
    if len(title) >= MIN_TITLE_LETTERS and title in letters(text):
        return setting.paper_title
    return first_name_in(text, setting.method_names)


GATES = (Gate(question_is_blind), Gate(criterion_is_whole))
