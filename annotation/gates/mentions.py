"""Finding methods in text."""

import re
from collections.abc import Iterable
from functools import lru_cache

CITATION = re.compile(r"\[\d+(?:\s*[,–-]\s*\d+)*\]|\bet al\b", re.IGNORECASE)
SELF_REFERENCE = re.compile(r"\b(?:ours|our (?:method|model|approach|results?)|proposed method)\b", re.IGNORECASE)
OWN_METHOD = re.compile(
    r"\b(?:ours|our (?:method|model|approach)|the proposed (?:method|model|approach))\b", re.IGNORECASE
)
ASIDE = re.compile(r"\[[^\[\]]*\]|\([^()]*\)")
INNER_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")


def bare_name(name: str) -> str:
    """Without citation, case and spaces. "PointNet" and "PointNet++" stay two methods."""
    return "".join(CITATION.sub("", name).casefold().split()) or name


@lru_cache(maxsize=4096)
def name_pattern(name: str) -> re.Pattern[str] | None:
    """Matches the name as a whole word, however it is spaced or hyphenated. A single letter is no name."""
    words = re.findall(r"[^\W_]+", INNER_CAPITAL.sub(" ", ASIDE.sub(" ", name)))
    if len("".join(words)) < 2:
        return None
    return re.compile(r"(?<![^\W_])" + r"[\W_]*".join(map(re.escape, words)) + r"(?![^\W_])", re.IGNORECASE)


def first_name_in(text: str, names: Iterable[str]) -> str | None:
    patterns = filter(None, map(name_pattern, names))
    return next((match.group() for pattern in patterns if (match := pattern.search(text))), None)
