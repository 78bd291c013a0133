"""Reading the chosen letter from a judge's reply. Where a reply is unclear it gives none: it never guesses."""

import re
import unicodedata

MAX_TAIL = 20_000  # Answers come first or last, and a runaway reply must not stall a run.

THOUGHT_OPENS = re.compile(r"<think(?:ing)?>|<\|channel>thought", re.IGNORECASE)
THOUGHT_CLOSES = re.compile(r"</think(?:ing)?>|<channel\|>", re.IGNORECASE)
ANSWER_MARKUP = re.compile(r"<answer>|\\boxed\s*\{", re.IGNORECASE)
OTHER_MARKUP = re.compile(r"</?[\w|]{2,30}>|\\(?:text\w*|math\w*)|\\[\[\]()]|[*_`$#{}\"“”]")

NOUN = r"(?i:(?:option|image|panel|tile|candidate|choice|letter)\s+)"
# A lone small letter counts only in brackets or at the end of a sentence, where it cannot be the article.
LETTER = (
    r"(?:[(\[]\s*([A-Za-z])\s*[)\]]|(?<![A-Za-z0-9'’-])(?:([A-Z])(?![A-Za-z0-9'’-])|([a-z])(?=[.!)]?[ \t]*(?:\n|$))))"
)
CHOICE = rf"{NOUN}?{LETTER}"
ANOTHER = re.compile(rf"\s*(?:[,/&]\s*(?:or\s+|and\s+)?|or\s+|and\s+){CHOICE}(?!\s+(?:is|has|shows|looks)\b)|\s*\?")
CUE = (
    r"(?i:\b(?:answer|antwort|réponse|respuesta|verdict|winner|(?:my|final|best) choice|best(?: \w+)?)\b"
    r"\s*(?:is|would be|ist|est|es)?\s*[:=]?|答案(?:是|为)?:?|\bI(?:'d| would| will)? (?:choose|pick|select))"
)
STATED = re.compile(rf"{CUE}\s*{CHOICE}")
ALONE = re.compile(rf"{CHOICE}[.):!]?")
OPENING = re.compile(rf"{CHOICE}(?:[.)]\s|[ \t]*\n)")
ITEM = re.compile(rf"^[ \t]*{CHOICE}[.):]\s", re.MULTILINE)
PRAISED = re.compile(rf"{CHOICE} (?:is|looks) (?:clearly )?(?:the )?(?:best|sharpest|clearest|cleanest|winner)\b")
DOUBT = re.compile(r"\b(?:not|neither|nor|if|whether|unless|maybe|perhaps|second)\b|n't\b", re.IGNORECASE)
ARTICLE = re.compile(r" (?!is\b|has\b|because\b|since\b|as\b|with\b|due\b|which\b)[a-z]")
SENTENCE_END = re.compile(r"[.!?\n;,]")


def read_letter(reply: str, letters: str) -> str | None:
    """`letters` are the question's options. Reasoning blocks are ignored, and the last explicit answer wins."""
    text = _visible_text(reply)
    letter = _chosen_in(text)
    return letter if letter and letter in letters else None


def _visible_text(reply: str) -> str:
    text = THOUGHT_OPENS.split(THOUGHT_CLOSES.split(reply)[-1])[0][-MAX_TAIL:]
    text = OTHER_MARKUP.sub("", ANSWER_MARKUP.sub(" Answer: ", unicodedata.normalize("NFKC", text)))
    return "\n".join(" ".join(words) for line in text.splitlines() if (words := line.split()))


def _chosen_in(text: str) -> str | None:
    if stated := [match for match in STATED.finditer(text) if _is_asserted(match)]:
        return None if ANOTHER.match(text, stated[-1].end()) else _letter(stated[-1])
    if alone := {_letter(match) for line in text.splitlines() if (match := ALONE.fullmatch(line))}:
        return alone.pop() if len(alone) == 1 else None
    if (opening := OPENING.match(text)) and len(ITEM.findall(text)) <= 1:
        return _letter(opening)
    praised = {_letter(match) for match in PRAISED.finditer(text) if _is_asserted(match)}
    return praised.pop() if len(praised) == 1 else None


def _is_asserted(match: re.Match[str]) -> bool:
    text = match.string
    if match.group().endswith(("A", "I")) and ARTICLE.match(text, match.end()):
        return False
    clause = SENTENCE_END.split(text[max(0, match.start() - 80) : match.start()])[-1]
    return not DOUBT.search(clause) and not re.search(r"\b[A-Z]\)? (?:or|and) $", clause)


def _letter(match: re.Match[str]) -> str:
    return next(group for group in match.groups() if group).upper()
