"""Gates on the claim. Those that read its meaning go by cue words, so they only warn."""

import re

from annotation.evidence import Evidence, Tile
from annotation.gates.gate import Gate, Setting, Severity, quoted
from annotation.gates.mentions import name_pattern
from papers.proposals import Role
from papers.text import letters


def _cue(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})", re.IGNORECASE)


SIGNPOST = _cue(
    r"(?:qualitative|visual)\w* (?:comparisons?|results?|examples?)|comparisons? (?:of|with|between|on)\b"
    r"|(?:is|are) (?:shown|presented|given|illustrated)|we (?:also )?(?:show|present|compare|visuali[sz]e)\b(?! that)"
    r"|results? (?:of|on)\b|from left to right|examples? (?:of|from)\b"
)
PREFERENCE = _cue(
    r"better|best(?! viewed)|worse|more\b(?! \w* ?(?:results|examples|comparisons))|less\b|fewer|most\b|least|than\b"
    r"|superior|outperform|(?:sharp|clear|clean|fin|clos)e(?:r|st)|fail|struggl|suffer"
    r"|cannot|unable|lack|lose|miss|preserv|retain|recover|keeps?\b|successful|correctly|accurately|well\b|only\b"
    r"|while|whereas|unlike|advantage|tends?\b"
)
OWN = _cue(r"ours?\b|proposed\b")
OTHERS = _cue(r"others?\b|baselines?\b|previous|existing|prior\b|compet|they\b|these\b|that\b|which\b")
CLAUSE_BREAK = _cue(r"while|whereas|but\b|however|in contrast|by contrast|unlike|although|compared")
FAULT = _cue(
    r"fail|struggl|suffer|cannot|can not|unable|lacks?\b|loses?\b|miss(?:es)?\b|blurs\b|smears?\b|distorts?\b"
    r"|over-?smooth|worse|worst|inferior|blurrier|noisier|(?:do|does) not (?:preserv|recover|keep|captur)"
    r"|(?:produc|generat|introduc|leav|show|exhibit|yield|ha[sv]|contain|is\b|are\b|looks?\b)\w*(?: \w+){0,2} "
    r"(?:blur|arti?e?facts?|noisy|distort|floaters|ghost|holes|incorrect|wrong|incomplete|unrealistic)"
)
SOFTENER = _cue(r"no\b|not\b|never|without|less\b|least|fewe|free\b|avoid|remov|reduc|suppress|rarely|hardly")
BEATS = _cue(
    r"outperforms?|surpass(?:es)?|beats?\b|superior to"
    r"|(?:better|sharper|cleaner|clearer|finer|fewer|more (?:realistic|accurate|natural|faithful|detail))"
    r"[^,;]{0,60}? than"
)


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
    text = evidence.claim.text if evidence.claim else ""
    if SIGNPOST.search(text) and not PREFERENCE.search(text) and not FAULT.search(text):
        return "The claim only describes the figure. Choose a sentence that says which method looks better."
    return None


def winner_is_not_the_loser(evidence: Evidence, setting: Setting) -> str | None:
    if evidence.claim is None or evidence.winner is None:
        return None
    own = [tile.method for tile in evidence.rivals if tile.role == Role.PROPOSED]
    if own and evidence.winner.role != Role.PROPOSED:
        return f"The paper's own {quoted(own)} loses here, which authors seldom say. Check the winner and the roles."
    for clause in CLAUSE_BREAK.split(evidence.claim.text):
        if (mention := _mention(evidence.winner, clause)) and _is_faulted(clause, mention, evidence.rivals):
            return f"The claim seems to describe “{evidence.winner.method}” as worse. Check that it is the winner."
    return None


def _mention(tile: Tile, text: str) -> re.Match[str] | None:
    pattern = name_pattern(tile.method)
    return (pattern and pattern.search(text)) or (OWN.search(text) if tile.role == Role.PROPOSED else None)


def _is_faulted(clause: str, mention: re.Match[str], rivals: list[Tile]) -> bool:
    before, after = clause[: mention.start()], clause[mention.end() :]
    if beats := BEATS.search(before):
        return any(_mention(rival, before[: beats.start()]) for rival in rivals)
    fault = FAULT.search(after)
    if fault is None or re.search(r"\bthan\b", before):
        return False
    between = after[: fault.start()]
    # In "A and B blur it" both are at fault; in "A keeps it, and B blurs it" only B is.
    listed = set(re.findall(r"\b[a-z]+\b", between)) <= {"and", "both", "all", "et", "al"}
    changes_subject = OTHERS.search(between) or (not listed and any(_mention(rival, between) for rival in rivals))
    return not changes_subject and not SOFTENER.search(between + fault.group().replace(" not ", " "))


GATES = (
    Gate(claim_is_verbatim, out_of_scope_too=True),
    Gate(claim_names_a_preference, Severity.WARNS),
    Gate(winner_is_not_the_loser, Severity.WARNS),
)
