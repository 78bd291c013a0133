"""How many hard replies are read rightly."""

import json
import sys
from collections.abc import Iterator

from benchmark.judging.parsing import read_letter
from perf.rows import Options, Row


def measure(options: Options) -> Iterator[Row]:
    if not options.data:
        print("Left out, because it needs the hard replies: give --data.", file=sys.stderr)
        return
    path = options.data / "fixtures/judge-replies.jsonl"
    cases = [json.loads(line) for line in path.read_text().splitlines()]
    read = [(read_letter(case["reply"], "ABCD"[: case["n_choices"]]), case["expected"]) for case in cases]
    right = sum(letter == expected for letter, expected in read)
    yield Row(f"Of {len(cases)} replies, read rightly", "%", 100 * right / len(cases), bound=90, more_is_better=True)
    yield Row("Wrong letters", "", sum(letter not in (None, expected) for letter, expected in read), bound=0)
