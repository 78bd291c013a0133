"""The sentence that a pair's two replies share, made from the claim without calling a model."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from annotation.gates.mentions import ASIDE, OWN_METHOD, SELF_REFERENCE, bare_name, name_pattern
from papers.text import letters

WINNER, OTHER = "\x01", "\x02"
NUMBERED = r"(?:Fig(?:ure)?s?|Tab(?:le)?|Sec(?:tion)?)\.?\s*[A-Z]?\d+(?:\.\d+)*[a-z]?(?:\s*and \d+)?"
COINED = r"\b[\w-]{0,20}(?:[A-Z][a-z]+[A-Z]|[A-Z]{2}[a-z]{2})[\w-]*"
# Citations, panel keys and pointers to the figure, which a judge can neither see nor should learn to make up.
BRACKETED = re.compile(
    r"\[[^\[\]]*\d[^\[\]]*\]|\([a-zA-Z](?:\s*[,–-]\s*[a-zA-Z])*\)"
    rf"|\([^()]*\b(?:et al|(?:19|20)\d\d|{NUMBERED}|rows?|columns?|left|right|top|bottom|middle)\b[^()]*\)"
)
POINTERS = re.compile(
    rf"^{NUMBERED}[.:]|{NUMBERED}\s+(?:shows|demonstrates|illustrates) that"
    r"|,?\s*(?:\b[Aa]s )?(?:(?:can be |is )?(?:shown|seen|illustrated|depicted|observed) )?"
    rf"\b(?:[Ii]n|[Ff]rom) {NUMBERED}\s*,?"
)
CONNECTIVE = re.compile(r"^(?:(?:In|By) (?:contrast|comparison)|For (?:example|instance)|However|Moreover),\s*")
OWN_NAME = re.compile(rf"\b[Oo]ur (?:proposed )?(?:{COINED}|methods?|model|approach|network|framework)\b")
AUTHORS = re.compile(r"\b[A-Z][\w-]+ et al\b\.?")
OWN_THINGS = re.compile(r"\bour\b", re.IGNORECASE)
ONE_NAME_TWICE = re.compile(
    rf"(?:\b(?:our|the proposed)(?: proposed)?(?: (?:method|model|approach),?)?\s+)?{WINNER}"
    rf"(?:[\s,]*{WINNER},?|\s*\(\s*(?:{WINNER}|ours)\s*\))*",
    re.IGNORECASE,
)
OTHERS = re.compile(rf"(?:\b[Bb]oth )?{OTHER}(?:\s*(?:[,/&]|,? (?:and|or))\s*{OTHER})*")
SENTENCE_BREAK = re.compile(rf"(?<!\b[a-z]\.[a-z]\.)(?<!\bvs\.)(?<=[.!?])\s+(?=[A-Z{WINNER}{OTHER}])")
STILL_TELLING = re.compile(rf"\b(?:[Ii]mage|[Oo]ption) [A-D]\b|{NUMBERED}|\banswer\b|{COINED}")
MIN_WORDS = 2


class Mention(NamedTuple):
    start: int
    end: int
    is_exact: bool
    mark: str


def evidence_in(claim: str, winner: str, others: Iterable[str]) -> list[str] | None:
    """The text before, between and after the places that name the winner. None where it cannot safely be found.

    `others` are the paper's other methods.
    """
    others = [name for name in others if bare_name(name) != bare_name(winner)]
    text = _marked(" ".join(re.sub(r"[\x00-\x1f]", " ", claim).split()), winner, others)
    if text is None:
        return None
    text = ONE_NAME_TWICE.sub(WINNER, AUTHORS.sub(OTHER, re.sub(rf"(?<=[{WINNER}{OTHER}]) et al\b\.?", "", text)))
    if OWN_METHOD.search(text) or OWN_THINGS.search(text):
        # "Ours" is the winner only if nothing else can be: a claim may also concede that a rival is better.
        is_named_apart = WINNER in text and not SELF_REFERENCE.search(winner)
        if is_named_apart or (not SELF_REFERENCE.search(winner) and any(map(SELF_REFERENCE.search, others))):
            return None
        text = ONE_NAME_TWICE.sub(
            WINNER, OWN_THINGS.sub(f"{WINNER}'s", OWN_METHOD.sub(WINNER, OWN_NAME.sub(WINNER, text)))
        )
    sentences = SENTENCE_BREAK.split(" ".join(POINTERS.sub(" ", BRACKETED.sub(" ", text)).split()))
    sentence = next((each for each in sentences if WINNER in each), "")
    sentence = OTHERS.sub(lambda found: "another method" if len(found[0]) == 1 else "other methods", sentence)
    sentence = re.sub(r"\s+(?=[,.;:)])|\(\s*\)", "", CONNECTIVE.sub("", sentence)).strip(" ,;:.")
    if len(sentence.split()) <= MIN_WORDS or STILL_TELLING.search(sentence):
        return None
    return f"{sentence[0].upper()}{sentence[1:]}.".split(WINNER)


def with_letter(evidence: list[str], letter: str) -> str:
    sentence = f"image {letter}".join(evidence)
    return sentence[0].upper() + sentence[1:]


def _marked(claim: str, winner: str, others: list[str]) -> str | None:
    """The longest name at each place wins, so that "PointNet++" is not read as "PointNet". A tie gives None."""
    found = {*_mentions(claim, winner, WINNER), *(each for name in others for each in _mentions(claim, name, OTHER))}
    marked, position = "", 0
    for mention in sorted(found, key=lambda each: (each.start, -each.end, not each.is_exact)):
        if mention.start >= position:
            if mention._replace(mark=OTHER if mention.mark == WINNER else WINNER) in found:
                return None
            marked, position = marked + claim[position : mention.start] + mention.mark, mention.end
    return marked + claim[position:]


def _mentions(claim: str, name: str, mark: str) -> Iterator[Mention]:
    # Compiling a pattern takes far longer than this look.
    if letters(ASIDE.sub("", name)) not in letters(claim) or not (loose := name_pattern(name)):
        return
    exact = re.compile(r"\s*".join(map(re.escape, bare_name(name))), re.IGNORECASE)
    for match in loose.finditer(claim):
        # "Ours (full)" and "PointNet++" go on after the words that the loose pattern knows.
        whole = exact.match(claim, match.start())
        yield Mention(match.start(), max(match.end(), whole.end() if whole else 0), bool(whole), mark)
