import unicodedata


def letters(text: str) -> str:
    """Text reduced to what survives any way of copying it: no case, accents, ligatures, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def count_of(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
