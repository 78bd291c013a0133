"""Reading the chosen letter from a judge's reply. Where a reply is unclear it gives none: it never guesses."""

import re
import unicodedata

MAX_TAIL = 20_000  # Answers come first or last, and a runaway reply must not stall a run.


def _any_case(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


THOUGHT = r"(?:think(?:ing)?|thoughts?|reasoning|analysis|scratchpad)"
THOUGHT_OPENS = _any_case(rf"[<\[◁]{THOUGHT}[>\]▷]|<\|channel>thought|<\|begin_of_thought\|>")
THOUGHT_CLOSES = _any_case(rf"[<\[◁]/{THOUGHT}[>\]▷]|<channel\|>|<\|end_of_thought\|>")
ANSWER_MARKUP = _any_case(r"<(?:final_)?(?:answer|choice)>|\\(?:boxed|fbox)\s*\{|<\|begin_of_box\|>")
JSON_KEY = _any_case(
    r"""["'](?:final_?|best_?|selected_?)?(?:answer|choice|option|letter|image|label|winner|prediction)["']\s*:"""
)
OTHER_MARKUP = re.compile(r"</?[\w|▁]{1,30}>|\\(?:text\w*|math\w*)|\\[\[\]()]|[*_`$#{}\"“”]|^\s*(?:>|Assistant:)")
QUOTED_LETTER = re.compile(r"(?<!\w)['‘]([A-Za-z])['’](?!\w)")

NOUN = r"(?i:(?:option|image|panel|tile|candidate|choice|letter|output|result)\s+)"
# A lone small letter counts only in brackets or at the end of a sentence, where it cannot be the article.
LETTER = (
    r"(?:[(\[]\s*([A-Za-z])\s*[)\]]|(?<![A-Za-z0-9'’.-])(?:([A-Z])(?![A-Za-z0-9'’]|-\w)"
    r"|([a-z])(?=[.!)]?[ \t]*(?:\n|$))))"
)
CHOICE = rf"{NOUN}?{LETTER}"
BEST = r"(?:best|sharpest|clearest|cleanest|crispest|finest|closest|winner|fewest|most (?:faithful|realistic|accurate))"
BETTER = r"(?:better|sharper|clearer|cleaner|crisper|superior|preferable|more (?:faithful|realistic|accurate))"
SURELY = r"(?:(?:clearly|definitely|easily|by far|slightly|much|noticeably|therefore|likely|probably) )?"
ANSWER = (
    r"answer|verdict|winner|choice|conclusion|correction|(?:my|final) (?:pick|selection)"
    r"|(?:option|overall|select(?:ed|ion)|chosen|decision|preferred|result|response|final)(?=:)"
    rf"|(?:correct|right|{BEST}|{BETTER})(?: (?!is\b|not\b|wrong\b)\w+){{0,2}}"
    r"|antwort|(?:beste|mejor|meilleure?) \w+|réponse|respuesta(?: correcta)?|resposta|risposta|ответ|đáp án"
)
CUE = (
    rf"(?i:\b(?:{ANSWER})\b\s*(?:(?:is|would be|must be|ist|lautet|est|es(?: la)?|é|è|là)\s*{SURELY}[:=]?"
    r"|[:=→–—-]|(?<=answer)|\n)"
    r"|(?:答案|正解|答え|정답)\s*[是为は은]?:?|我选择?|选项"
    r"|\b(?:I(?:['’]d|['’]ll| would| will| now)? (?:choose|pick|select|prefer|say|go with|vote for)|going with))"
)

# Ways of naming a letter, from the most explicit to the least.
STATED = re.compile(rf"{CUE}\s*{CHOICE}")
ALONE = re.compile(rf"[,.–—\s]*{CHOICE}[.):!]?")
THEREFORE = r"so|therefore|thus|hence|no|not [A-D],? but|it['’]s|it is|that leaves|I meant|should be|my answer to"
CONCLUDED = re.compile(rf"(?i:\b(?:{THEREFORE}),?) {CHOICE}[.!]?\Z")
OPENING = re.compile(
    rf"(?!{NOUN}\S+:){CHOICE}(?:[.):]\s(?![A-Z]\.)|[ \t]*\n| [–—-] |,? (?:because|since)\b|(?<=\)) [A-Z][a-z])"
)
PRAISED = re.compile(
    rf"{CHOICE} {SURELY}(?:(?:is|looks|seems|appears|has|shows)(?: to be)? {SURELY}(?:the )?{BEST}|wins"
    r"|is (?:the )?correct|is my (?:choice|pick|answer)|best \w+s"
    r"|\w+s (?:the )?\w+ best|\w+s the most details?)\b"
)
PREFERRED = re.compile(rf"{CHOICE} (?:is|looks) {SURELY}(?:the )?{BETTER}\b")

OUTDONE = re.compile(
    rf"(?i:\b(?:however|but|yet)\b)[^.\n]{{0,40}}?{CHOICE} (?:wins|is {SURELY}(?:the )?(?:best|better))\b"
)
ITEM = re.compile(rf"(?:^|[,;.] )[ \t-]*{CHOICE}(?:[.):]| [–—-])\s", re.MULTILINE)
ANOTHER = re.compile(
    rf"[\s(]*(?:[,/&=+]\s*(?:or\s+|and\s+)?|(?:or|and|to|vs\.?|oder|und|ou|et|或|和|または)\s*)"
    rf"(?:possibly |maybe |perhaps )?(?:Answer: )?{CHOICE}"
    r"(?!\s+(?:is|has|shows|looks)\b)|\s*\?| ?\(?[A-D]\)?(?:[.\n]|\Z)"
)
DOUBT = _any_case(
    r"\b(?:not|neither|nor|if|whether|unless|maybe|perhaps|might|second|next|runner|worst|least|wrong|incorrect)\b|n['’]t\b"
)
CONCEDED = _any_case(r"\b(?:although|though|even if|whereas|at first|initially)\b|^\s*while\b")
QUOTING = _any_case(r"(?:for example|e\.g\.|such as|format|the form|like)[,: ']*$")
TIED = _any_case(r"(?<!not a )\b(?:tie[ds]?|equally|indistinguishable)\b")
RETRACTION = _any_case(
    r"\b(?:wait\b|actually\b(?=[, ]+(?:no\b|it\b|I\b|the\b|\(?[A-D]\b))|on (?:second|closer) \w+|on reflection"
    r"|scratch that|I take that back|I (?=disagree|was wrong|change my)|(?=correction:|I meant)|oops\b|hold on|hmm+\b"
    r"|let me (?=re|double|look again)|(?<=[.!?] )(?=no,))"
)
TAKEN_BACK = _any_case(
    r"\b(?:no|not|wrong|disagree|unsure|again|re-?(?:check|consider|think|examine)|double.check)\b|n['’]t\b"
)
ABSTAINED = _any_case(r"\banswer(?: is|:)\s*(?:null|none|neither|unclear|unknown|can\W?(?:no)?t\b|n/a|\n\w+ ?:)")
FAULT = _any_case(r"\b(?:blurr\w+|noisy|soft|wors[et]|lacks|loses|miss\w+|distorted|washed|artifacts?)\b")
DANGLING = _any_case(
    r"(?:[,:;(–—-]|\b(?:and|but|or|while|whereas|however|although|because|the|is|are|has|of|in|than|with))\s*\Z"
)
ARTICLE = re.compile(r" (?!(?:is|has|and|because|since|as|with|due|which|clearly|best|\w+[^su\W]s)\b)[a-z]")
CLAUSE_END = re.compile(r"[.!?\n;,]")
SENTENCE_END = re.compile(r"[.!?\n]")


def read_letter(reply: str, letters: str) -> str | None:
    """`letters` are the question's options. Reasoning blocks are ignored, and the last explicit answer wins."""
    text = _visible_text(reply)
    *earlier, afterthought = RETRACTION.split(text)
    letter = _chosen_in(afterthought.strip(), letters)
    if earlier and not letter and not TAKEN_BACK.search(afterthought):
        letter = _chosen_in(text, letters)
        letter = letter if {*re.findall(r"\b[A-D]\b", afterthought)} <= {letter} else None
    return letter if letter and letter in letters else None


def _visible_text(reply: str) -> str:
    text = unicodedata.normalize("NFKC", THOUGHT_OPENS.split(THOUGHT_CLOSES.split(reply)[-1])[0][-MAX_TAIL:])
    # A field of JSON is a sentence of its own.
    text = JSON_KEY.sub("\nAnswer: ", re.sub(r"""(?<=["'])\s*,\s*(?=["']\w+["']\s*:)""", "\n", text))
    text = QUOTED_LETTER.sub(r"\1", OTHER_MARKUP.sub("", ANSWER_MARKUP.sub(" Answer: ", text)))
    return "\n".join(" ".join(words) for line in text.splitlines() if (words := line.split()))


def _chosen_in(text: str, letters: str) -> str | None:
    if stated := [match for match in STATED.finditer(text) if _is_asserted(match)]:
        # "The sharpest is A" may be one step of an argument, which "Answer: B" outranks wherever it stands.
        outright = [match for match in stated if not re.match(f"(?i){BEST}|{BETTER}", match[0])]
        if not outright and len(set(map(_letter, stated))) > 1:
            return None
        last = (outright or stated)[-1]
        later = [match for match in OUTDONE.finditer(text, last.end()) if _letter(match) != _letter(last)]
        return None if later or ABSTAINED.search(text, last.end()) else _if_alone(last)
    if alone := {_letter(match) for line in text.splitlines() if (match := ALONE.fullmatch(line))}:
        return alone.pop() if len(alone) == 1 else None
    if DANGLING.search(text) or ABSTAINED.search(text):
        return None
    if (concluded := CONCLUDED.search(text)) and _is_asserted(concluded) and not text.endswith("?"):
        return _letter(concluded)
    if (opening := OPENING.match(text)) and len(ITEM.findall(text)) <= 1:
        reason = re.split(r"\b(?:[A-D]|no|fewer|fewest|less|least|without|others?)\b", _rest_of(opening))[0]
        return None if FAULT.search(reason) else _letter(opening)
    praised = [match for match in PRAISED.finditer(text) if _is_asserted(match)]
    # To beat one rival of several is not to win.
    if not praised and (" than " not in text or set(letters) <= set(re.findall(r"\b[A-D]\b", text))):
        praised = [match for match in PREFERRED.finditer(text) if _is_asserted(match)]
    if len(set(map(_letter, praised))) != 1 or re.search(r"\bbut\b", _rest_of(praised[-1])):
        return None
    return _if_alone(praised[-1])


def _is_asserted(match: re.Match[str]) -> bool:
    text = match.string
    if match[0].endswith(("A", "I")) and ARTICLE.match(text, match.end()):
        return False
    before = text[max(0, match.start() - 80) : match.start()]
    clause = CLAUSE_END.split(before)[-1]
    is_one_of_two = re.search(r"\b[A-Z]\)? (?:or|and) $", clause)
    return not (DOUBT.search(clause) or CONCEDED.search(clause) or QUOTING.search(before) or is_one_of_two)


def _if_alone(match: re.Match[str]) -> str | None:
    is_shared = ANOTHER.match(match.string, match.end()) or TIED.search(_rest_of(match).partition(",")[0])
    return None if is_shared else _letter(match)


def _rest_of(match: re.Match[str]) -> str:
    """Of its sentence."""
    return SENTENCE_END.split(match.string[match.end() : match.end() + 300])[0]


def _letter(match: re.Match[str]) -> str:
    return next(group for group in match.groups() if group).upper()
