"""Prediction files: ours, and both kinds that the VisionQ authors publish. Does not use Django."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import IO, Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta

from accounts.errors import RefusedError
from annotation.blind.question import LETTERS, MAX_CHOICES
from benchmark import stats
from benchmark.judging.parsing import read_letter

MAX_BYTES = 500 * 10**6
MAX_LINE_LENGTH = 32 * 2**20
WHOLE = {"ok", "unparseable", "answered", "unparsed", "success", "done", "completed", "stop", ""}
FAILURE = re.compile(r"err|fail|exception|time[d _-]*out|truncated|length|refus|content_filter|cancel|skip")
STANDARD_CONDITIONS = {None, "", "standard", "perm"}
NO_IMAGE = {"<missing image>", "<bad image>"}

Count = Annotated[int, Meta(ge=0, lt=2**31)]


class Flags(msgspec.Struct):
    benchmark_eligible: bool | None = None


class Row(msgspec.Struct):
    """The fields of any kind. Ours are those of the authors' bench files, and a few more."""

    id: str | int
    paper_id: str | int | None = None
    axis: str | None = None
    v5_taxonomy_axis: str | None = None
    leaf_path: list[str | None] | None = None
    n_choices: int | None = None
    choices: list[str] | str | None = None
    gold_letter: str | None = None
    answer: str | None = None
    pred_letter: str | msgspec.UnsetType | None = msgspec.UNSET
    status: str | None = None
    raw_response: str | None = None
    pred_text: str | None = None
    quality_flags: Flags | None = None
    condition: str | None = None
    order_shift: int | None = None
    input_tokens: Count | None = None
    output_tokens: Count | None = None
    latency_ms: Annotated[float, Meta(ge=0, lt=2**31)] | None = None
    cost: Annotated[float, Meta(ge=0, le=10**6)] | None = None


class Prediction(msgspec.Struct, gc=False):
    line: int
    id: str
    paper: str
    axis: str
    choices: int
    gold: str
    letter: str | None
    failure: str
    """Its status, if no whole reply came."""
    text: str
    row: Row


class Predictions(msgspec.Struct):
    scored: list[Prediction]
    left_out: dict[str, int]
    """Rows that are not scored, by reason."""


def read_predictions(file: IO[bytes], name: str, *, reparse: bool = False) -> Predictions:
    """One for each question: its last row, unless that failed and an earlier one did not."""
    latest: dict[str, Prediction] = {}
    left_out: Counter[str] = Counter()
    for line, row in _rows(file, name):
        if row.condition not in STANDARD_CONDITIONS or row.order_shift:
            left_out["controls"] += 1
            continue
        try:
            prediction = _prediction(line, row, reparse=reparse)
        except ValueError as error:
            raise RefusedError(f"{name}, line {line}: {error}") from None
        if earlier := latest.get(prediction.id):
            left_out["repeated"] += 1
        if not (earlier and prediction.failure and not earlier.failure):
            latest[prediction.id] = prediction
    flags = {key: each.row.quality_flags and each.row.quality_flags.benchmark_eligible for key, each in latest.items()}
    # In a file with flags, the authors' scorer also leaves out a row that has none.
    is_flagged = any(flag is not None for flag in flags.values())
    scored = [each for key, each in latest.items() if flags[key] or not is_flagged]
    left_out["not eligible"] = len(latest) - len(scored)
    if not scored:
        raise RefusedError(f"{name} holds no {'eligible ' if latest else ''}prediction.")
    return Predictions(scored, dict(+left_out))


def report_on(predictions: Predictions) -> dict[str, Any]:
    """What `visionq score --json` prints for a file."""
    rows = predictions.scored
    correct = np.array([row.letter == row.gold for row in rows])
    choices, papers, axes = (np.array([getattr(row, name) for row in rows]) for name in ("choices", "paper", "axis"))

    def score(mask: Any) -> dict[str, Any]:
        return msgspec.structs.asdict(stats.scores([correct[mask]], choices[mask], papers[mask])[0])

    return score(slice(None)) | {
        "unparsed": sum(not row.letter and not row.failure for row in rows),
        "failed": sum(bool(row.failure) for row in rows),
        "last_option_share": sum(row.letter == LETTERS[row.choices - 1] for row in rows) / len(rows),
        "gold_last_share": sum(row.gold == LETTERS[row.choices - 1] for row in rows) / len(rows),
        "by_axis": {axis: score(axes == axis) for axis in sorted(set(axes.tolist()))},
        "left_out": predictions.left_out,
    }


def _rows(file: IO[bytes], name: str) -> Iterator[tuple[int, Row]]:
    if file.seek(0, io.SEEK_END) > MAX_BYTES:
        raise RefusedError(f"{name} is over {MAX_BYTES // 10**6} MB.")
    file.seek(0)
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    text, number = io.TextIOWrapper(file, encoding, errors="replace"), 0
    try:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH), ""), 1):
            if line.lstrip().startswith("["):  # One JSON list, whose items stand for lines.
                items = enumerate(json.loads("".join(chain([line], text))), 1)
            else:
                items = enumerate([json.loads(line)] if line.strip() else [], number)
            for number, item in items:
                yield number, msgspec.convert(item, Row, strict=False)
    except msgspec.ValidationError as error:
        raise RefusedError(f"{name}, line {number}: {error}.") from None
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        raise RefusedError(f"{name}, line {number}, is not JSON ({cause}). Give one JSON object a line.") from None
    finally:
        text.detach()


def _prediction(line: int, row: Row, *, reparse: bool) -> Prediction:
    listed = re.findall("[A-Z]", row.choices) if isinstance(row.choices, str) else row.choices
    choices = row.n_choices or len(listed or [])
    if not 2 <= choices <= MAX_CHOICES:
        raise ValueError(f"It needs n_choices or choices, from 2 to {MAX_CHOICES}.")
    letters, key = LETTERS[:choices], _storable(str(row.id)).strip()
    if not (gold := _letter_in(row.gold_letter or row.answer, letters)):
        raise ValueError(f"It needs gold_letter or answer, from A to {letters[-1]}.")
    text = row.pred_text if row.raw_response is None else row.raw_response
    status = "error" if text in NO_IMAGE else (row.status or "").strip().lower()
    if status not in WHOLE:
        if not FAILURE.search(status):  # Taking it for either would give a wrong score without a word.
            raise ValueError(f"Its status is {status[:40]!r}. Use ok, unparseable, error, truncated or refused.")
        letter = None
    elif text is not None and (reparse or row.pred_letter is msgspec.UNSET):
        letter = read_letter(text, letters)
    elif row.pred_letter is msgspec.UNSET:
        raise ValueError("It needs pred_letter or raw_response.")
    else:
        letter = _letter_in(row.pred_letter, letters)
    axis = _storable(row.axis or row.v5_taxonomy_axis or next(iter(row.leaf_path or []), None) or "No axis").strip()
    paper = _storable(str(row.paper_id or key.partition("__")[0]))
    failure = "" if status in WHOLE else _storable(status)
    return Prediction(line, key, paper, axis, choices, gold, letter, failure, _storable(text or ""), row)


def _letter_in(value: str | None, letters: str) -> str | None:
    letter = (value or "").strip("()[]*. \t").upper()
    return letter if len(letter) == 1 and letter in letters else None


def _storable(text: str) -> str:
    """JSON can hold NUL and half of a surrogate pair; a database cannot."""
    return text.replace("\0", "").encode(errors="replace").decode()
