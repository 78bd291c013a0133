"""Users' files as text."""

import json

from charset_normalizer import from_bytes

from papers.proposals import UnreadableFileError

NOT_TEXT = "It is not text in an encoding that we know. Save it as UTF-8."


def any_text(content: bytes) -> str:
    """For prose, whose encoding can be told from its letters."""
    best = from_bytes(content, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252", "gb18030"]).best()
    if best is None or "\0" in (text := str(best)):
        raise UnreadableFileError(NOT_TEXT)
    return text


def unicode_text(content: bytes) -> str:
    """For JSON and for transcriptions, where nonsense would mislead a guess."""
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        raise UnreadableFileError(NOT_TEXT) from None
