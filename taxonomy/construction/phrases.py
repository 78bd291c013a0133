"""The phrases of a claim that may say in what way a picture is better or worse.

They are known by their place in the sentence, after words such as "preserves", "more" or "suffers from". So the lists
here hold the language of papers and of comparing, and no criterion of any field.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from taxonomy.stems import IDIOMS, stem

LONGEST_PHRASE = 3
"""In words."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


OPENERS = _stems(
    """preserve retain maintain keep kept recover restore capture reconstruct produce generate yield create exhibit
    introduce contain cause suffer lack lose lost miss remove reduce avoid eliminate suppress alleviate mitigate improve
    enhance achieve ensure deliver obtain give render synthesize resolve delineate appear look more less fewer most
    least too overly better best worse superior inferior higher lower poor good severe obvious noticeable undesirable
    unwanted excessive insufficient terms free without accurate inaccurate precise correct incorrect wrong exceptional
    satisfactory high-quality"""
)
"""What is judged comes next."""
BRIDGES = _words(
    "the a an its their of from and or , much many some any several such as very also even only both well with"
)
"""What is judged may go on after these."""
FILLERS = _stems(
    """result output image picture prediction sample example quality visual overall high low great large small smaller
    larger significant certain various different original corresponding final desired effect level degree amount number
    performance information content region area part case problem issue ability capability type new real given object
    scene map feature estimate estimator error competitive challenging complex pronounced robust similar additional
    advantage single global local specific important difficult possible evident"""
)
"""They say nothing by themselves, and are passed over."""
FUNCTION_WORDS = _words(
    """about above across after again against all along although among another are around at be because been before
    being below between beyond but by can cannot could despite did do does due during each either etc every few first
    for further had has have having hence here how however if in instead into is it itself just last like may might
    moreover must near neither no nor not often on once one ones onto other others our ours out over per rather same
    second should since so sometimes still than that them then there thereby therefore these they third this those
    though three through throughout thus to toward towards two under unlike until up upon us versus via vs was we were
    what when where whereas whether which while who whose will within would yet"""
)
PAPER_WORDS = _stems(
    """method approach model network baseline algorithm framework system technique module architecture work paper
    figure fig table section row column left right top bottom dataset data benchmark training train test experiment
    propose previous prior existing compare comparison competing competitor state-of-the-art show shown see seen
    demonstrate illustrate observe indicate present provide use using apply base make lead tend fail able unable
    struggle outperform perform qualitative quantitative metric score input ground truth ground-truth loss parameter
    learn task setting evaluate evaluation study require allow enable help need include note highlight showcase mean
    regarding weight representation"""
)
_NOT_CRITERIA = OPENERS | FILLERS | PAPER_WORDS
_TOKEN = re.compile(r"[^\W_]+(?:-[^\W_]+)*|[^\w\s]")
_ADVERB = re.compile(r"(?<!a)(?<!mb)ly$")
_ASIDE = re.compile(r"\[[^\[\]]*\]|\([^()]*\)")


class Phrase(NamedTuple):
    words: tuple[str, ...]
    """In lower case."""
    is_judged: bool
    """Whether it stands where a verdict's subject does."""


def phrases_of(claim: str) -> Iterator[Phrase]:
    """Each run of words that could be a criterion. "Ours keeps fine details near the wheel" judges the first of two."""
    run: list[str] = []
    is_open = False
    for position, token in enumerate(_TOKEN.findall(_ASIDE.sub(" ", IDIOMS.sub(";", claim)) + ".")):
        word = token.lower()
        is_plain = word.replace("-", "").isalpha() and (token == word or (position == 0 and token.istitle()))
        if is_plain and word not in FUNCTION_WORDS and word not in BRIDGES and stem(word) not in _NOT_CRITERIA:
            run += [word] if len(word) > 2 and not _ADVERB.search(word) else []
            continue
        if run:
            yield Phrase(tuple(run[-LONGEST_PHRASE:]), is_open or word == "than")
        run = []
        if word not in BRIDGES and stem(word) not in FILLERS:
            is_open = is_plain and stem(word) in OPENERS
