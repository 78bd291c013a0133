"""The words that a twin may hold, and how frequent words are."""

import re
from collections import defaultdict
from functools import cache
from importlib.resources import files

import snowballstemmer
import wordfreq
from spellchecker import SpellChecker

from benchmark.zerosense.scripts import HAN, Script

PLAIN_WORD = re.compile("[a-z]{3,20}")
RADICALS = "丨丿丶匚刂冂亻勹亠冫冖讠卩阝凵厶廴艹廾尢扌囗彳彡犭夂饣忄丬氵宀辶彐屮纟巛攵攴灬礻肀钅疒衤虍糸"
"""GB 2312 lists these parts of characters, which never stand alone."""


@cache
def frequencies(script: Script) -> dict[str, float]:
    """Of English words in lower case, or of Chinese characters."""
    if script == Script.LATIN:
        return dict(wordfreq.get_frequency_dict("en", "large"))
    shares: defaultdict[str, float] = defaultdict(float)
    for word, frequency in wordfreq.get_frequency_dict("zh", "large").items():
        for character in HAN.findall(word):
            shares[character] += frequency
    total = sum(shares.values())
    return {character: share / total for character, share in shares.items()}


@cache
def valid_words(script: Script) -> list[str]:
    """Dictionary words that are not obscene, or the everyday simplified characters of GB 2312."""
    if script == Script.HAN:
        return sorted(each for each in frequencies(script) if each.encode("gb2312", "ignore") and each not in RADICALS)
    # Frequency lists and a model's tokens are both full of stubs and misspellings.
    words = SpellChecker("en").word_frequency.dictionary.keys() & frequencies(script).keys()
    # A hosted reader may refuse a page for one such word.
    stemmer = snowballstemmer.stemmer("english")
    listed = (files("better_profanity") / "profanity_wordlist.txt").read_text("utf-8").splitlines()
    obscene = set(stemmer.stemWords(list(filter(PLAIN_WORD.fullmatch, listed))))
    is_suspect = re.compile("|".join(stem.removesuffix("i") for stem in obscene)).match
    return sorted(
        word
        for word in filter(PLAIN_WORD.fullmatch, words)
        if not (is_suspect(word) and stemmer.stemWord(word) in obscene)
    )
