"""Reading transcriptions that were made elsewhere: JSON lines, a JSON list, or a text file for each page."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import PurePath, PurePosixPath
from typing import Any, NamedTuple, TypeVar

from accounts.errors import RefusedError
from benchmark.providers.calls import Answer, Ending
from benchmark.zerosense.decoding import unicode_text
from benchmark.zerosense.scoring.result import Status
from papers.intake.kinds import clean_name, is_hidden
from papers.proposals import UnreadableFileError

AnyPath = TypeVar("AnyPath", bound=PurePath)
MAX_BYTES = 500 * 10**6
MAX_CHARACTERS = 200_000
"""Of one transcription: many times what a page holds, or a model writes."""
TEXT_SUFFIXES = (".txt", ".md", ".mmd")
JSON_SUFFIXES = (".jsonl", ".json", ".ndjson")
NAME_KEYS = ("id", "image", "file_name")
TEXT_KEYS = ("transcription", "prediction", "answer", "text")
STATUSES = {
    **{status.value: status for status in Status},
    **dict.fromkeys(["", "stop", "end_turn", "ok"], Status.READ),
    **dict.fromkeys(["length", "max_tokens"], Status.CUT_OFF),
    **dict.fromkeys(["content_filter", "refusal"], Status.REFUSED),
    "error": Status.FAILED,
}
_STATUS_BY_ENDING = {
    Ending.COMPLETE: Status.READ,
    Ending.TRUNCATED: Status.CUT_OFF,
    Ending.REFUSED: Status.REFUSED,
    Ending.ERROR: Status.FAILED,
}
_SUFFIXES = re.compile(r"(\.png)?(\.txt|\.md|\.mmd)?$")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_SPACE = re.compile(r"\s*")


class Transcription(NamedTuple):
    status: Status
    text: str


class Entry(NamedTuple):
    place: str
    page: str
    transcription: Transcription


NOT_GIVEN = Transcription(Status.MISSING, "")


def admit_transcriptions(name: str, size: int) -> None:
    if not name.lower().endswith((*JSON_SUFFIXES, ".zip")):
        raise RefusedError(f"{name} is not a .jsonl or .json file, or a zip with a text file for each page.")
    if size > MAX_BYTES:
        raise RefusedError(f"{name} is {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES // 10**6} MB.")


def by_page(entries: Iterable[Entry], page_ids: Collection[str]) -> dict[str, Transcription]:
    found: dict[str, Transcription] = {}
    for place, page, transcription in entries:
        page_id = _SUFFIXES.sub("", PurePosixPath(page.strip().replace("\\", "/")).name.lower(), count=1)
        if page_id not in page_ids:
            example = min(page_ids)
            raise RefusedError(f"{place}: the suite has no page {page[:80]!r}. Its pages are named like {example!r}.")
        if page_id in found:
            raise RefusedError(f"{place}: {page_id} has a transcription already. Keep only one.")
        if len(transcription.text) > MAX_CHARACTERS:
            raise RefusedError(f"{place}: the transcription has more than {MAX_CHARACTERS:,} characters.")
        found[page_id] = transcription
    if not found:
        raise RefusedError("It holds no transcription. Give JSON lines, or a .txt or .md file named after each page.")
    return found


def among(paths: Iterable[AnyPath]) -> list[AnyPath]:
    """The text files of a folder or, if it has none, its JSON."""
    listed = sorted(path for path in paths if not is_hidden(path))
    texts = [path for path in listed if path.suffix.lower() in TEXT_SUFFIXES]
    return texts or [path for path in listed if path.suffix.lower() in JSON_SUFFIXES]


def entries_in(name: str, content: bytes) -> Iterator[Entry]:
    name = clean_name(name)
    if name.lower().endswith(TEXT_SUFFIXES):
        yield Entry(name, name, _storable(Status.READ, _text(name, content).replace("\r\n", "\n")))
        return
    for number, record in enumerate(_records(name, _text(name, content)), 1):
        place = f"{name}, entry {number}"
        if not isinstance(record, dict) or not (keys := [key for key in NAME_KEYS if isinstance(record.get(key), str)]):
            raise RefusedError(f"{place}: it needs an “id” or an “image” that names its page.")
        yield Entry(place, record[keys[0]], _transcription(place, record))


def transcription_in(answer: Answer) -> Transcription:
    return _storable(_STATUS_BY_ENDING[answer.ending], answer.text[:MAX_CHARACTERS])


def _storable(status: Status, text: str) -> Transcription:
    """Databases refuse some characters. Each still counts as an error."""
    is_empty = status == Status.READ and not text.strip()
    return Transcription(Status.EMPTY if is_empty else status, _UNSTORABLE.sub("\ufffd", text))


def _transcription(place: str, record: dict[str, Any]) -> Transcription:
    # In a copy of pages.jsonl, `text` is the ground truth, which would score perfectly.
    given = [key for key in TEXT_KEYS if key in record and not (key == "text" and "sampler" in record)]
    if not given or not isinstance(text := record[given[0]], str | None):
        raise RefusedError(f"{place}: it needs a “transcription”, with the text that the reader wrote.")
    ending = str(record.get("status") or record.get("finish_reason") or "").strip().lower()
    if ending not in STATUSES:
        raise RefusedError(f"{place}: its status is {ending[:40]!r}. Use one of {', '.join(Status)}.")
    return _storable(Status.FAILED if text is None and not ending else STATUSES[ending], text or "")


def _records(name: str, text: str) -> Iterator[Any]:
    decoder, at = json.JSONDecoder(), 0
    try:
        while (at := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            value, at = decoder.raw_decode(text, at)
            yield from value if isinstance(value, list) else [value]
    except (ValueError, RecursionError) as error:
        raise RefusedError(f"{name} is neither JSON nor JSON lines: {error}.") from None


def _text(name: str, content: bytes) -> str:
    try:
        return unicode_text(content)
    except UnreadableFileError as error:
        raise RefusedError(f"{name}: {error}") from None
