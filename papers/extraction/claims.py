"""Sentences in which the authors judge what a figure shows, best first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from papers.extraction.captions import FIGURE_CAPTION, FIGURE_NUMBER
from papers.extraction.methods import Methods
from papers.extraction.paragraphs import Kind
from papers.extraction.passages import Passage
from papers.sentences import sentence_spans

MOST_CLAIMS = 6
FEWEST_WORDS, MOST_WORDS = 4, 90
SENTENCES_AFTER, SENTENCES_BEFORE = 9, 2

_PART = r"(?:\s?\([^)]{1,14}\)|[a-z]\b)*"
MENTION = re.compile(
    rf"\b(?i:fig(?:ure)?s?)\.?\s*({FIGURE_NUMBER}{_PART}(?:\s*(?:,? and|,|&|[-–]|to)\s*{FIGURE_NUMBER}(?![\w%]{{2}}){_PART})*)"
)


def _cue(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})", re.IGNORECASE)


LOOKS = _cue(
    r"blur|sharp|artifact|artefact|detail|textur|realis|smooth|nois[ey]|distort|colou?r|edges?\b|boundar|structur"
    r"|shape|thin\b|fine\b|finer|clean|clear(?!ly)|crisp|natural|faithful|consisten|coheren|complete|missing|holes?\b"
    r"|floater|ghost|halo|ringing|geometr|identit|plausib|fidelity|align|vivid|bright|dark|contrast\b(?!,)|accura"
    r"|precise|correct|error|quality|pleas|appearance|small object|fuzzy|continuous|semantic"
)
VERDICT = _cue(
    r"better|best|worse|more\b|less\b|fewer|least|superior|outperform|\w+er than|higher|closer|close to|fail|struggl"
    r"|suffer|tends?\b|tended|cannot|can not|unable|do(?:es)? not|lacks?\b|lose|loses|miss(?:es)?\b|mistak|wrong"
    r"|incorrect|poor|success|able to|preserv|retain|recover|restor|captur|maintain|excel|improv|well\b|avoid|remov"
    r"|introduc|produc|generates?\b|yield|exhibit|leads? to|caus|achiev|effective|difficult"
)
CONTRAST = _cue(r"while|whereas|in contrast|by contrast|however|compared|in comparison|unlike|than\b|but\b|although")
OWN = _cue(r"ours?\b|proposed")
RIVALS = _cue(
    r"baselines?|(?:other|previous|existing|prior|competing|compared|these|both) (?:\w+ )?(?:method|approach|model|work)|others|et al"
)
SIGNPOST = _cue(
    r"we (?:also |further |first )?(?:show|present|provide|compare|visuali[sz]e|report|conduct|evaluate|use|train|perform)"
    r"(?! that)|(?:is|are) (?:shown|presented|provided|given|illustrated|reported|visuali[sz]ed) in|best viewed|zoom[- ]in"
    r"|please|refer to|supplementa|appendix|from left to right|denotes?\b|indicates? the|(?:qualitative|visual) \w+ (?:of|on|with|between)"
)
NUMBERS = _cue(r"tab(?:le|\.)|\d\.\d+\s?(?:%|dB)|psnr|ssim|miou|fid\b|quantitativ|eq(?:uation|n?\.)")


@dataclass(frozen=True, slots=True)
class Sentence:
    passage: Passage
    start: int
    end: int
    figures: frozenset[str]
    """The numbers of the figures that it mentions."""

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]


def split_sentences(passage: Passage) -> list[Sentence]:
    """A caption's "Figure 3." is left out."""
    text = passage.text
    head = FIGURE_CAPTION.match(text) if passage.kind is Kind.FIGURE_CAPTION else None
    start = len(text) - len(text[head.end() :].lstrip()) if head else 0
    spans = sentence_spans(text, start)
    return [Sentence(passage, start, end, _mentioned(text[start:end])) for start, end in spans]


def rank_claims(
    number: str, caption: list[Sentence], body: list[Sentence], names: set[str], methods: Methods
) -> list[tuple[float, Sentence]]:
    """The likeliest claims about a figure whose panels have these names, each with its score."""
    nearness = dict.fromkeys(range(-len(caption), 0), 0.6)
    for index, closeness in _around_mentions(number, body):
        nearness[index] = max(closeness, nearness.get(index, closeness))
    sentences = body + caption
    scored = [
        (closeness + _judgement(sentences[index].text, names, methods), sentences[index])
        for index, closeness in nearness.items()
        if FEWEST_WORDS <= len(sentences[index].text.split()) <= MOST_WORDS
    ]
    return sorted(scored, key=lambda pair: -pair[0])[:MOST_CLAIMS]


def _mentioned(text: str) -> frozenset[str]:
    numbers: set[str] = set()
    for mention in MENTION.finditer(text) if "fig" in text.lower() else ():
        listed = re.sub(r"\([^)]*\)", "", mention[1])
        numbers.update(re.findall(FIGURE_NUMBER, listed))
        for first, last in re.findall(r"\b(\d+)\s*(?:[-–]|to)\s*(\d+)", listed):
            numbers.update(map(str, range(int(first), int(last) + 1)))
    return frozenset(numbers)


def _around_mentions(number: str, body: list[Sentence]) -> Iterator[tuple[int, float]]:
    """Sentences near a mention of the figure, with how surely each is about it."""
    for index, mention in enumerate(body):
        if number not in mention.figures:
            continue
        yield index, 1.0
        for step, reach, closeness in ((1, SENTENCES_AFTER, 1.0), (-1, SENTENCES_BEFORE, -0.3)):
            at = index
            while 0 <= (at := at + step) < len(body) and abs(at - index) <= reach:
                sentence = body[at]
                if sentence.passage.kind is Kind.HEADING:
                    break
                closeness -= 0.12
                closeness -= 0.9 if sentence.passage is not body[at - step].passage else 0
                closeness -= 1.5 if sentence.figures and number not in sentence.figures else 0
                yield at, closeness


def _judgement(text: str, names: set[str], methods: Methods) -> float:
    """How much a sentence says that some method looks better or worse."""
    own = bool(OWN.search(text)) or methods.is_own(text)
    rival = bool(RIVALS.search(text)) or any(name in text for name in names if not methods.is_own(name))
    verdicts = len(VERDICT.findall(text))
    return (
        0.5 * min(len(LOOKS.findall(text)), 3)
        + (0.9 + 0.3 * min(verdicts - 1, 2) if verdicts else 0)
        + 0.8 * own
        + 0.5 * rival
        + 0.4 * bool(CONTRAST.search(text))
        - 1.2 * bool(SIGNPOST.search(text))
        - 1.2 * bool(NUMBERS.search(text))
    )
