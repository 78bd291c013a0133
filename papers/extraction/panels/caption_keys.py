"""Names that a caption gives to panels: by "(a)" keys, by their places, or in a list "from left to right"."""

import re

from papers.extraction.label_text import split_label

OTHER_KEY = re.compile(r"(?<!\S)(?:\(([A-Z])\)|([a-z])\))")
"""Such as "(A)" and "a)"."""
KEY = re.compile(r"\(([a-z])\)(?:\s*[-–—~]\s*\(([a-z])\))?|\(([a-z])\s?[-–]\s?([a-z])\)")
FULL_STOP = re.compile(r"(?<!\bal)(?<!\bvs)(?<!\b[a-zA-Z])\.(?:\s|$)")
LIST_COMMA = re.compile(r"[,;]\s+(?![^\[(]*[\])])(?:and\s+)?|\s+and\s+")
LEAD_IN = re.compile(
    r"^(?:[\s:,–-]|(?:and|is|are|shows?|we (?:show|present|display|compare)|the|an?|respectively)\b"
    r"|(?:\w+ )?(?:results?|outputs?|predictions?) (?:\w+ed )?(?:of|from|by|using|with)\b)+",
    re.IGNORECASE,
)
TAIL = re.compile(
    r"(?:[,;]|\s+and\s*$|\s+(?:respectively|which|that|is|are|has|have|shows?|produces?|tends?|fails?|can)\b).*$"
)
NAME_BEFORE = re.compile(
    r"(?:^|[,;:.]\s|\b(?:and|with|of|by|to|than|from|between|vs\.?|versus|while|compare)\s)(?=((?:\S+\s){1,4})$)"
)
BEFORE_A_LEADING_KEY = re.compile(r"(?:^|[.:;,]|\b(?:and|of|in|with|show))\s*$")

LEFT_TO_RIGHT = re.compile(r"left[- ]to[- ](?:the )?right|(?:\bthe |\. )columns(?= (?:show|are)|:)", re.IGNORECASE)
TOP_TO_BOTTOM = re.compile(
    r"(?:top|up)[- ]to[- ](?:the )?(?:bottom|down)|(?:\bthe |\. )rows(?= (?:show|are)|:)", re.IGNORECASE
)
ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"]
NUMBERED = re.compile(r"\b([1-8])(?:st|nd|rd|th) (row|column)\b|\b(row|column) ([1-8])\b", re.IGNORECASE)
COLUMN_PLACES = ["left", *ORDINALS, "middle", "center", "centre", "right", "last"]
ROW_PLACES = ["top", "upper", *ORDINALS, "middle", "center", "centre", "lower", "bottom", "last"]


def keyed_names(caption: str) -> dict[str, str]:
    """Both "(a) Input, (b) Ours" and "the input (a) and our result (b)", and "(c)-(e) A, B and C"."""
    if not KEY.search(caption):
        caption = OTHER_KEY.sub(lambda key: f"({(key[1] or key[2]).lower()})", caption)
    keys = list(KEY.finditer(caption))
    # A caption often goes on to discuss "(b) and (c)", which says nothing of where their names stand.
    defining = list({key[0]: key for key in reversed(keys)}.values())
    follow = bool(keys) and _keys_follow_names(caption, sorted(defining, key=re.Match.start))
    names: dict[str, str] = {}
    for index, key in enumerate(keys):
        first, last = key[1] or key[3], key[2] or key[4]
        if follow:
            phrase = _name_before(caption[keys[index - 1].end() if index else 0 : key.start()])
        else:
            phrase = _sentence(caption[key.end() : keys[index + 1].start() if index + 1 < len(keys) else None])
        letters = [chr(code) for code in range(ord(first), ord(last or first) + 1)]
        items = _items(phrase) if last else [_name(phrase)]
        if len(items) == len(letters):
            names = dict(zip(letters, items, strict=True)) | names
    return {letter: name for letter, name in names.items() if name}


def listed_names(caption: str, *, across: bool) -> list[str]:
    """The names of the columns from left to right, or of the rows from top to bottom."""
    if start := (LEFT_TO_RIGHT if across else TOP_TO_BOTTOM).search(caption):
        after = _sentence(caption[start.end() :].lstrip(") ")).split(":")[-1]
        before = re.sub(r"\(?(?:from )?(?:the )?$", "", FULL_STOP.split(caption[: start.start()])[-1], flags=re.I)
        return max(_items(after), _items(before), key=len)
    places, line = (COLUMN_PLACES, "column") if across else (ROW_PLACES, "row")
    return _placed(NUMBERED.sub(_in_words, caption), places, line)


def _in_words(numbered: re.Match[str]) -> str:
    return f"{ORDINALS[int(numbered[1] or numbered[4]) - 1]} {numbered[2] or numbered[3]}"


def _placed(caption: str, places: list[str], line: str) -> list[str]:
    """From "NeRF (left)", "(Left) NeRF", "Left: NeRF" and "the first row shows NeRF"."""
    # An ordinal says which way it counts only with its noun.
    words = (f"{word}(?= {line})" if word in (*ORDINALS, "last") else word for word in places)
    place = f"({'|'.join(words)})(?: {line})?"
    named: dict[str, str] = {}
    for found in re.finditer(rf"\({place}\)|\b{place}(?::| (?=shows?\b|is\b|are\b))", caption, re.IGNORECASE):
        before, after = caption[: found.start()], caption[found.end() :]
        leads = found[2] or BEFORE_A_LEADING_KEY.search(before)
        named.setdefault((found[1] or found[2]).lower(), _name(_sentence(after) if leads else _name_before(before)))
    return [named[place] for place in places if place in named]


def _keys_follow_names(caption: str, keys: list[re.Match[str]]) -> bool:
    if not re.match(r"\s*[:\w]", caption[keys[-1].end() :]):
        return True
    first = keys[0]
    return not BEFORE_A_LEADING_KEY.search(caption[: first.start()]) and not re.match(
        r"\s*[A-Z]", caption[first.end() :]
    )


def _sentence(text: str) -> str:
    return FULL_STOP.split(text)[0]


def _name_before(text: str) -> str:
    found = list(NAME_BEFORE.finditer(text.rstrip() + " "))
    return found[-1][1] if found else ""


def _items(text: str) -> list[str]:
    return [name for item in LIST_COMMA.split(LEAD_IN.sub("", text)) if (name := _name(item))]


def _name(phrase: str) -> str:
    return split_label(TAIL.sub("", LEAD_IN.sub("", KEY.sub("", phrase))).strip(" .,:;"))[1]
