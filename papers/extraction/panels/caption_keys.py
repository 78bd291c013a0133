"""Names that a caption gives to panels, by "(a)" keys or in a list "from left to right"."""

import re

KEY = re.compile(r"\(([a-z])\)(?:\s*[-–—~]\s*\(([a-z])\))?|\(([a-z])\s?[-–]\s?([a-z])\)")
CLAUSE_END = re.compile(r"(?<!\bal)(?<!\bvs)(?<!\b[a-zA-Z])\.(?:\s|$)|;")
LIST_COMMA = re.compile(r",\s+(?![^\[(]*[\])])(?:and\s+)?|;\s+(?:and\s+)?|\s+and\s+")
LEAD_IN = re.compile(
    r"^(?:[\s:,–-]|(?:and|is|are|shows?|we (?:show|present|display)|the|an?|respectively)\b"
    r"|(?:\w+ )?(?:results?|outputs?|predictions?) (?:\w+ed )?(?:of|from|by|using|with)\b)+",
    re.IGNORECASE,
)
TAIL = re.compile(
    r"(?:,|\s+and\s*$|\s+(?:respectively|which|that|is|are|has|have|shows?|produces?|tends?|fails?|can)\b).*$"
)
ACROSS = re.compile(r"(?:from )?(?:the )?left[- ]to[- ](?:the )?right|\bcolumns(?= (?:show|are)|:)", re.IGNORECASE)
DOWN = re.compile(r"(?:from )?(?:the )?(?:top|up)[- ]to[- ](?:the )?(?:bottom|down)|\brows(?= (?:show|are)|:)", re.I)
PLACE = re.compile(
    r"\((left|middle|cent(?:er|re)|right|top|bottom)(?: row| column)?\)|\b(left|middle|cent(?:er|re)|right|top|bottom)(?: row| column)?:",
    re.I,
)
NAME_BEFORE = re.compile(
    r"(?:^|[,;:.]\s|\b(?:and|with|of|by|to|than|from|between|vs\.?|versus|while)\s)(?=((?:\S+\s){1,4})$)"
)


def keyed_names(caption: str) -> dict[str, str]:
    """Both "(a) Input, (b) Ours" and "the input (a) and our result (b)", and "(c)-(e) A, B and C"."""
    keys = list(KEY.finditer(caption))
    if not keys:
        return {}
    name_first = (
        not re.match(r"\s*[:\w]", caption[keys[-1].end() :])
        or not re.search(r"(?:[.:;,]|\b(?:and|of|in|with|show))\s*$|^$", caption[: keys[0].start()])
        and not re.match(r"\s*[A-Z]", caption[keys[0].end() :])
    )
    names: dict[str, str] = {}
    for index, key in enumerate(keys):
        first, last = key[1] or key[3], key[2] or key[4]
        if name_first:
            phrase = _name_before(caption[keys[index - 1].end() if index else 0 : key.start()])
        else:
            phrase = _clause(caption[key.end() : keys[index + 1].start() if index + 1 < len(keys) else None])
        letters = [chr(code) for code in range(ord(first), ord(last or first) + 1)]
        items = _items(phrase) if last else [_name(phrase)]
        if len(items) == len(letters):
            names = dict(zip(letters, items, strict=True)) | names
    return {letter: name for letter, name in names.items() if name}


def listed_names(caption: str, *, across: bool) -> list[str]:
    """The names of the columns from left to right, or of the rows from top to bottom."""
    if start := (ACROSS if across else DOWN).search(caption):
        after = re.split(r"(?<!\bal)\.(?:\s|$)", caption[start.end() :].lstrip(") "))[0]
        before = CLAUSE_END.split(caption[: start.start()].rstrip("( "))[-1]
        return max(_items(after.split(":")[-1]), _items(before), key=len)
    order = (
        ("left", "middle", "center", "centre", "right") if across else ("top", "middle", "center", "centre", "bottom")
    )
    placed = {}
    for place in PLACE.finditer(caption):
        before, after = caption[: place.start()], caption[place.end() :]
        follows = place[2] or re.search(r"[.:;]\s*$", before)
        placed[(place[1] or place[2]).lower()] = _name(_clause(after) if follows else _name_before(before))
    return [placed[place] for place in order if place in placed] if {order[0], order[-1]} <= set(placed) else []


def _clause(text: str) -> str:
    return CLAUSE_END.split(text)[0]


def _name_before(text: str) -> str:
    found = list(NAME_BEFORE.finditer(text.rstrip() + " "))
    return found[-1][1] if found else ""


def _items(text: str) -> list[str]:
    return [name for item in LIST_COMMA.split(LEAD_IN.sub("", text)) if (name := _name(item))]


def _name(phrase: str) -> str:
    return TAIL.sub("", LEAD_IN.sub("", KEY.sub("", phrase))).strip(" .,:;")
