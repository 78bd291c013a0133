"""Sentences in which the authors judge what a figure shows, best first."""

import re
from collections.abc import Iterator

from papers.extraction.mentions import Sentence
from papers.extraction.methods import Methods
from papers.extraction.paragraphs import Kind

MOST_CLAIMS = 6
FEWEST_WORDS, MOST_WORDS = 4, 90
SENTENCES_AFTER, SENTENCES_BEFORE = 9, 2

# How surely a sentence is about the figure, and what each step away from the mention costs.
MENTIONS_IT, IN_CAPTION, BEFORE_MENTION = 1.0, 0.6, -0.3
NEXT_SENTENCE, NEXT_PARAGRAPH, OTHER_FIGURE = 0.12, 0.9, 1.5


def _cue(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})")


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
RIVALS = _cue(
    r"baselines?|others|et al"
    r"|(?:other|previous|existing|prior|competing|compared|these|both) (?:\w+ )?(?:method|approach|model|work)"
)
SIGNPOST = _cue(
    r"we (?:also |further |first )?(?:show|present|provide|compare|visuali[sz]e|report|conduct|evaluate|use|train)"
    r"(?! that)|(?:is|are) (?:shown|presented|provided|given|illustrated|reported|visuali[sz]ed) in|best viewed"
    r"|zoom[- ]in|please|refer to|supplementa|appendix|from left to right|denotes?\b|indicates? the"
    r"|(?:qualitative|visual) \w+ (?:of|on|with|between)"
)
NUMBERS = _cue(r"tab(?:le|\.)|\d\.\d+\s?(?:%|db)|psnr|ssim|miou|fid\b|quantitativ|eq(?:uation|n?\.)")
SCORES_BY_HITS = {
    LOOKS: (0.5, 1.0, 1.5),
    VERDICT: (0.9, 1.2, 1.5),
    CONTRAST: (0.4,),
    SIGNPOST: (-1.2,),
    NUMBERS: (-1.2,),
}
NAMES_OWN, NAMES_RIVAL = 0.8, 0.5


def rank_claims(
    number: str, caption: list[Sentence], body: list[Sentence], names: set[str], methods: Methods
) -> list[tuple[float, Sentence]]:
    """The likeliest claims about a figure whose panels have these names, each with its score."""
    nearness = dict.fromkeys(range(-len(caption), 0), IN_CAPTION)
    for index, closeness in _around_mentions(number, body):
        nearness[index] = max(closeness, nearness.get(index, closeness))
    sentences = body + caption
    scored = [
        (closeness + _judgement(sentences[index].text, names, methods), sentences[index])
        for index, closeness in nearness.items()
        if FEWEST_WORDS <= len(sentences[index].text.split()) <= MOST_WORDS
    ]
    return sorted(scored, key=lambda pair: -pair[0])[:MOST_CLAIMS]


def _around_mentions(number: str, body: list[Sentence]) -> Iterator[tuple[int, float]]:
    """Sentences near a mention of the figure, with how surely each is about it."""
    for index, mention in enumerate(body):
        if number not in mention.figures:
            continue
        yield index, MENTIONS_IT
        for step, reach, closeness in ((1, SENTENCES_AFTER, MENTIONS_IT), (-1, SENTENCES_BEFORE, BEFORE_MENTION)):
            at = index
            while 0 <= (at := at + step) < len(body) and abs(at - index) <= reach:
                sentence = body[at]
                if sentence.passage.kind is Kind.HEADING:
                    break
                closeness -= NEXT_SENTENCE
                closeness -= NEXT_PARAGRAPH if sentence.passage is not body[at - step].passage else 0
                closeness -= OTHER_FIGURE if sentence.figures and number not in sentence.figures else 0
                yield at, closeness


def _judgement(text: str, names: set[str], methods: Methods) -> float:
    """How much a sentence says that some method looks better or worse."""
    lower = text.lower()
    rival = bool(RIVALS.search(lower)) or any(name in text for name in names)
    score = NAMES_OWN * methods.is_own(text) + NAMES_RIVAL * rival
    for cue, scores in SCORES_BY_HITS.items():
        if hits := len(cue.findall(lower)):
            score += scores[min(hits, len(scores)) - 1]
    return score
