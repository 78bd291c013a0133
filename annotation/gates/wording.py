"""Gates on the claim, and on the text that a judge would read."""

import re

from annotation.evidence import Evidence
from annotation.gates.gate import Gate, Setting, Severity
from papers.text import letters

CITATION = re.compile(r"\[\d+(?:\s*[,–-]\s*\d+)*\]|\bet al\b", re.IGNORECASE)
SELF_REFERENCE = re.compile(r"\b(?:ours|our (?:method|model|approach|results?)|proposed method)\b", re.IGNORECASE)
ASIDE = re.compile(r"\[[^\[\]]*\]|\([^()]*\)")
BARE_DESCRIPTION = re.compile(
    r"(?:fig(?:ure)?\.? ?\w+[.:]? *)?(?:qualitative|visual) (?:comparisons?|results?)\b[^.;]*\.?", re.IGNORECASE
)
MIN_TITLE_LETTERS = 12  # A shorter title may be an ordinary phrase.


def claim_is_verbatim(evidence: Evidence, setting: Setting) -> str | None:
    claim = evidence.claim
    if claim is None or not claim.text.strip():
        return None
    if setting.quotable is None:
        return None if claim.source.strip() else "This figure has no PDF, so say where the claim comes from."
    if not letters(claim.text) or letters(claim.text) not in setting.quotable:
        return "The claim is not in the paper word for word. Select it from the paper's text."
    return None


def claim_names_a_preference(evidence: Evidence, setting: Setting) -> str | None:
    if evidence.claim and BARE_DESCRIPTION.fullmatch(evidence.claim.text.strip()):
        return "The claim only describes the figure. Choose a sentence that says which method looks better."
    return None


def question_is_blind(evidence: Evidence, setting: Setting) -> str | None:
    for field, text in (("criterion", evidence.point.criterion), ("prompt", evidence.prompt)):
        if leak := text and _leak_in(text, setting):
            return f"The {field} contains “{leak}”, which would tell a judge about the paper. Reword it."
    return None


def _leak_in(text: str, setting: Setting) -> str | None:
    if match := CITATION.search(text) or SELF_REFERENCE.search(text):
        return match.group()
    for name in setting.method_names:
        words = re.findall(r"[^\W_]+", ASIDE.sub(" ", name))
        pattern = r"(?<![^\W_])" + r"[\W_]*".join(map(re.escape, words)) + r"(?![^\W_])"
        if len("".join(words)) > 1 and (match := re.search(pattern, text, re.IGNORECASE)):
            return match.group()
    title = letters(setting.paper_title)
    return setting.paper_title if len(title) >= MIN_TITLE_LETTERS and title in letters(text) else None


GATES = (
    Gate(claim_is_verbatim, out_of_scope_too=True),
    Gate(claim_names_a_preference, Severity.WARNS),
    Gate(question_is_blind),
)
